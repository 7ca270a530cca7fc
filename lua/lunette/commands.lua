-- Named commands, for the palette and the command line.
local check = require "lunette.check"
local scope = require "lunette.scope"

---@class lunette.NamedCommand
---@field name string
---@field fn fun(ctx: lunette.Context, ...: string): any
---@field desc? string

local commands = {}

local registered = {}

---@param name string
---@param fn fun(ctx: lunette.Context, ...: string): any
---@param options? table
---@return lunette.Handle
function commands.add(name, fn, options)
  local entry = check.fields(options, { desc = "string" })
  entry.name, entry.fn = check.value(name, "string", "name"), check.value(fn, "function", "the command")
  return scope.append(registered, entry)
end

---@return lunette.NamedCommand[] list in the order that they were added
---@return table<string, lunette.NamedCommand> byName
function commands.list()
  return scope.named(registered)
end

return commands
