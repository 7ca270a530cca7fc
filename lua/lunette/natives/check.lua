-- Checks the arguments of the primitives. Errors name the field, and have no file and line in front.
local Signal = require("lunette.natives.abort").Signal

local check = {}

---@param name string
---@param wanted string
---@param value any
local function refuse(name, wanted, value)
  local got = type(value) == "number" and tostring(value) or type(value)
  error(("%s must be %s, got %s"):format(name, wanted, got), 0)
end

---@param value any
---@param name string
---@return string
function check.bytes(value, name)
  if type(value) ~= "string" then refuse(name, "a string", value) end
  return value
end

---@param value any
---@param name string
---@return string
local function text(value, name)
  if check.bytes(value, name):find("\0", 1, true) then error(name .. " must not contain a NUL byte", 0) end
  return value
end

---@param value any
---@param name string
---@return number
function check.number(value, name)
  if type(value) ~= "number" or value ~= value then refuse(name, "a number", value) end
  return value
end

---@param value any
---@param name string
---@return table<string, string> copy so that the caller may change the table while the run waits
local function variables(value, name)
  if type(value) ~= "table" then refuse(name, "a table", value) end
  local copy = {}
  for key, item in pairs(value) do
    copy[text(key, "a name in " .. name)] = text(item, name .. "." .. tostring(key))
  end
  return copy
end

local FIELDS = {
  command = text,
  cwd = text,
  snapshotPath = text,
  env = variables,
  sessionEnv = variables,
  cols = check.number,
  rows = check.number,
  timeoutMs = function(value, name)
    if check.number(value, name) < 0 then refuse(name, "0 or more", value) end
    return value
  end,
  signal = function(value, name)
    if getmetatable(value) ~= Signal then refuse(name, "the signal of an AbortController", value) end
    return value
  end,
}

---Makes a function that checks a table of these options and returns a copy.
---@param ... string
---@return fun(options: any): table
function check.options(...)
  local names, known = { ... }, {}
  for _, name in ipairs(names) do
    known[name] = FIELDS[name]
  end
  return function(options)
    if type(options) ~= "table" then refuse("options", "a table", options) end
    local copy = {}
    for name, value in pairs(options) do
      if not known[name] then
        error(("unknown option %s; the options are %s"):format(name, table.concat(names, ", ")), 0)
      end
      copy[name] = known[name](value, name)
    end
    if known.command then check.bytes(copy.command, "command") end
    return copy
  end
end

---@param onChunk any
function check.onChunk(onChunk)
  if onChunk ~= nil and type(onChunk) ~= "function" then refuse("onChunk", "a function", onChunk) end
end

---@param self any
---@param class table
---@param call string how to call the method
function check.self(self, class, call)
  if getmetatable(self) ~= class then error(("this is a method: call it as %s"):format(call), 0) end
end

return check
