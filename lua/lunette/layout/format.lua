-- Writes layouts as Lua source, and words as a shell line. Whatever a string holds, it stays a string.
local pace = require "lunette.layout.pace"
local paths = require "lunette.paths"

local WIDTH = 100
local ESCAPES = { ["\n"] = "\\n", ["\t"] = "\\t", ["\r"] = "\\r", ["\\"] = "\\\\" }

---@param words string
---@return table<string, integer>
local function ranks(words)
  local rank, count = {}, 0
  for word in words:gmatch("%S+") do
    count = count + 1
    rank[word] = count
  end
  return rank
end

local ORDER =
  ranks [[name cwd env onStart onStop command keys hold after ready restart keep graceMs size x y cols rows
  hidden focus zoom synchronize split preset panes floats windows]]
local RESERVED =
  ranks [[and break do else elseif end false for function goto if in local nil not or repeat return then
  true until while]]

local format = {}

---@param words string[]
---@return string line that a shell splits into these words
function format.shellLine(words)
  local quoted = {}
  for i, word in ipairs(words) do
    local plain = word:find(i == 1 and "^[%w_./,:@+-]+$" or "^[%w_./,:@+-][%w_./,:@+=-]*$")
    quoted[i] = plain and word or "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  return table.concat(quoted, " ")
end

---@param path string
---@return string path with `~` for the home
function format.tilde(path)
  local home = paths.home()
  return #home > 1 and (path .. "/"):sub(1, #home + 1) == home .. "/" and "~" .. path:sub(#home + 1) or path
end

---@param bytes string
---@return string
local function escape(bytes)
  return (bytes:gsub(".", function(byte)
    return ESCAPES[byte] or ("\\x%02x"):format(byte:byte())
  end))
end

---A Lua literal. What a terminal or an editor would act on, or would not show, is escaped.
---@param text string
---@return string
function format.quote(text)
  local mark = text:find('"') and not text:find("'") and "'" or '"'
  text =
    text:gsub(utf8.len(text) and "[%z\1-\31\127\\]" or "[%z\1-\31\127-\255\\]", escape):gsub(mark, "\\%0")
  for _, unseen in ipairs { "\194[\128-\159]", "\226\128[\168-\174]", "\226\129[\166-\169]" } do
    text = text:gsub(unseen, escape)
  end
  return mark .. text .. mark
end

local Call = {}

---A value that is written as a call with one string.
---@param name string
---@param text string
---@return table
function format.call(name, text)
  return setmetatable({ name = name, text = text }, Call)
end

---@param value any
---@param indent string
---@param taken integer columns of its line that others fill
---@return string
local function write(value, indent, taken)
  if type(value) == "string" then return format.quote(value) end
  if type(value) ~= "table" then return tostring(value) end
  if getmetatable(value) == Call then return ("%s(%s)"):format(value.name, format.quote(value.text)) end
  pace()
  local parts, names, inner = {}, {}, indent .. "  "
  for i, item in ipairs(value) do
    parts[i] = write(item, inner, #inner + 1)
  end
  for name in pairs(value) do
    names[#names + 1] = type(name) == "string" and name or nil
  end
  table.sort(names, function(a, b)
    if ORDER[a] ~= ORDER[b] then return (ORDER[a] or 0) < (ORDER[b] or 0) end
    return a < b
  end)
  for _, name in ipairs(names) do
    local key = name:find("^[%a_][%w_]*$") and not RESERVED[name] and name or "[" .. format.quote(name) .. "]"
    parts[#parts + 1] = key .. " = " .. write(value[name], inner, #inner + #key + 4)
  end
  local line = parts[1] and "{ " .. table.concat(parts, ", ") .. " }" or "{}"
  if taken + #line <= WIDTH and not line:find("\n") then return line end
  return ("{\n%s%s,\n%s}"):format(inner, table.concat(parts, ",\n" .. inner), indent)
end

---@param layout table
---@param comments? string[] lines to put first
---@param preamble? string source to put before the table
---@return string source
function format.layout(layout, comments, preamble)
  local lines = {}
  for i, comment in ipairs(comments or {}) do
    lines[i] = "-- " .. require("lunette.text").new(comment):string()
  end
  lines[#lines + 1] = preamble
  lines[#lines + 1] = "return " .. write(layout, "", WIDTH)
  return table.concat(lines, "\n") .. "\n"
end

return format
