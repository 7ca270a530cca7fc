-- Turns `opt.theme` into styles for a light or a dark terminal.
local check = require "lunette.check"
local events = require "lunette.events"
local options = require "lunette.options"
local scope = require "lunette.scope"
local task = require "lunette.task"
local text = require "lunette.text"

---@class lunette.Theme
---@field status lunette.Style The status line and prompts
---@field accent lunette.Style Titles, keys and the session's name
---@field muted lunette.Style What matters less
---@field selection lunette.Style The current window, a picker's selected item, and selected text
---@field match lunette.Style What a search found
---@field currentMatch lunette.Style The match at the cursor
---@field hint lunette.Style The labels of hints
---@field border lunette.Style Around overlays
---@field info lunette.Style
---@field warn lunette.Style
---@field error lunette.Style

---Any of the styles of `lunette.Theme`, and these.
---@class lunette.ThemeSpec
---@field base? string the built-in theme that it changes; `"default"` by default
---@field light? table<string, lunette.Style> styles for a terminal with a light background
---@field dark? table<string, lunette.Style> and for any other
---@field [string] lunette.Style

local theme = {}

---It names only the terminal's own colours.
local DEFAULT = {
  status = {},
  accent = { fg = "brightBlue" },
  muted = { dim = true },
  selection = { reverse = true },
  match = { fg = "black", bg = "yellow", bold = false },
  currentMatch = { fg = "brightWhite", bg = "magenta", bold = true },
  hint = { fg = "black", bg = "brightYellow" },
  border = { fg = "brightBlack" },
  info = { fg = "brightBlue" },
  warn = { fg = "yellow" },
  error = { fg = "brightRed" },
  light = {
    accent = { fg = "blue" },
    muted = { fg = "brightBlack" },
    info = { fg = "blue" },
    warn = { fg = "magenta" },
    error = { fg = "red" },
  },
}

---@param name? string
---@return table
local function builtIn(name)
  if not name or name == "default" then return {} end
  local themes = require "lunette.config.themes"
  return themes[name] or check.unknown("theme", name, themes) --[[@as table]]
end

---@param style any
---@param name string
---@return lunette.Style copy
function theme.checkStyle(style, name)
  local copy, blank = check.merge(check.value(style, "table", name)), text.new ""
  local ok, problem = pcall(blank.restyle, blank, 1, 1, copy)
  if not ok then check.fail("%s: %s", name, problem) end
  return copy
end

---@param styles any
---@param nested? boolean
---@return table copy
local function checkStyles(styles, nested)
  local copy = {}
  for name, value in pairs(check.value(styles, "table", "a theme")) do
    if name == "base" and not nested then
      copy.base = builtIn(check.value(value, "string", "base")) and value
    elseif (name == "light" or name == "dark") and not nested then
      copy[name] = checkStyles(value, true)
    else
      if name == "light" or not DEFAULT[name] then check.unknown("style", name, DEFAULT) end
      copy[name] = theme.checkStyle(value, name)
    end
  end
  return copy
end

---Raises unless this can be the value of `opt.theme`.
---@param value any
---@return string|lunette.ThemeSpec
function theme.check(value)
  if type(check.value(value, "string|table", "theme")) == "table" then return checkStyles(value) end
  return builtIn(value) and value
end

---@param value string|lunette.ThemeSpec
---@return table
local function asSpec(value)
  return type(value) == "table" and value or { base = value }
end

-- Every span of every overlay asks for its style, so nothing is worked out twice.
local resolved, resolvedFrom = {}, nil
---@type table<lunette.Client, string>
local backgrounds = setmetatable({}, { __mode = "k" })

events.on("themeChanged", function(event)
  backgrounds[event.client] = nil
end, scope.permanent)

---The styles of a theme, for the terminal of the current client.
---@param value string|lunette.ThemeSpec
---@return lunette.Theme
function theme.resolve(value)
  local client = task.context().client or require("lunette").client()
  if client and not backgrounds[client] then
    backgrounds[client] = not client.closed and client.background or "dark"
  end
  local background = backgrounds[client] or "dark"
  if value ~= resolvedFrom then
    resolved, resolvedFrom = {}, value
  end
  if not resolved[background] then
    local spec, merged = asSpec(value), {}
    for _, layer in ipairs { DEFAULT, builtIn(spec.base), spec } do
      merged = check.merge(merged, layer, layer[background] or {})
    end
    merged.base, merged.light, merged.dark = nil, nil, nil
    resolved[background] = merged
  end
  return resolved[background]
end

---@return lunette.Theme
local function styles()
  return theme.resolve(options.opt.theme)
end

---@type lunette.Theme
theme.current = setmetatable({}, {
  __index = function(_, name)
    return styles()[name] or check.unknown("style", name, styles())
  end,
  __newindex = function(_, name, style)
    options.opt.theme = check.merge(asSpec(options.opt.theme), { [name] = style })
  end,
  __pairs = function()
    return next, styles()
  end,
})

---@param name string
---@param ... lunette.Content|false|nil
---@return lunette.Span
function theme.paint(name, ...)
  local span = { ... }
  for field, value in pairs(theme.resolve(options.values.theme)[name] or theme.current[name]) do
    span[field] = value
  end
  return span
end

return theme
