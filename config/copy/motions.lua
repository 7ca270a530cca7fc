-- Where the cursor goes. Each motion takes one step from a place, and gives nil if there is nowhere to go.
local Source = require "lunette.config.copy.source"
local lunette = require "lunette"

local WORD = assert(lunette.text.pattern [[[\w\p{M}]+|[^\w\s]+]])
local BIG_WORD = assert(lunette.text.pattern [[\S+]])

---@alias copy.Motion fun(view: copy.View, at: copy.Place): copy.Place?

---@type table<string, copy.Motion>
local motions = {}

---The first match that ends at or after a byte. A long line is read only from shortly before there.
---@param pattern lunette.Pattern
---@param line string
---@param offset integer
---@return integer? from
---@return integer? to
---@return integer? previous the start of the match before it, if that was read
local function around(pattern, line, offset)
  local reach = 256
  while true do
    local start, previous = math.max(1, offset - reach), nil
    local from, to = pattern:find(line, start)
    local first = from
    while from and to < offset do
      previous, from, to = from, pattern:find(line, to + 1)
    end
    -- The first match may be the rest of a longer one.
    if start == 1 or previous and previous ~= first then
      ---@cast to integer?
      return from, from and to, previous
    end
    reach = reach * 4
  end
end

---Calls `look` on the line of `at`, and then on each further one in a direction, until it gives an offset.
---@param view copy.View
---@param at copy.Place
---@param step 1|-1
---@param look fun(line: string, offset?: integer, number: integer): integer? gets an offset on the first line only
---@return copy.Place?
local function scan(view, at, step, look)
  local source, pace = view.source, Source.pacer()
  for number = at.line, step > 0 and source.last or math.min(source:first(), view.top.line), step do
    local line = number == at.line and source:line(number).string or tostring(source:text(number) or "")
    local offset = look(line, number == at.line and at.offset or nil, number)
    if offset then return { line = number, offset = (source:glyph { line = number, offset = offset }) } end
    pace()
  end
end

for name, pattern in pairs { word = WORD, bigWord = BIG_WORD } do
  motions[name] = function(view, at)
    return scan(view, at, 1, function(line, offset)
      local from, to = around(pattern, line, offset or 1)
      return from and offset and from <= offset and pattern:find(line, to + 1)
        or from and from > (offset or 0) and from
        or nil
    end) or view:lineEnd(view.source.last)
  end
  motions[name .. "End"] = function(view, at)
    local after = lunette.opt.copyKeys == "emacs"
    local start = after and at.offset or select(2, view.source:glyph(at)) + 1
    return scan(view, at, 1, function(line, offset)
      local _, to = around(pattern, line, offset and start or 1)
      return to and to + (after and 1 or 0)
    end)
  end
  motions[name .. "Back"] = function(view, at)
    return scan(view, at, -1, function(line, offset)
      offset = offset or #line + 1
      local from, _, previous = around(pattern, line, offset)
      return from and from < offset and from or previous
    end)
  end
end

for name, step in pairs { paragraph = 1, paragraphBack = -1 } do
  motions[name] = function(view, at)
    local passed = false
    return scan(view, at, step, function(line)
      local blank = not line:find("[^ ]")
      passed = passed or not blank
      return passed and blank and 1 or nil
    end) or step > 0 and view:lineEnd(view.source.last) or { line = view.source:first(), offset = 1 }
  end
end

function motions.left(view, at)
  if at.offset > 1 then
    return { line = at.line, offset = (view.source:glyph { line = at.line, offset = at.offset - 1 }) }
  end
  local block = view.anchor and view.shape == "block"
  return not block and at.line > math.min(view.source:first(), view.top.line) and view:lineEnd(at.line - 1)
    or nil
end

function motions.right(view, at)
  local source = view.source
  local after = { line = at.line, offset = select(2, source:glyph(at)) + 1 }
  if view.anchor and view.shape == "block" then
    return select(2, source:column(at)) < source.cols and after or nil
  end
  if at.offset < view:lineEnd(at.line).offset then return after end
  return at.line < source.last and { line = at.line + 1, offset = 1 } or nil
end

function motions.lineStart(_, at)
  return { line = at.line, offset = 1 }
end

function motions.indent(view, at)
  return { line = at.line, offset = view.source:line(at.line).string:find("[^ ]") or 1 }
end

function motions.lineEnd(view, at)
  return view:lineEnd(at.line)
end

function motions.promptBack(view, at)
  for i = #view.commands, 1, -1 do
    local line = view.commands[i].promptLine
    if line < at.line then return view.source:text(line) and { line = line, offset = 1 } end
  end
end

function motions.prompt(view, at)
  for _, command in ipairs(view.commands) do
    if command.promptLine > at.line then
      return { line = math.min(command.promptLine, view.source.last), offset = 1 }
    end
  end
  return at.line < view.source.cursor.line and view.source.cursor or nil
end

---Goes to the `count`th such character of the line, or if `short` to the glyph before it on the way.
---@param view copy.View
---@param jump { character: string, backward: boolean, short: boolean }
---@param count integer
---@param again? boolean a repeat, which must not stay where it is
---@return copy.Place?
local function toCharacter(view, jump, count, again)
  local source, at = view.source, view.cursor
  local line, first, last = source:line(at.line).string, source:glyph(at)
  local needle, skip = jump.character, again and jump.short and 1 or 0
  local found = last + skip
  if jump.backward then
    line, needle = line:reverse(), needle:reverse()
    found = math.max(0, #line - first + 1 + skip)
  end
  for _ = 1, count do
    found = line:find(needle, found + 1, true) or 0
    if found == 0 then return nil end
  end
  local place = { line = at.line, offset = jump.backward and #line - found - #needle + 2 or found }
  if jump.short then return (jump.backward and motions.right or motions.left)(view, place) end
  return place
end

return { steps = motions, toCharacter = toCharacter, around = around }
