-- What the importers share: reading loosely typed values, and keeping a list of what cannot be carried over.
local format = require "lunette.layout.format"
local pace = require "lunette.layout.pace"
local paths = require "lunette.paths"

local ENTRIES_MAX = 100000 -- YAML's aliases can make a small file stand for any number

---@class lunette.Reader
---@field folder string of the file
---@field lost string[]
---@field expands? boolean the layout calls `expand`
---@field cols? integer that its sizes in cells need
---@field rows? integer
---@field private entries integer
local Reader = {}
Reader.__index = Reader

---@param folder string
---@return lunette.Reader
function Reader.new(folder)
  return setmetatable({ folder = folder, lost = {}, entries = 0 }, Reader)
end

---@param value any
---@return boolean
function Reader.isMap(value)
  return type(value) == "table" and value[1] == nil and next(value) ~= nil
end

---@param value any
---@return boolean
function Reader.isOn(value)
  return value == true
    or ({ ["true"] = true, yes = true, on = true, ["1"] = true })[tostring(value):lower()]
    or value == 1
end

---@param place string
---@param why? string
function Reader:lose(place, why)
  self.lost[#self.lost + 1] = why and ("%s (%s)"):format(place, why) or place
end

---@param value any
---@param place string
---@return string? text nil for null
function Reader:text(value, place)
  if type(value) == "table" then return next(value) and self:lose(place, "text was expected") or nil end
  if not value or type(value) == "userdata" then return nil end
  local text = tostring(type(value) == "number" and math.tointeger(value) or value)
  if text:find("\0", 1, true) then error(place .. " holds a NUL byte", 0) end
  return text
end

---@param value any
---@return any[] list a lone value becomes a list of one
function Reader:list(value)
  local list = type(value) == "table" and not Reader.isMap(value) and value
    or { value and type(value) ~= "userdata" and value or nil }
  self.entries = self.entries + #list
  if self.entries > ENTRIES_MAX then
    error(("the limit is %d windows, panes and commands"):format(ENTRIES_MAX), 0)
  end
  pace()
  return list
end

---@param value any
---@param place string
---@return string[] texts without the nulls
function Reader:texts(value, place)
  local texts = {}
  for _, item in ipairs(self:list(value)) do
    texts[#texts + 1] = self:text(item, place)
  end
  return texts
end

---Lists the keys of a map that are not among `known` as lost.
---@param value any
---@param place string
---@param known? string with spaces between; all by default
---@return table map empty for anything else
function Reader:map(value, place, known)
  if not Reader.isMap(value) then
    if type(value) == "string" or type(value) == "table" and next(value) then
      self:lose(place, "keys were expected")
    end
    return {}
  end
  local names = {}
  for name in pairs(value) do
    local unknown = known
      and not (" " .. known:gsub("%s+", " ") .. " "):find(" " .. tostring(name) .. " ", 1, true)
    names[#names + 1] = unknown and (place == "" and "" or place .. ".") .. tostring(name) or nil
  end
  table.sort(names)
  for _, name in ipairs(names) do
    self:lose(name)
  end
  return value
end

---@param value any
---@param place string
---@param isSession? boolean
---@return string? name as lunette allows it
function Reader:name(value, place, isSession)
  local name = self:text(value, place)
  local allowed = name and require("lunette.text").new((name:gsub("%c+", " "))):sub(1, 200):string()
  if allowed and isSession then allowed = allowed:gsub(":", "_"):gsub("^%%(%d+)$", "_%1") end
  if allowed ~= name then self:lose(place, ("it becomes '%s'"):format(allowed)) end
  return allowed ~= "" and allowed or nil
end

---The layout may be saved anywhere, so a path that starts at the file is made absolute.
---@param path string
---@return string
function Reader:anchor(path)
  local parts = {}
  for part in paths.resolve(path, self.folder):gmatch("[^/]+") do
    if part == ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return format.tilde("/" .. table.concat(parts, "/"))
end

---@param command string
---@return string line that tmux types for it: a semicolon at the end has to be escaped there
function Reader.typed(command)
  return (command:gsub("\\;$", ";"))
end

---@param lines any[]
---@return any keys in their shortest form
function Reader.keys(lines)
  return #lines == 1 and type(lines[1]) == "string" and lines[1] or lines[1] and lines
end

return Reader
