-- The Lua prompt. It also runs a named command, with the words after it.
local lunette = require "lunette"

local lua = {}

---@param value any
---@return string
local function describe(value)
  if type(value) ~= "table" or getmetatable(value) and getmetatable(value).__tostring then
    return tostring(value)
  end
  local ok, json = pcall(lunette.json.encode, value)
  return ok and json or tostring(value)
end

---@return any ... what a command returned, unless that is nothing to show
local function worthShowing(first, ...)
  if first ~= nil and (getmetatable(first) or {}).__name ~= "Handle" then return first, ... end
end

---@param source string
---@param ctx lunette.Context
---@param print fun(...)
---@return function? chunk
---@return string? problem
local function compile(source, ctx, print)
  local words = {}
  for word in source:gmatch("%S+") do
    words[#words + 1] = word
  end
  for _, command in ipairs(lunette.commands()) do
    if command.name == words[1] and words[2] ~= "=" then
      return function()
        return worthShowing(command.fn(ctx, table.unpack(words, 2)))
      end
    end
  end
  if source:find("^%s*%l+%-%l[%l-]*%f[%s%z]") and _G[source:match("%l+")] == nil then
    return nil,
      ("no command '%s'; this prompt takes Lua, and the palette lists the commands"):format(words[1])
  end
  local env = { lunette = lunette, print = print }
  for name, value in pairs(ctx) do
    env[name] = value
  end
  setmetatable(env, { __index = _G, __newindex = _G })
  local expression = load("return " .. source, "=lua", "t", env)
  if expression then return expression end
  return load(source, "=lua", "t", env)
end

---Shows what the line printed and returned: a little as a notice, and more in a float.
---@param source string
---@param ctx lunette.Context
---@param chunk? function runs in place of the line
local function evaluate(source, ctx, chunk)
  local output = {}
  local function show(...)
    local parts = table.pack(...)
    for i = 1, parts.n do
      parts[i] = describe(parts[i])
    end
    local line = table.concat(parts, "  ")
    if output then
      output[#output + 1] = line
    else
      lunette.notify(line) -- from a handler that the line left behind
    end
  end
  local problem
  if not chunk then
    chunk, problem = compile(source, ctx, show)
  end
  if not chunk then return lunette.notify(tostring(problem), { level = "warn" }) end
  local results = table.pack(chunk())
  if results.n > 0 then show(table.unpack(results, 1, results.n)) end
  local all, any = table.concat(output, "\n"), output[1]
  output = nil ---@diagnostic disable-line: cast-local-type
  if not any or ctx.client.closed then return end
  if not all:find("\n") and lunette.text.width(all) < ctx.client.cols - 2 then return lunette.notify(all) end
  lunette.ui.float { title = source, lines = all }
end

---Runs a named command, and shows what it returns.
---@param command lunette.NamedCommand
---@param ctx lunette.Context
function lua.command(command, ctx)
  evaluate(command.name, ctx, function()
    return worthShowing(command.fn(ctx))
  end)
end

---@param ctx lunette.Context
function lua.prompt(ctx)
  local source = lunette.ui.prompt { prompt = "lua>", history = "lua" }
  if not source or not source:find("%S") then return end
  ctx.client:perform(function(now)
    evaluate(source, now)
  end)
end

return lua
