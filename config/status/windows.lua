-- The windows in the status line. Drawing looks only at those that fit, and marks are kept up by events.
local lunette = require "lunette"

local paint = lunette.ui.paint

local NAME_MAX_COLS = 24

local windows = {}

---@return table
local function weak()
  return setmetatable({}, { __mode = "k" })
end

---What happened in a window while no client showed it.
---@type table<lunette.Window, { bell?: boolean, failure?: boolean }>
local unseen = weak()
---The panes of a window that stay because their command failed.
---@type table<lunette.Window, table<lunette.Pane, true>>
local failed = weak()
---@type table<lunette.Session, lunette.Window[]>
local lists = weak()
---As it was last announced: one that came and went between two looks would otherwise stay in a label.
---@type table<lunette.Pane, string>
local programs = weak()
---For each client, the first window that shows, the labels made for it, and where a click goes.
---@type table<lunette.Client, { first: integer, labels: table<lunette.Window, { index: integer, text: lunette.Text }>, targets: { cols: integer, window: lunette.Window }[] }>
local views = weak()

---Has a window's label made again, where it has one. Without a window, all are.
---@param window? lunette.Window
local function changed(window)
  for _, view in pairs(views) do
    if not window or view.labels[window] then lunette.status.refresh("windows") end
    if window then
      view.labels[window] = nil
    else
      view.labels = weak()
    end
  end
end

---@param window? lunette.Window
---@param what "bell"|"failure"
local function mark(window, what)
  if not window or window.closed or window.client or (unseen[window] or {})[what] then return end
  unseen[window] = unseen[window] or {}
  unseen[window][what] = true
  changed(window)
end

---@param pane lunette.Pane
---@param window? lunette.Window where it was
local function trackFailure(pane, window)
  if window then
    (failed[window] or {})[pane] = nil
    changed(window)
  end
  local now = not pane.closed and pane.exited and pane.exitCode ~= 0 and pane.window
  if now then
    failed[now] = failed[now] or {}
    failed[now][pane] = true
    changed(now)
  end
end

for _, name in ipairs { "paneExited", "paneStarted", "paneClosed" } do
  lunette.on(name, function(event)
    trackFailure(event.pane, event.window)
  end)
end
for _, name in ipairs { "layoutChanged", "windowClosed" } do
  lunette.on(name, function(event)
    for pane in pairs(failed[event.window] or {}) do
      if pane.closed or pane.window ~= event.window then trackFailure(pane, event.window) end
    end
  end)
end
lunette.on("serverRestored", function()
  for _, pane in ipairs(lunette.panes()) do
    trackFailure(pane)
  end
end)
lunette.on("bell", function(event)
  mark(event.window, "bell")
end)
lunette.on("commandFinished", function(event)
  if (event.exitCode or 0) ~= 0 then mark(event.window, "failure") end
end)
lunette.on("windowFocused", function(event)
  unseen[event.window] = nil
end)
lunette.on("foregroundChanged", function(event)
  programs[event.pane] = event.foreground
end)
lunette.on("windowsChanged", function(event)
  lists[event.session] = nil
  lunette.status.refresh("windows")
end)
for name in
  ([[paneFocused layoutChanged renamed activity foregroundChanged optionChanged configReloaded themeChanged]]):gmatch(
    "%S+"
  )
do
  lunette.on(name --[[@as lunette.EventName]], function(event)
    changed(name ~= "themeChanged" and event.window or nil)
  end)
end

---@param window lunette.Window
---@return string
function windows.name(window)
  local pane = window.pane
  return not window.named and not pane.name and pane.running and programs[pane] or window.name
end

---What there is to know about a window besides its name.
---@param window lunette.Window
---@return lunette.Content
function windows.marks(window)
  local news = unseen[window] or {}
  local failure = news.failure or next(failed[window] or {})
  return {
    window.zoomed and " [zoom]",
    window.synchronized and " [sync]",
    failure and { paint("error", "×"), bold = true },
    news.bell and { paint("warn", "!"), bold = true },
    window.activity and not (failure or news.bell) and paint("accent", "•"),
  }
end

---A long name is cut so that the number and the marks stay.
---@param window lunette.Window
---@param index integer
---@param cols integer
---@return lunette.Text
local function label(window, index, cols)
  local marks, number = lunette.text.new(windows.marks(window)), index .. ":"
  local room = math.min(NAME_MAX_COLS, cols - #number - marks:width() - 2)
  if room < 2 then return lunette.ui.clip({ index, marks }, cols) end
  return lunette.text.new {
    " ",
    paint("muted", number),
    lunette.ui.clip(windows.name(window), room),
    marks,
    " ",
  }
end

---The current window, and as many around it as fit. Those left out are counted at each end.
---@param ctx lunette.StatusContext
---@return lunette.Content
function windows.draw(ctx)
  local list, current = lists[ctx.session], ctx.window.index
  if not list or list[current] ~= ctx.window then list = ctx.session:windows() end
  lists[ctx.session] = list
  local counter = #tostring(#list) + 2
  local counts = ctx.cols >= 2 * counter + 10
  ---@return integer cols for the labels if these are the first and the last
  local function room(first, last)
    return ctx.cols - (counts and counter * ((first > 1 and 1 or 0) + (last < #list and 1 or 0)) or 0)
  end

  local view = views[ctx.client] or { first = 1, labels = weak() }
  local own = label(ctx.window, current, room(current, current))
  local labels, first, last, used =
    { [current] = lunette.text.new(paint("selection", own:string())) }, current, current, own:width()
  ---@return lunette.Text
  local function whole(index)
    local window = list[index]
    if (view.labels[window] or {}).index ~= index then
      view.labels[window] = { index = index, text = label(window, index, math.maxinteger) }
    end
    return view.labels[window].text
  end
  whole(current)
  ---@return boolean fitted
  local function take(index)
    if not list[index] or list[index].closed then return false end
    labels[index] = whole(index)
    local from, to, width = math.min(first, index), math.max(last, index), labels[index]:width()
    if used + width > room(from, to) then return false end
    first, last, used = from, to, used + width
    return true
  end
  -- Those that showed before come first, so that the list holds still while the current window is in it.
  repeat
  until first <= view.first or not take(first - 1)
  repeat
  until not take(last + 1)
  repeat
  until not take(first - 1)

  local parts, targets = {}, {}
  local function add(content, index)
    parts[#parts + 1], targets[#targets + 1] =
      content, { cols = lunette.text.width(content), window = list[index] }
  end
  if counts and first > 1 then add(paint("muted", "‹", first - 1, " "), first - 1) end
  for index = first, last do
    add(labels[index], index)
  end
  if counts and last < #list then add(paint("muted", " ", #list - last, "›"), last + 1) end
  views[ctx.client], view.first, view.targets = view, first, targets
  return parts
end

---@param ctx lunette.Context
---@param mouse lunette.Mouse
function windows.click(ctx, mouse)
  local step, x = ({ wheelUp = -1, wheelDown = 1 })[mouse.button], mouse.x
  if step then return ctx.client:show(ctx.session:windows()[ctx.window.index + step] or ctx.window) end
  for _, target in ipairs(mouse.button == "left" and views[ctx.client].targets or {}) do
    if x <= target.cols then return not target.window.closed and ctx.client:show(target.window) end
    x = x - target.cols
  end
end

return windows
