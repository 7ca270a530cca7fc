-- A pane's text as it was at one moment, laid out in rows. The lines of the screen are copied, since the program may
-- rewrite them. History never changes, so it is read as needed.
local lunette = require "lunette"

local HELD_MAX = 2000
local BLOCK_LINES = 250
local SLICE_NS = 2e6
local GONE = lunette.text.new { "(no longer in history)", dim = true }

---A byte of a line. Past the line's end, each byte counts as a blank column.
---@class copy.Place
---@field line integer
---@field offset integer

---@class copy.Line
---@field text lunette.Text
---@field string string
---@field cols? integer the width that it was wrapped at
---@field rows lunette.Text[]
---@field starts integer[] the offset of each row

---@class copy.Source
---@field pane lunette.Pane
---@field cols integer
---@field home copy.Place the start of the screen's top row
---@field cursor copy.Place where the program's cursor was
---@field last integer the last line that has text or the cursor
---@field screen table<integer, lunette.Text>
---@field held table<integer, copy.Line> the lines used lately, which thus outlast their place in history
---@field heldCount integer
---@field older table<integer, copy.Line>
local Source = {}
Source.__index = Source

---@param a copy.Place
---@param b copy.Place
---@return boolean
function Source.before(a, b)
  return a.line < b.line or a.line == b.line and a.offset < b.offset
end

---Returns a function for a long loop to call on each pass. It waits now and then, so that other panes go on.
---@return fun()
function Source.pacer()
  local due = lunette.uv.hrtime() + SLICE_NS
  return function()
    if lunette.uv.hrtime() < due then return end
    lunette.sleep(0)
    due = lunette.uv.hrtime() + SLICE_NS
  end
end

---@param pane lunette.Pane
---@return copy.Source
function Source.new(pane)
  local screen, top, offset = pane.screen, pane:locate(1, 1)
  local self = setmetatable({ pane = pane, cols = pane.cols, screen = {}, held = {}, older = {} }, Source)
  self.home, self.heldCount = { line = top, offset = offset }, 0
  local line, start = pane:locate(1, screen.cursorY)
  self.cursor = { line = line, offset = start + pane:row(screen.cursorY):offset(screen.cursorX) - 1 }
  self.last = line
  for number = top, screen.lastLine do
    self.screen[number] = pane:line(number)
    if number > self.last and self.screen[number]:width() > 0 then self.last = number end
  end
  return self
end

---@param number integer
---@return lunette.Text? text nil once history has dropped the line
function Source:text(number)
  if number >= self.home.line then return self.screen[number] or lunette.text.new "" end
  local held = self.held[number] or self.older[number]
  if held and held.text ~= GONE then return held.text end
  return self.pane:line(number)
end

---The oldest line that can be read.
---@return integer
function Source:first()
  return math.min(self.pane.screen.firstLine, self.home.line)
end

---@param number integer
---@return copy.Line
function Source:line(number)
  local line = self.held[number]
  if not line then
    line = self.older[number] or { text = self:text(number) or GONE }
    line.string = line.string or line.text:string()
    if self.heldCount == HELD_MAX then
      self.older, self.held, self.heldCount = self.held, {}, 0
    end
    self.held[number], self.heldCount = line, self.heldCount + 1
  end
  if line.cols ~= self.cols then
    line.cols, line.starts = self.cols, { 1 }
    line.rows = #line.string <= self.cols and { line.text } or line.text:wrap(self.cols)
    for i = 2, #line.rows do
      line.starts[i] = line.starts[i - 1] + #line.rows[i - 1]:string()
    end
  end
  return line
end

---The row that holds a place.
---@param place copy.Place
---@return lunette.Text row
---@return integer start its offset
---@return integer index among the rows of its line
---@return copy.Line line
function Source:row(place)
  local line = self:line(place.line)
  local low, high = 1, #line.starts
  while low < high do
    local middle = (low + high + 1) // 2
    if line.starts[middle] <= place.offset then
      low = middle
    else
      high = middle - 1
    end
  end
  return line.rows[low], line.starts[low], low, line
end

---The first and last column of the glyph at a place, in its row.
---@param place copy.Place
---@return integer
---@return integer
function Source:column(place)
  local row, start = self:row(place)
  return row:column(place.offset - start + 1)
end

---The place in column `x` of the row that holds `place`.
---@param place copy.Place
---@param x integer
---@return copy.Place
function Source:atColumn(place, x)
  local row, start, index, line = self:row(place)
  return {
    line = place.line,
    offset = start + row:offset(index < #line.rows and math.min(x, row:width()) or x) - 1,
  }
end

---The first and last byte of the glyph at a place.
---@param place copy.Place
---@return integer
---@return integer
function Source:glyph(place)
  local row, start = self:row(place)
  local from, to = row:offset((row:column(place.offset - start + 1)))
  return start + from - 1, start + to - 1
end

---The start of the row that lies `count` rows below `place`, or above if that is negative.
---@param place copy.Place
---@param count integer
---@param last? integer a line to stop at, other than the last
---@return copy.Place
function Source:step(place, count, last)
  local number, _, _, index, line = place.line, self:row(place)
  local first = count < 0 and self:first() or number
  index = index + count
  while index < 1 and (number > first or self.held[number - 1]) do
    number = number - 1
    line = self:line(number)
    index = index + #line.rows
  end
  while index > #line.rows and number < (last or self.last) do
    number, index = number + 1, index - #line.rows
    line = self:line(number)
  end
  return { line = number, offset = line.starts[math.max(1, math.min(index, #line.rows))] }
end

---Joins what `cut` takes from each line, in slices.
---@param from integer
---@param to integer
---@param cut fun(text: lunette.Text, number: integer): string
---@param whole? boolean `cut` leaves all but the first and last line whole, so history can be read in blocks
---@return string? text
---@return string? problem what is missing from the text, or why there is none
function Source:gather(from, to, cut, whole)
  local pace, parts, bytes, gone, number = Source.pacer(), {}, 0, 0, from
  while number <= to do
    local last = math.min(number + BLOCK_LINES, to, self.home.line) - 1
    local part
    if whole and number > from and number < last and number >= self:first() then
      part, number = self.pane:capture({ from = number, to = last, join = true }):sub(1, -2), last
    else
      local text = self:text(number)
      part = text and cut(text, number)
    end
    parts[#parts + 1], number = part, number + 1
    bytes, gone = bytes + (part and #part + 1 or 0), gone + (part and 0 or 1)
    if bytes > lunette.clipboard.MAX_BYTES then
      return nil, ("that is more than %d MiB of text"):format(lunette.clipboard.MAX_BYTES >> 20)
    end
    pace()
  end
  local text = table.concat(parts, "\n")
  pace()
  return text, gone > 0 and ("%d of the lines had left the history"):format(gone) or nil
end

---Programs pad their lines with blanks that nobody means to copy.
---@param text string
---@return string
function Source.trim(text)
  return text:byte(-1) == 32 and (text:match("^.*[^ ]") or "") or text
end

---The text from one byte up to and including another, with wrapped rows joined. It may wait.
---@param from copy.Place
---@param to copy.Place
---@param ending? string follows it
---@return string? text
---@return string? problem
function Source:between(from, to, ending)
  return self:gather(from.line, to.line, function(text, number)
    local whole = Source.trim(text:string())
    return whole:sub(number == from.line and from.offset or 1, number == to.line and to.offset or -1)
      .. (number == to.line and ending or "")
  end, true)
end

---The first and last byte that a command printed, without the line feed at the end.
---@param command lunette.Command
---@return copy.Place? from nil if it printed nothing
---@return copy.Place to
function Source:output(command)
  local from = { line = command.outputLine, offset = command.outputOffset }
  local to =
    { line = math.min(command.endLine or self.last, self.last), offset = (command.endOffset or 1) - 1 }
  if to.line ~= command.endLine then to.offset = #self:line(to.line).string end
  if to.offset == 0 then to = { line = to.line - 1, offset = math.max(1, #self:line(to.line - 1).string) } end
  return not Source.before(to, from) and from or nil, to
end

---Those columns of each row from one to another. It may wait.
---@param from copy.Place
---@param to copy.Place
---@param left integer
---@param right integer
---@return string? text
---@return string? problem
function Source:block(from, to, left, right)
  local cols = self.cols
  return self:gather(from.line, to.line, function(text, number)
    local parts, start = {}, 1
    for _, row in ipairs((text:wrap(cols))) do
      local here = { line = number, offset = start }
      if not (Source.before(here, from) or Source.before(to, here)) then
        parts[#parts + 1] = Source.trim(row:string():sub(row:offset(left), (select(2, row:offset(right)))))
      end
      start = start + #row:string()
    end
    return table.concat(parts, "\n")
  end)
end

return Source
