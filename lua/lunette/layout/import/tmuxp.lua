-- A tmuxp workspace as a layout.
local Reader = require "lunette.layout.import.reader"
local format = require "lunette.layout.format"
local tile = require "lunette.layout.import.tiling"

local SHARED = "start_directory environment shell_command_before suppress_history "
local SESSION = SHARED .. "session_name before_script options global_options windows"
local WINDOW = SHARED .. "window_name window_index window_shell layout options options_after focus panes"
local TIMING = "enter sleep_before sleep_after "
local PANE = SHARED .. TIMING .. "shell_command shell focus"
local OPTIONS = "main-pane-width main-pane-height synchronize-panes remain-on-exit"

---What the session and the window hand down to a pane.
---@alias lunette.TmuxpOuter { before: table[], suppress: any, anchored: boolean, options: table }

---tmuxp puts in the variables of whoever loads the file, so the layout does the same.
---@param reader lunette.Reader
---@param text? string
---@return string|table|nil
local function expanded(reader, text)
  if not text or not (text:find("%$[%a_]") or text:find("%${[%a_][%w_]*}")) then return text end
  reader.expands = true
  return format.call("expand", text)
end

---@param reader lunette.Reader
---@param given any
---@param place string
---@return table?
local function environment(reader, given, place)
  local env = {}
  for name, value in pairs(reader:map(given, place)) do
    local text = value == false and "" or reader:text(value, place .. "." .. tostring(name)) or ""
    if (text .. "/"):find("^%.%.?/") then text = reader:anchor(text) end
    if (text .. "/"):find("^~/") then text = "$HOME" .. text:sub(2) end
    if tostring(name):find("^[^=%z]+$") then
      env[tostring(name)] = expanded(reader, text)
    else
      reader:lose(place .. "." .. tostring(name), "not a variable's name")
    end
  end
  return next(env) and env
end

---@param reader lunette.Reader
---@param given any
---@param place string
---@param before table[]
---@return table[] commands those before, and then these
local function commands(reader, given, place, before)
  local all = table.move(reader:list(before), 1, #before, 1, {})
  local list = reader:list(Reader.isMap(given) and given.shell_command or given)
  for _, item in ipairs(#list == 1 and (list[1] == "pane" or list[1] == "blank") and {} or list) do
    local command = Reader.isMap(item) and reader:map(item, place, TIMING .. "cmd") or { cmd = item }
    local text = reader:text(command.cmd, place)
    all[#all + 1] = text and setmetatable({ text = text }, { __index = command })
  end
  return all
end

---Reads the keys that a session, a window and a pane all have.
---@param reader lunette.Reader
---@param given table
---@param prefix string
---@param outer lunette.TmuxpOuter
---@return table node
---@return lunette.TmuxpOuter inner
local function enter(reader, given, prefix, outer)
  local cwd = reader:text(given.start_directory, prefix .. "start_directory")
  if cwd and not outer.anchored and not cwd:find("^[$~/]") then cwd = reader:anchor(cwd) end
  local inner = { anchored = outer.anchored or cwd ~= nil, suppress = given.suppress_history, options = {} }
  if inner.suppress == nil then inner.suppress = outer.suppress end
  inner.before = commands(reader, given.shell_command_before, prefix .. "shell_command_before", outer.before)
  setmetatable(inner.options, { __index = outer.options })
  for _, field in ipairs { "global_options", "options", "options_after" } do
    for name, value in pairs(reader:map(given[field], prefix .. field, OPTIONS)) do
      inner.options[name] = value
    end
  end
  return { cwd = expanded(reader, cwd), env = environment(reader, given.environment, prefix .. "environment") },
    inner
end

---@param seconds any
---@return integer
local function milliseconds(seconds)
  return math.tointeger(math.floor(math.max(0, math.min(tonumber(seconds) or 0, 1e6)) * 1000)) or 0
end

---@param reader lunette.Reader
---@param given table the pane
---@param place string
---@param outer lunette.TmuxpOuter
---@return any keys
local function keys(reader, given, place, outer)
  local lines, timing, delayMs, unsent = {}, { enter = true }, 0, false
  for _, command in ipairs(commands(reader, given.shell_command, place .. ".shell_command", outer.before)) do
    -- What the pane or a command says about timing holds for the commands after it too.
    for name in TIMING:gmatch("%S+") do
      if not lines[1] and given[name] ~= nil then timing[name] = given[name] end
      if command[name] ~= nil then timing[name] = command[name] end
    end
    -- tmuxp's space keeps a line out of the history. By default it is left out here, unless it parts two words.
    local spaced = Reader.isOn(outer.suppress) or unsent and outer.suppress == nil
    local text = expanded(reader, (spaced and " " or "") .. Reader.typed(command.text))
    delayMs, unsent = delayMs + milliseconds(timing.sleep_before), not Reader.isOn(timing.enter)
    local line = { text, delayMs = delayMs > 0 and delayMs or nil }
    if unsent then line.enter = false end
    lines[#lines + 1], delayMs = (unsent or line.delayMs) and line or text, milliseconds(timing.sleep_after)
  end
  return Reader.keys(lines)
end

---@param reader lunette.Reader
---@param window table
---@param options table
---@param place string
local function sizeMain(reader, window, options, place)
  local option = ({ main = "main-pane-width", mainTop = "main-pane-height" })[window.preset]
  local size = option and reader:text(options[option], option)
  if not size then return end
  local number, percent = size:match("^([1-9]%d?%d?)(%%?)$")
  number = tonumber(number)
  if not number or number >= (percent == "" and 600 or 100) then
    return reader:lose(("%s: %s"):format(place, option), "not a size")
  end
  window.panes[1].size = percent == "" and number or size
  local extent, usual = table.unpack(window.preset == "main" and { "cols", 80 } or { "rows", 24 })
  if percent == "" and number > usual * 0.8 then
    reader[extent] = math.max(reader[extent] or 0, number * 5 // 3)
  end
end

---@param reader lunette.Reader
---@param given table
---@param place string
---@param outer lunette.TmuxpOuter
---@return table
local function readWindow(reader, given, place, outer)
  local window, inner = enter(reader, given, place .. ".", outer)
  local panes, focused, ownEnv = {}, nil, false
  for i, item in ipairs(reader:list(given.panes)) do
    local at = ("%s.panes[%d]"):format(place, i)
    item = Reader.isMap(item) and reader:map(item, at, PANE) or { shell_command = item }
    local pane, within = enter(reader, item, at .. ".", inner)
    pane.command = reader:text(item.shell, at .. ".shell")
      or reader:text(given.window_shell, place .. ".window_shell")
    pane.keys, pane.keep =
      keys(reader, item, at, within), Reader.isOn(inner.options["remain-on-exit"]) and "always" or nil
    panes[i], focused, ownEnv = pane, Reader.isOn(item.focus) and pane or focused, ownEnv or pane.env ~= nil
  end
  panes[1] = panes[1]
    or { keys = keys(reader, {}, place, inner), command = reader:text(given.window_shell, place) }
  if focused then focused.focus = true end
  if ownEnv then -- a pane's variables replace its window's
    for _, pane in ipairs(panes) do
      pane.env = pane.env or window.env
    end
    window.env = nil
  end
  window.name = expanded(reader, reader:name(given.window_name, place .. ".window_name"))
  window.synchronize = Reader.isOn(inner.options["synchronize-panes"]) or nil
  tile(reader, window, panes, reader:text(given.layout, place .. ".layout") or "even-vertical", place)
  sizeMain(reader, window, inner.options, place)
  return window
end

---@param reader lunette.Reader
---@param document table
---@return table layout
---@return table? focus the window that is shown first
return function(reader, document)
  local layout, inner =
    enter(reader, reader:map(document, "", SESSION), "", { before = {}, anchored = false, options = {} })
  layout.name = expanded(reader, reader:name(document.session_name, "session_name", true))
  local script = reader:text(document.before_script, "before_script")
  layout.onStart = script
      and script:find("^%.")
      and format.shellLine { reader.folder } .. "/" .. script:gsub("^%./", "")
    or script
  local numbers, taken, free, focus = {}, {}, 0, nil
  layout.windows = {}
  for i, item in ipairs(reader:list(document.windows)) do
    local place = ("windows[%d]"):format(i)
    local given = reader:map(item, place, WINDOW)
    local window = readWindow(reader, given, place, inner)
    while taken[free] do
      free = free + 1
    end
    local number = tonumber(given.window_index) or free
    if given.window_index then reader:lose(place .. ".window_index", "only the order is kept") end
    numbers[window], taken[number], layout.windows[i] = number + i / 1e6, true, window
    focus = Reader.isOn(given.focus) and window or focus
  end
  table.sort(layout.windows, function(a, b)
    return numbers[a] < numbers[b]
  end)
  return layout, focus
end
