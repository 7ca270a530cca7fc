-- One line of text that is edited with readline's keys.
local text = require "lunette.text"

---@class lunette.Editor
---@field before string the text left of the cursor
---@field after string
---@field refused? string why the last input was left out
---@field package limit integer in bytes
---@field package killed string
---@field package scroll integer columns that are hidden on the left
local Editor = {}
Editor.__index = Editor

---@param value string
---@param limit integer
---@return lunette.Editor
function Editor.new(value, limit)
  local self = setmetatable({ limit = limit, killed = "", scroll = 0 }, Editor)
  self:set(value)
  return self
end

---@param value string
---@return string
local function oneLine(value)
  return text.new((value:gsub("\r\n", " "):gsub("[\t\r\n]", " "))):string()
end

---@param value string
function Editor:set(value)
  self.before, self.after = oneLine(value), ""
end

---@return string
function Editor:value()
  return self.before .. self.after
end

---@param typed string
function Editor:insert(typed)
  local fits = #self.before + #typed + #self.after <= self.limit
  self.refused = not fits and ("at most %d bytes fit here"):format(self.limit) or nil
  if fits then self.before = oneLine(self.before .. typed) end
end

---A line feed at the end is part of how the text was copied, and is dropped.
---@param pasted string
function Editor:paste(pasted)
  self:insert((pasted:gsub("\r?\n?$", "", 1)))
end

local WORD = "^[^%w\128-\255]*[%w\128-\255]*"

---How many bytes each motion passes over: negative to the left.
---@type table<string, fun(self: lunette.Editor): integer>
local MOTIONS = {
  left = function(self)
    local line = text.new(self.before)
    return math.min(0, line:offset(line:width()) - 1 - #self.before)
  end,
  right = function(self)
    return math.min(#self.after, (select(2, text.new(self.after):offset(1))))
  end,
  wordLeft = function(self)
    return -#self.before:reverse():match(WORD)
  end,
  wordRight = function(self)
    return #self.after:match(WORD)
  end,
  blankLeft = function(self)
    return -#self.before:reverse():match("^ *[^ ]*")
  end,
  home = function(self)
    return -#self.before
  end,
  ["end"] = function(self)
    return #self.after
  end,
}

local MOVES = {
  left = "left",
  right = "right",
  home = "home",
  ["end"] = "end",
  ["ctrl+b"] = "left",
  ["ctrl+f"] = "right",
  ["ctrl+a"] = "home",
  ["ctrl+e"] = "end",
  ["alt+b"] = "wordLeft",
  ["alt+f"] = "wordRight",
  ["ctrl+left"] = "wordLeft",
  ["ctrl+right"] = "wordRight",
  ["alt+left"] = "wordLeft",
  ["alt+right"] = "wordRight",
}

local DELETES = {
  backspace = "left",
  delete = "right",
  ["shift+backspace"] = "left",
  ["ctrl+h"] = "left",
  ["ctrl+d"] = "right",
  ["ctrl+u"] = "home",
  ["ctrl+k"] = "end",
  ["ctrl+w"] = "blankLeft",
  ["alt+backspace"] = "wordLeft",
  ["ctrl+backspace"] = "wordLeft",
  ["alt+d"] = "wordRight",
}

---@param key string
---@param typed string
function Editor:key(key, typed)
  local motion = MOVES[key] or DELETES[key]
  if not motion then return self:insert(key == "ctrl+y" and self.killed or typed) end
  local value, cursor = self:value(), #self.before
  local target = cursor + MOTIONS[motion](self)
  local from, to = target, target
  if DELETES[key] then
    from, to = math.min(cursor, target), math.max(cursor, target)
    if motion ~= "left" and motion ~= "right" then self.killed = value:sub(from + 1, to) end
  end
  self.before, self.after, self.refused = value:sub(1, from), value:sub(to + 1), nil
end

---@param cols integer
---@return lunette.Text part the stretch that holds the cursor
---@return integer cursor its column there
function Editor:view(cols)
  local line, cursor = text.new(self:value()), text.width(self.before)
  self.scroll = math.max(0, cursor - cols + 1, math.min(self.scroll, cursor, line:width() - cols + 1))
  return line:sub(self.scroll + 1, self.scroll + cols):fit(cols), cursor - self.scroll + 1
end

return Editor
