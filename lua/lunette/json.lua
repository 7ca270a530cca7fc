-- JSON for callers. Objects become their targets.
local cjson = require "cjson"

local json = { null = cjson.null }

---@param value any
---@param depth integer
---@return any
local function plain(value, depth)
  local kind = type(value)
  if kind == "string" then
    return utf8.len(value) and value
      or value:gsub("[\128-\255]+", function(run)
        return require("lunette.text").new(run):string()
      end)
  end
  if kind == "number" and (value ~= value or math.abs(value) == math.huge) then return cjson.null end
  if kind ~= "table" then
    return (kind == "number" or kind == "boolean" or value == cjson.null) and value
      or value and tostring(value)
  end
  local class = getmetatable(value)
  if class and class.__name then return class.__name == "session" and value.name or value.id end
  if depth > 100 then error("a table is nested too deeply for JSON, or holds itself", 0) end
  local copy = {}
  for key, item in pairs(value) do
    copy[type(key) == "number" and key or tostring(key)] = plain(item, depth + 1)
  end
  return copy
end

local encoder = cjson.new()
encoder.encode_sparse_array(true)

---@param value any
---@return string
function json.encode(value)
  return (encoder.encode(plain(value, 0)):gsub("\\(.)", { ["/"] = "/" }))
end

json.decode = cjson.decode

return json
