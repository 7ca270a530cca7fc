-- Switching to a session or a window, with a preview.
local lunette = require "lunette"
local marks = require("lunette.config.status.windows").marks

local ui, text = lunette.ui, lunette.text

local PANE_MIN = { right = 12, down = 2 }

local switcher = {}

---The part of a pane's screen that ends at its cursor.
---@param pane lunette.Pane
---@param cols integer
---@param rows integer
---@return lunette.Text[]
local function paneLines(pane, cols, rows)
  local screen, lines = pane.screen, {}
  local above = screen.cursorVisible and math.max(0, screen.cursorY - rows) or 0
  for y = 1, rows do
    lines[y] = (above + y <= pane.rows and pane:row(above + y) or text.new ""):fit(cols)
  end
  return lines
end

---A tree of panes at a smaller size, with each one's text cut to fit.
---@param node lunette.Tree
---@param cols integer
---@param rows integer
---@return lunette.Content[]? lines nil if a pane would be too small to make out
local function treeLines(node, cols, rows)
  if node.pane then return paneLines(node.pane, cols, rows) end
  local across, lines, total = node.split == "right", {}, 0
  local room = (across and cols or rows) - #node.panes + 1
  for _, child in ipairs(node.panes) do
    total = total + child.size
  end
  for i, child in ipairs(node.panes) do
    local size = room * child.size // math.max(1, total)
    room, total = room - size, total - child.size
    local part = size >= PANE_MIN[node.split]
      and treeLines(child, across and size or cols, across and rows or size)
    if not part then return nil end
    if across then
      for y, line in ipairs(part) do
        lines[y] = i == 1 and line or text.new { lines[y], ui.paint("border", "│"), line }
      end
    else
      lines[#lines + 1] = i > 1 and ui.paint("border", ("─"):rep(cols)) or nil
      table.move(part, 1, #part, #lines + 1, lines)
    end
  end
  return lines
end

---@param window lunette.Window
---@param cols integer
---@param rows integer
---@return lunette.Content[]
local function windowLines(window, cols, rows)
  local whole = not window.zoomed and not window.pane.floating and treeLines(window:layout(), cols, rows)
  return whole or paneLines(window.pane, cols, rows)
end

---@param count integer
---@param noun string
---@return string
local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---Any of the items may close while the picker is open.
---@generic T: lunette.Session|lunette.Window
---@param client lunette.Client
---@param title string
---@param items T[]
---@param current T
---@param format fun(item: T): lunette.Content
---@param windowOf fun(item: T): lunette.Window
local function switch(client, title, items, current, format, windowOf)
  local selected
  for i, item in ipairs(items) do
    selected = item == current and i or selected
  end
  local chosen = ui.pick(items, {
    client = client,
    title = title,
    selected = selected,
    format = function(item)
      return item.closed and ui.paint("muted", "(closed)") or format(item)
    end,
    preview = function(item, cols, rows)
      return not item.closed and windowLines(windowOf(item), cols, rows) or nil
    end,
  })
  if not chosen then return end
  if chosen.closed then return lunette.notify("that has closed meanwhile", { level = "warn" }) end
  client:show(chosen)
end

---@param ctx lunette.Context
function switcher.sessions(ctx)
  switch(ctx.client, "Sessions", lunette.sessions(), ctx.session, function(session)
    local attached = session:clients()[1] and ", attached"
    return { session.name, "  ", ui.paint("muted", counted(#session:windows(), "window"), attached) }
  end, function(session)
    return session.window
  end)
end

---@param ctx lunette.Context
function switcher.windows(ctx)
  local sessions, windows = lunette.sessions(), {}
  for _, session in ipairs(sessions) do
    local own = session:windows()
    table.move(own, 1, #own, #windows + 1, windows)
  end
  switch(ctx.client, "Windows", windows, ctx.window, function(window)
    local panes = #window:panes()
    return {
      ui.paint("muted", sessions[2] and { ui.clip(window.session.name, 16), " " }, window.index, ":"),
      window.name,
      marks(window),
      panes > 1 and ui.paint("muted", "  ", counted(panes, "pane")),
    }
  end, function(window)
    return window
  end)
end

return switcher
