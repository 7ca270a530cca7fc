-- Checks of what users pass in. Errors point at the user's own file and line.
local check = {}

---The innermost place on the stack that is not lunette's own, as "file:line: ".
---@return string
function check.where()
  for level = 2, 200 do
    local info = debug.getinfo(level, "Sl")
    if not info then break end
    if info.currentline > 0 and not info.source:find("^=lunette/") then
      return ("%s:%d: "):format(info.source:match("^[@=](.*)") or info.short_src, info.currentline)
    end
  end
  return ""
end

---@param format string
function check.fail(format, ...)
  error(check.where() .. format:format(...), 0)
end

---@param a string
---@param b string
---@return integer
local function editDistance(a, b)
  local older, old = {}, {}
  for j = 0, #b do
    old[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      row[j] = math.min(old[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1), old[j] + 1, row[j - 1] + 1)
      local swapped = i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j)
      if swapped then row[j] = math.min(row[j], older[j - 2] + 1) end
    end
    older, old = old, row
  end
  return old[#b]
end

---Says that `name` is unknown, and which key of `known` is nearest.
---@param what string
---@param name any
---@param known table<any, any>
---@return string
function check.describeUnknown(what, name, known)
  local wanted, best, bestDistance = tostring(name):sub(1, 60), nil, math.huge
  for candidate in pairs(known) do
    if type(candidate) == "string" then
      local distance = editDistance(wanted:lower(), candidate:lower())
      if distance < bestDistance or distance == bestDistance and candidate < best then
        best, bestDistance = candidate, distance
      end
    end
  end
  return ("unknown %s '%s'%s"):format(what, wanted, best and ("; did you mean '%s'?"):format(best) or "")
end

---@param what string
---@param name any
---@param known table<any, any>
function check.unknown(what, name, known)
  check.fail("%s", check.describeUnknown(what, name, known))
end

---Lua type names and `integer`, joined by `|`, with `?` at the end if nil will do; or a list of the values allowed.
---@alias lunette.Expected string|any[]

---@generic T
---@param value T
---@param expected lunette.Expected
---@param name string
---@return T
function check.value(value, expected, name)
  if type(value) == expected and value == value then return value end
  if type(expected) == "table" then
    local words = {}
    for i, allowed in ipairs(expected) do
      if value == nil or value == allowed then return value end
      words[i] = ("%q"):format(allowed)
    end
    check.fail("%s must be one of %s, not %s", name, table.concat(words, ", "), tostring(value))
  end
  ---@cast expected string
  local actual = type(value)
  if value == nil and expected:sub(-1) == "?" or expected:find(actual, 1, true) and value == value then
    return value
  end
  local integer = actual == "number" and expected:find("integer", 1, true) and math.tointeger(value)
  if not integer then
    local wanted = expected:gsub("%?$", ""):gsub("|", " or ")
    check.fail(
      "%s must be %s %s, not %s",
      name,
      wanted:find("^i") and "an" or "a",
      wanted,
      actual == "number" and value or actual
    )
  end
  return integer
end

---@param value any
---@param low integer
---@param high integer
---@param name string
---@return integer
function check.range(value, low, high, name)
  value = check.value(value, "integer", name)
  if value < low or value > high then
    check.fail("%s must be from %d to %d, not %d", name, low, high, value)
  end
  return value
end

---Checks a table of optional fields, and returns a copy. nil counts as empty.
---@param options any
---@param fields table<string, lunette.Expected>
---@param what? string
---@return table
function check.fields(options, fields, what)
  local copy = {}
  for name, value in pairs(check.value(options, "table?", what or "options") or copy) do
    if not fields[name] then check.unknown("field", name, fields) end
    copy[name] = check.value(value, fields[name], name)
  end
  return copy
end

---@param regex string
---@param options? lunette.PatternOptions
---@return lunette.Pattern
function check.pattern(regex, options)
  local pattern, problem = require("lunette.text").pattern(regex, options)
  if not pattern then check.fail("bad pattern: %s", problem) end
  return pattern --[[@as lunette.Pattern]]
end

---@param ... table
---@return table merged later tables win
function check.merge(...)
  local merged = {}
  for _, source in ipairs { ... } do
    for name, value in pairs(source) do
      merged[name] = value
    end
  end
  return merged
end

return check
