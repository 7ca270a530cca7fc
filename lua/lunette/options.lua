-- `lunette.opt`: the options, their checks, and what the C core needs of them.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local events = require "lunette.events"
local scope = require "lunette.scope"

---The fields of `lunette.opt`. A value at the end of a description is the default. An unknown option or a wrong value raises.
---@class lunette.Options
---@field prefix string The key that `prefix` stands for in bindings. `"ctrl+b"`
---@field shell string|string[]|false What a pane without a command runs. `false` is `$SHELL`
---@field shellIntegration boolean Whether bash, zsh and fish mark their prompts and commands. `true`
---@field scrollback integer Lines of history for each pane. A lower value applies to new panes only. `50000`
---@field mouse boolean Whether lunette itself uses the mouse. `true`
---@field status "bottom"|"top"|"off" Where the status line is. `"bottom"`
---@field theme string|lunette.ThemeSpec `"default"`, `"moon"`, `"ember"`, `"moss"`, `"mono"`, or styles of your own
---@field borderStyle lunette.Style|false Of the lines between panes. `false` is the theme's `border`
---@field activeBorderStyle lunette.Style|false Of the lines around the active pane. `false` is the theme's `accent`
---@field outerTitle boolean Whether the terminal's title names the session and the window. `true`
---@field messageMs integer How long a short notice shows. `4000`
---@field keyListMs integer|false The pause in a key sequence after which its keys are listed. `700`
---@field copyKeys "vi"|"emacs" The keys of copy mode. `"vi"`
---@field clipboardCommand string|string[]|false Gets each copy on its standard input. `false` looks for the desktop's own program
---@field repeatMs integer How long a binding with `repeats` can be pressed again without its prefix. `600`
---@field autoReload boolean Whether saving the config reloads it. `true`
---@field checkpointMs integer How much output a crash of the server can lose. 0 keeps no screens. `1000`
---@field saveSessions boolean Whether layouts, directories and commands are saved for `lunette restore`. `true`
---@field saveScreens boolean Whether the text of panes is saved with them, on disk. `false`
---@field saveEnv boolean Whether the `env` of sessions and panes is saved with them, on disk. `false`
---@field allowScreenReports boolean Whether programs may read the screen back by DECRQCRA. `false`

---@alias lunette.OptionCheck fun(value: any, name: string): any

---@param expected lunette.Expected
---@return lunette.OptionCheck
local function of(expected)
  return function(value, name)
    if value == nil then check.fail("%s cannot be nil", name) end
    return check.value(value, expected, name)
  end
end

---@param high integer
---@return lunette.OptionCheck
local function upTo(high)
  return function(value, name)
    return check.range(value, 0, high, name)
  end
end

---@type lunette.OptionCheck
local function style(value, name)
  return value ~= false and require("lunette.ui.theme").checkStyle(value, name)
end

---@type lunette.OptionCheck
local function key(value, name)
  return require("lunette.keys").canonical(check.value(value, "string", name))
end

---@type lunette.OptionCheck
local function command(value, name)
  return value ~= false and require("lunette.launch").checkCommand(value, name)
end

---@type lunette.OptionCheck
local function theme(value)
  return require("lunette.ui.theme").check(value)
end

---@type lunette.OptionCheck
local function pause(value, name)
  return value ~= false and check.range(value, 0, 60000, name)
end

local boolean = of "boolean"

---@type table<string, { [1]: any, [2]: lunette.OptionCheck }>
local DEFINITIONS = {
  prefix = { "ctrl+b", key },
  shell = { false, command },
  shellIntegration = { true, boolean },
  scrollback = { 50000, upTo(100000000) },
  mouse = { true, boolean },
  status = { "bottom", of { "bottom", "top", "off" } },
  theme = { "default", theme },
  borderStyle = { false, style },
  activeBorderStyle = { false, style },
  outerTitle = { true, boolean },
  messageMs = { 4000, upTo(3600000) },
  keyListMs = { 700, pause },
  copyKeys = { "vi", of { "vi", "emacs" } },
  clipboardCommand = { false, command },
  repeatMs = { 600, upTo(60000) },
  autoReload = { true, boolean },
  checkpointMs = { 1000, upTo(3600000) },
  saveSessions = { true, boolean },
  saveScreens = { false, boolean },
  saveEnv = { false, boolean },
  allowScreenReports = { false, boolean },
}

local options = {}

---The values in force.
---@type lunette.Options
options.values = {} ---@diagnostic disable-line: missing-fields
local values = options.values

---@return lunette.Theme
local function currentTheme()
  return require("lunette.ui.theme").resolve(values.theme)
end

---The one that the borders were last given.
local appliedTheme

local function apply()
  appliedTheme = currentTheme()
  local top, bottom = values.status == "top" and 1 or 0, values.status == "bottom" and 1 or 0
  core.setOptions(
    values.scrollback,
    values.checkpointMs,
    values.allowScreenReports,
    values.mouse,
    top,
    bottom,
    values.borderStyle or appliedTheme.border,
    values.activeBorderStyle or appliedTheme.accent
  )
end

events.on("themeChanged", function()
  events.beforeFrame(function()
    if currentTheme() ~= appliedTheme then apply() end
  end)
end, scope.permanent)

---Puts every option back to its default, but for those in `chosen`.
---@param chosen table<string, any>
function options.reset(chosen)
  for name, definition in pairs(DEFINITIONS) do
    values[name] = definition[1]
  end
  for name, value in pairs(chosen) do
    values[name] = value
  end
  apply()
end

---A config that is being loaded sees its own options over the defaults, as it would in a fresh start.
---@param name any
---@return any
local function get(_, name)
  local definition = DEFINITIONS[name] or check.unknown("option", name, DEFINITIONS)
  local owner = scope.current()
  if owner.active then return values[name] end
  if owner.options[name] == nil then return definition[1] end
  return owner.options[name]
end

---@type lunette.Options
options.opt = setmetatable({}, {
  __index = get,
  __newindex = function(_, name, value)
    local definition = DEFINITIONS[name] or check.unknown("option", name, DEFINITIONS)
    value = definition[2](value, name)
    local owner = scope.current()
    if not owner.active then
      owner.options[name] = value
    elseif values[name] ~= value then
      values[name] = value
      scope.version = scope.version + 1
      apply()
      events.emit("optionChanged", { option = name })
    end
  end,
  __pairs = function()
    return next, check.merge(values)
  end,
})

return options
