-- The fields of a layout, and the checks of those that have several forms.
local check = require "lunette.check"
local launch = require "lunette.launch"
local object = require "lunette.object"
local presets = require "lunette.layout.presets"
local text = require "lunette.text"

---A line for a shell, or a program and its arguments, or a function.
---@alias lunette.Hook string|string[]|fun(session: lunette.Session)

---A line to type.
---@class lunette.TypedLine
---@field [1] string
---@field enter? boolean `false` leaves it unsent
---@field delayMs? integer a pause before it
---@field waitFor? string it is typed when this pattern appears, whatever runs in the pane

---When a pane counts as ready. It has one of the first four.
---@class lunette.Ready
---@field pattern? string it has printed this
---@field port? integer this TCP port of this machine accepts a connection
---@field exit? boolean its command has ended with status 0
---@field check? fun(pane: lunette.Pane): any called again and again, until it returns something true
---@field timeoutMs? integer 60,000 by default

---@class lunette.Restart
---@field when? "never"|"onFailure"|"always" `"onFailure"` by default
---@field delayMs? integer before the first restart, 250 by default. It doubles, until a run has lasted ten seconds
---@field maxDelayMs? integer 30,000 by default
---@field limit? integer gives up after this many restarts in a row

---A pane, or a split if it has `panes`. A string stands for `{ command = string }`.
---@class lunette.LayoutPane
---@field name? string|integer
---@field cwd? string a relative one starts at that of what holds it
---@field env? table<string, string|number|false>
---@field size? integer|string along the split that holds it, in cells or as in `"30%"`
---@field panes? (lunette.LayoutPane|string)[]
---@field split? "right"|"down" how `panes` follow each other; `"right"` by default
---@field preset? lunette.Preset in place of `split`
---@field command? string|string[] a line for the shell, or a program and its arguments. An interactive shell by default
---@field keys? string|(string|lunette.TypedLine)[] lines to type, each once the pane is ready for it
---@field hold? boolean shows what it would run, and waits for enter
---@field after? string|integer|(string|integer)[] the panes that must be ready before it starts
---@field ready? string|integer|function|lunette.Ready a string is a `pattern`, a number a `port` and a function a `check`
---@field restart? "never"|"onFailure"|"always"|lunette.Restart
---@field keep? "always"|"onFailure"|"never" whether it stays when its program ends
---@field graceMs? integer how long `down` waits between TERM and KILL; 5,000 by default
---@field focus? boolean
---@field zoom? boolean

---@class lunette.LayoutFloat: lunette.LayoutPane, lunette.FloatPlace
---@field hidden? boolean

---A window without `panes` is its own only pane.
---@class lunette.LayoutWindow: lunette.LayoutPane
---@field floats? (lunette.LayoutFloat|string)[]
---@field synchronize? boolean

---A session. In place of `windows` it may have the `panes`, `split`, `preset` and `floats` of its only window.
---@class lunette.Layout
---@field name? string|integer
---@field cwd? string a relative one starts at the layout's file
---@field env? table<string, string|number|false>
---@field windows? (lunette.LayoutWindow|string)[]
---@field cols? integer the size of its windows until a client shows them; by default that of the terminal that asked
---@field rows? integer
---@field onStart? lunette.Hook runs before any pane starts. If it fails, there is no session
---@field onStop? lunette.Hook runs in `down`, once the panes have stopped

local fields = {}

local HOOK = "string|table|function"
local POLICIES = { "never", "onFailure", "always" }
local SCOPE = { cwd = "string", env = "table" }
local TILING = { panes = "table", split = { "right", "down" }, preset = presets.NAMES }
local WINDOW = { name = "string|integer", focus = "boolean", floats = "table", synchronize = "boolean" }
local PROGRAM = check.merge(SCOPE, {
  name = "string|integer",
  command = "string|table",
  keys = "string|table",
  hold = "boolean",
  after = "string|integer|table",
  ready = "string|integer|function|table",
  restart = "string|table",
  keep = launch.FIELDS.keep,
  graceMs = "integer",
  focus = "boolean",
})

fields.PANE = check.merge(PROGRAM, { size = "integer|string", zoom = "boolean" })
fields.FLOAT = check.merge(PROGRAM, require("lunette.window").FLOAT_PLACE, { hidden = "boolean" })
fields.SPLIT = check.merge(SCOPE, TILING, { size = "integer|string" })
fields.WINDOW = check.merge(SCOPE, TILING, WINDOW)
fields.LONE_WINDOW = check.merge(PROGRAM, WINDOW)
fields.ONLY_WINDOW = check.merge(TILING, { floats = "table", synchronize = "boolean" })
fields.SESSION = check.merge(SCOPE, fields.ONLY_WINDOW, {
  name = "string|integer",
  windows = "table",
  cols = "integer",
  rows = "integer",
  onStart = HOOK,
  onStop = HOOK,
})

---Walks a list in order. It passes over `false` and `nil`, so that an entry can depend on a condition.
---@param list table
---@param name string
---@return fun(): integer?, any
function fields.entries(list, name)
  local indexes, at = {}, 0
  for index, entry in pairs(list) do
    if math.type(index) ~= "integer" then
      check.fail("%s must be a list, but has the field '%s'", name, index)
    end
    indexes[#indexes + 1] = entry and index or nil
  end
  table.sort(indexes)
  return function()
    at = at + 1
    return indexes[at], list[indexes[at]]
  end
end

---@param value? integer
---@param name string
---@return integer?
function fields.duration(value, name)
  return value and check.range(value, 0, 1 << 40, name)
end

---@param regex? string
---@param name string
local function checkPattern(regex, name)
  local compiled, problem = text.pattern(regex or "")
  if not compiled then check.fail("%s is a bad pattern: %s", name, problem) end
end

---@param command any
---@param name string
---@return string|string[]
function fields.command(command, name)
  if type(command) ~= "table" then return launch.checkCommand(command, name) end
  local words = {}
  for _, word in fields.entries(command, name) do
    words[#words + 1] = word
  end
  return launch.checkCommand(words, name)
end

---@param keys string|table
---@return lunette.TypedLine[]? lines without line breaks; nil for none
function fields.keys(keys)
  local lines = {}
  for index, entry in fields.entries(type(keys) == "table" and keys or { keys }, "keys") do
    local name = ("keys[%d]"):format(index)
    local line = check.fields(
      type(entry) == "table" and entry or { entry },
      { "string", enter = "boolean", delayMs = "integer", waitFor = "string" }
    )
    local rest = check.value(line[1], "string", name):gsub("\r\n?", "\n"):gsub("\n$", "")
    checkPattern(line.waitFor, name .. ".waitFor")
    local first = #lines + 1
    for part in (rest .. "\n"):gmatch("(.-)\n") do
      lines[#lines + 1] = { part }
    end
    lines[first].delayMs, lines[first].waitFor = fields.duration(line.delayMs, "delayMs"), line.waitFor
    lines[#lines].enter = line.enter
  end
  return lines[1] and lines
end

---@param after string|integer|table
---@return string[]
function fields.after(after)
  local names = {}
  for _, name in fields.entries(type(after) == "table" and after or { after }, "after") do
    names[#names + 1] = object.checkName(name, "a name in after")
  end
  return names
end

local READY_FORMS = { string = "pattern", number = "port", ["function"] = "check" }

---@param given any
---@return lunette.Ready
function fields.ready(given)
  local ready = check.fields(
    type(given) == "table" and given or { [READY_FORMS[type(given)]] = given },
    { pattern = "string", port = "integer", exit = "boolean", check = "function", timeoutMs = "integer" }
  )
  if
    (ready.pattern and 1 or 0)
      + (ready.port and 1 or 0)
      + (ready.exit and 1 or 0)
      + (ready.check and 1 or 0)
    ~= 1
  then
    check.fail("ready needs exactly one of pattern, port, exit and check")
  end
  checkPattern(ready.pattern, "ready")
  if ready.port then check.range(ready.port, 1, 65535, "ready.port") end
  fields.duration(ready.timeoutMs, "ready.timeoutMs")
  return ready
end

---@param given string|table
---@return lunette.Restart? restart nil for never
function fields.restart(given)
  local restart = check.fields(
    type(given) == "table" and given or { when = check.value(given, POLICIES, "restart") },
    { when = POLICIES, delayMs = "integer", maxDelayMs = "integer", limit = "integer" }
  )
  for _, name in ipairs { "delayMs", "maxDelayMs", "limit" } do
    if restart[name] then check.range(restart[name], 1, 1 << 40, "restart." .. name) end
  end
  restart.when = restart.when or "onFailure"
  return restart.when ~= "never" and restart or nil
end

return fields
