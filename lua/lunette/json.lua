-- JSON for callers and saved sessions. It is written here because cjson rounds large integers and leaves keys in any order.

---@class lunette.json
---@field null userdata Stands for `null`, which a table cannot hold as nil
local json = { null = require("lunette.core.mux").NULL }

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }
for byte = 0, 127 do
  local char = string.char(byte)
  if char:find("%c") then ESCAPES[char] = ESCAPES[char] or ("\\u%04x"):format(byte) end
end

---@param run string
---@return string
local function repair(run)
  return require("lunette.text").new(run):string()
end

---@param text string
---@param bytes? boolean
---@return string
local function quote(text, bytes)
  if not bytes and not utf8.len(text) then text = text:gsub("[\128-\255]+", repair) end
  return '"' .. text:gsub('[%c"\\]', ESCAPES) .. '"'
end

---@param number number
---@return string
local function numeral(number)
  if number ~= number or math.abs(number) == math.huge then return "null" end
  local short = tostring(math.tointeger(number) or number)
  return tonumber(short) == number and short or ("%.17g"):format(number)
end

---@param value any
---@param depth integer
---@param bytes? boolean
---@return string
local function encode(value, depth, bytes)
  value = require("lunette.object").target(value) or value
  local kind = type(value)
  if value == nil or value == json.null then return "null" end
  if kind == "number" then return numeral(value) end
  if kind == "boolean" then return tostring(value) end
  local class = debug.getmetatable(value)
  if kind ~= "table" or class and (class.__name or class.__tostring) then
    return quote(tostring(value), bytes)
  end
  if depth > 100 then error("a table is nested too deeply for JSON, or holds itself", 0) end
  local parts, count, last = {}, 0, 0
  for key in pairs(value) do
    count, last = count + 1, math.max(last, math.type(key) == "integer" and key > 0 and key or math.huge)
  end
  if last <= 2 * count then
    for i = 1, last do
      parts[i] = encode(value[i], depth + 1, bytes)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do
    parts[#parts + 1] = quote(tostring(key), bytes) .. ":" .. encode(item, depth + 1, bytes)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

---Keys are sorted, an empty table is `[]`, a pane or window is its id, and a session is its name.
---@param value any
---@param options? { bytes?: boolean } keeps invalid UTF-8, which otherwise becomes U+FFFD
---@return string
function json.encode(value, options)
  return encode(value, 0, require("lunette.check").fields(options, { bytes = "boolean" }).bytes)
end

---@param value any
---@return any
local function withIntegers(value)
  if type(value) ~= "table" then return math.type(value) and math.tointeger(value) or value end
  for key, item in pairs(value) do
    value[key] = withIntegers(item)
  end
  return value
end

---Raises if the text is not JSON.
---@param text string
---@return any
function json.decode(text)
  return withIntegers(require("cjson").decode(text))
end

return json
