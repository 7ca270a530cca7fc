-- Binds keys and commands to the functions in the files beside this one, which load when they are first used.
local lunette = require "lunette"

---Keys or a command's name, a description, an action as in `"panes.split"`, and that action's argument.
---@class lunette.ActionRow: lunette.BindOptions
---@field [1] string each word is a key of its own
---@field [2] string
---@field [3] string
---@field [4]? any

local actions = {}

---@param row lunette.ActionRow
---@param ctx lunette.Context
---@param ... string
local function call(row, ctx, ...)
  local module, name = row[3]:match("(.*)%.(.*)")
  local action = require("lunette.config.actions." .. module)[name] or error("no action " .. row[3], 0)
  local words = { ... }
  if words[1] == "--" then
    table.remove(words, 1)
  elseif words[1] and words[1]:find("^%-.") then
    error(("unknown option '%s'; put -- before a name that begins with a dash"):format(words[1]), 0)
  end
  if not ctx.pane then error("this command needs a pane: give it in one, or with -t", 0) end
  action(ctx, row[4] or words[1] and table.concat(words, " "))
end

---What an action cannot do, such as splitting a tiny pane, is a plain message without a traceback.
---@param row lunette.ActionRow
---@return fun(ctx: lunette.Context, ...: string)
local function perform(row)
  return function(ctx, ...)
    local ok, problem = pcall(call, row, ctx, ...)
    if ok then return end
    if not ctx.args then return lunette.notify(tostring(problem), { level = "warn" }) end
    io.stderr:write("lunette: ", tostring(problem), "\n")
    os.exit(1)
  end
end

---@param before string `"prefix"`, or `""` for keys that need none
---@param rows lunette.ActionRow[]
function actions.bind(before, rows)
  for _, row in ipairs(rows) do
    local fn = perform(row)
    local options = { desc = row[2], repeats = row.repeats, readOnly = row.readOnly, when = row.when }
    for key in row[1]:gmatch("%S+") do
      lunette.bind(before .. " " .. key, fn, options)
    end
  end
end

---The words after a command's name are its action's argument.
---@param rows lunette.ActionRow[]
function actions.commands(rows)
  for _, row in ipairs(rows) do
    lunette.command(row[1], perform(row), { desc = row[2] })
  end
end

return actions
