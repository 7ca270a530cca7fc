-- Notices, which go by themselves, and errors, which stay. Neither takes the keyboard.
local filter = require("lunette.config.actions.choose").filter
local lunette = require "lunette"

local ui = lunette.ui

local Z = 200
local KEPT, NOTICES_KEPT = 100, 12
local NOTICES_SHOWN, ERRORS_SHOWN = 3, 3
local TEXT_MAX = 8192
local CONFIG_ERROR = "^config error"

---@class lunette.Message
---@field text string
---@field level "info"|"warn"|"error"
---@field traceback string[]
---@field client? lunette.Client
---@field time string
---@field count integer
---@field timer? lunette.Spawned

local display = {}

---Oldest first.
---@type lunette.Message[], lunette.Message[], lunette.Message[]
local log, notices, errors = {}, {}, {}
---@type table<lunette.Client, { overlays: lunette.Overlay[], top: integer, bottom: integer, grab?: lunette.Handle }>
local views = setmetatable({}, { __mode = "k" })
---@type lunette.Handle?
local escape

---@param text string
---@return string
local function shorten(text)
  local home = lunette.uv.os_homedir() or ""
  text = text:sub(1, TEXT_MAX)
  return #home > 1 and text:gsub("%f[^%s%z'<]" .. home:gsub("%p", "%%%0") .. "/", "~/") or text
end

---The frames of a traceback that are not lunette's own. The log has them all.
---@param traceback? string
---@return string[]
local function usersFrames(traceback)
  local frames = {}
  for frame in shorten(traceback or ""):gmatch("\n\t([^\n]*)") do
    local own = frame:find("^[%[(]") or frame:find("^lunette/") and not frame:find("^lunette/config/")
    frames[#frames + 1] = not own and frame or nil
  end
  return frames
end

---An error outlives the client that it was for. One that is read-only sees only its own.
---@param message lunette.Message
---@param client lunette.Client
---@return boolean
local function isFor(message, client)
  if message.client and not (message.client.closed and message.level == "error") then
    return message.client == client
  end
  return message.level ~= "error" or not client.readOnly
end

---@param list lunette.Message[]
---@param client lunette.Client
---@return lunette.Message[]
local function those(list, client)
  return filter(list, function(message)
    return isFor(message, client)
  end)
end

---@param list lunette.Message[]
---@param test fun(message: lunette.Message): any
local function remove(list, test)
  for i = #list, 1, -1 do
    if test(list[i]) then table.remove(list, i) end
  end
end

---@param message lunette.Message
---@return string
local function withCount(message)
  return message.count > 1 and ("%s (%d times)"):format(message.text, message.count) or message.text
end

---The earliest errors, since later ones often follow from them.
---@param client lunette.Client
---@param rows integer how many lie above the status line
---@return lunette.Content[]
local function errorLines(client, rows)
  local own, lines, bare = those(errors, client), {}, rows < 6 or client.cols < 30
  local cols = client.cols - (bare and 0 or 4)
  for i = 1, math.min(#own, ERRORS_SHOWN) do
    for _, line in ipairs(ui.wrap(withCount(own[i]), cols)) do
      lines[#lines + 1] = bare and ui.paint("error", line) or line
    end
  end
  local most = bare and rows or math.max(math.min(#lines, rows * 2 // 3), rows // 2 - 2)
  for _, frame in ipairs(own[1] and not bare and own[math.min(#own, ERRORS_SHOWN)].traceback or {}) do
    lines[#lines + 1] = ui.paint("muted", "  ", frame)
  end
  local cut = #lines > most or #own > ERRORS_SHOWN
  lines = table.move(lines, 1, math.min(#lines, most), 1, {})
  if bare or not own[1] then return lines end
  return ui.box {
    cols = client.cols,
    lines = lines,
    style = "error",
    title = #own > 1 and #own .. " errors" or "Error",
    footer = { cut and "`lunette messages` has the rest · ", "esc dismisses" },
  }
end

---@param client lunette.Client
---@param rows integer
---@return lunette.Content[] lines
---@return integer cols
local function noticeLines(client, rows)
  local own, lines, cols = those(notices, client), {}, 0
  for i = math.max(1, #own - NOTICES_SHOWN + 1), #own do
    for _, line in ipairs(ui.wrap(own[i].text, client.cols - 2)) do
      if #lines < math.max(1, rows // 2) then
        lines[#lines + 1], cols = { own[i].level, line }, math.max(cols, line:width())
      end
    end
  end
  for i, line in ipairs(lines) do
    lines[i] = { ui.paint(line[1], " ", line[2]:fit(cols), " "), reverse = true }
  end
  return lines, math.min(client.cols, cols + 2)
end

local redraw

---@param client lunette.Client
local function dismiss(client)
  remove(errors, function(message)
    return isFor(message, client)
  end)
  redraw()
end

---Errors lie along the bottom of the window, and notices above them on the right.
---@param client lunette.Client
local function draw(client)
  local view = views[client] or { overlays = { client:overlay(), client:overlay() } }
  local bottom = client.bottom
  local lines = errorLines(client, math.max(1, bottom - client.top))
  local top = bottom - #lines + 1
  view.overlays[1]:draw { y = top, z = Z, lines = lines }
  views[client], view.top, view.bottom = view, top, bottom
  if lines[1] and not view.grab then
    view.grab = client:grab {
      mouse = function(mouse)
        local inside = mouse.y >= view.top and mouse.y <= view.bottom
        if not (inside and mouse.action == "press" and mouse.button == "left") then return false end
        dismiss(client)
      end,
    }
  elseif view.grab and not lines[1] then
    view.grab:cancel()
    view.grab = nil
  end
  local above, cols = noticeLines(client, top - 1)
  view.overlays[2]:draw { x = client.cols - cols + 1, y = top - #above, cols = cols, z = Z, lines = above }
end

---@param notice lunette.Message
local function expire(notice)
  lunette.sleep(lunette.opt.messageMs * math.min(3, math.max(1, #notice.text / 60)))
  remove(notices, function(other)
    return other == notice
  end)
  redraw()
end

function redraw()
  local clients = lunette.clients()
  for _, client in ipairs(clients) do
    ui.redraw(client, draw)
  end
  -- A notice's time starts once there is a terminal to show it.
  for _, notice in ipairs(clients[1] and notices or {}) do
    notice.timer = notice.timer or lunette.spawn(expire, notice)
  end
  -- Bound anew, so that it comes after any binding that a new config has made.
  if escape then escape:cancel() end
  escape = errors[1]
    and lunette.bind("escape", function(ctx)
      dismiss(ctx.client)
      -- An editor's user means the key for the editor too. In a shell it would swallow the next one.
      if ctx.pane.screen.alternate and ctx.client.mode == "normal" and not ctx.client.readOnly then
        require("lunette.config.actions.panes").sendKey(ctx, "escape")
      end
    end, {
      desc = "Dismiss the errors",
      readOnly = true,
      when = function(ctx)
        return those(errors, ctx.client)[1]
      end,
    })
end

---@param message lunette.Message
local function addNotice(message)
  remove(notices, function(other)
    local replaced = other.client == message.client and other.text == message.text
      or #notices >= NOTICES_KEPT and other == notices[1]
    if replaced and other.timer then other.timer:cancel() end
    return replaced
  end)
  notices[#notices + 1] = message
end

---@param message lunette.Message
local function addError(message)
  if message.text:find(CONFIG_ERROR) then
    remove(errors, function(other)
      return other.text:find(CONFIG_ERROR)
    end)
    message.client = nil
    return table.insert(errors, 1, message)
  end
  for _, other in ipairs(errors) do
    if other.text == message.text and other.client == message.client then
      other.count = other.count + 1
      return
    end
  end
  errors[math.min(#errors + 1, KEPT)] = message
end

---@param event lunette.MessageEvent
function display.add(event)
  local message = {
    text = shorten(event.text),
    level = event.level,
    traceback = usersFrames(event.traceback),
    client = event.client,
    time = os.date("%H:%M:%S"),
    count = 1,
  }
  log[#log + 1] = message
  if #log > KEPT then table.remove(log, 1) end
  if message.level == "error" then
    addError(message)
  else
    addNotice(message)
  end
  redraw()
end

---Shows the latest messages, or from the command line returns them.
---@param ctx lunette.Context
---@return string?
function display.list(ctx)
  local lines = {}
  for i = #log, 1, -1 do
    local message = log[i]
    for row, line in ipairs(ui.wrap(message.text, math.maxinteger)) do
      lines[#lines + 1] =
        { ui.paint("muted", row == 1 and message.time or "        "), " ", ui.paint(message.level, line) }
    end
    for _, frame in ipairs(message.traceback) do
      lines[#lines + 1] = ui.paint("muted", (" "):rep(11), frame)
    end
  end
  if not ctx.args then
    ui.float { title = "Messages, latest first", lines = lines[1] and lines or "None yet" }
    return nil
  end
  for i, line in ipairs(lines) do
    lines[i] = lunette.text.new(line):string()
  end
  return lines[1] and table.concat(lines, "\n")
end

lunette.on("configReloaded", function()
  remove(errors, function(message)
    return message.text:find(CONFIG_ERROR)
  end)
  redraw()
end)
for _, name in ipairs {
  "clientAttached",
  "clientResumed",
  "clientDetached",
  "clientResized",
  "themeChanged",
  "optionChanged",
} do
  lunette.on(name, redraw)
end

return display
