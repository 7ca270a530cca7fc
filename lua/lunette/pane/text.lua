-- The methods that read a pane's text, or write to its screen.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local object = require "lunette.object"
local task = require "lunette.task"
local text = require "lunette.text"
local uv = require "luv"

---A search goes in slices, which grow while they are quick, and waits whenever it has run for this long.
local SEARCH_TURN_NS = 1e6
local SLICE_LINES = 1024

---@class lunette.Pane
local Pane = require "lunette.pane"

---A *line* is text as the program wrote it, with wrapped rows joined. Its number stays the same while it scrolls into
---history and when the pane is resized.
---@class lunette.Screen
---@field firstLine integer the oldest line that is kept
---@field lastLine integer the line of the bottom row
---@field cursorX integer
---@field cursorY integer
---@field cursorVisible boolean
---@field alternate boolean a full-screen program is on the alternate screen
---@field alternateScroll boolean it wants the wheel as arrow keys
---@field mouse boolean the program has asked for the mouse
---@field bracketedPaste boolean

---@class lunette.Match
---@field line integer
---@field from integer first byte in the line's text
---@field to integer last byte
---@field text string the whole line
---@field groups (string|false)[] the match, then each group

---@class lunette.SearchOptions: lunette.PatternOptions
---@field line? integer where to begin; the first line by default, or the last when going backward
---@field offset? integer matches start at or after this byte of that line; going backward, before it
---@field backward? boolean
---@field limit? integer at most this many matches; 10,000 by default
---@field lines? integer looks at about this many lines only

---@class lunette.Command
---@field command string
---@field output string as far as history still has it
---@field exitCode? integer
---@field durationMs? integer nil while it runs
---@field startedAt integer milliseconds since 1970
---@field promptLine integer
---@field outputLine integer
---@field outputOffset integer the first byte of the output in that line
---@field endLine? integer
---@field endOffset? integer the first byte after the output in that line

---Writes to the pane's screen as a program would. A line feed also returns the cursor, unless `raw` is set.
---@param bytes string
---@param options? { raw?: boolean }
function Pane:feed(bytes, options)
  local raw = check.fields(options, { raw = "boolean" }).raw
  check.value(bytes, "string", "the text")
  core.paneFeed(object.id(self, "pane"), raw and bytes or (bytes:gsub("\n", "\r\n")))
end

---The screen as it looks, with a line for every row.
---@param options? { history?: boolean, join?: boolean, ansi?: boolean, from?: integer, to?: integer } history first; wrapped rows joined; with styles; instead of the screen, those of these lines that are kept
---@return string
function Pane:capture(options)
  options = check.fields(
    options,
    { history = "boolean", join = "boolean", ansi = "boolean", from = "integer", to = "integer" }
  )
  return core.paneCapture(object.id(self, "pane", true), options)
end

---@param number integer
---@return lunette.Text? line nil if it is not kept
function Pane:line(number)
  return core.paneLine(object.id(self, "pane", true), check.value(number, "integer", "the line"))
end

---@param y integer from 1
---@return lunette.Text row
---@return boolean wraps into the next
function Pane:row(y)
  local id = object.id(self, "pane", true)
  return core.paneRow(id, check.range(y, 1, core.paneState(id, "rows"), "y") - 1)
end

---The line that a cell of the screen belongs to, and the byte of its text that is there.
---@param x integer
---@param y integer
---@return integer line
---@return integer offset
function Pane:locate(x, y)
  return core.paneLocate(
    object.id(self, "pane"),
    check.range(x, 1, self.cols, "x") - 1,
    check.range(y, 1, self.rows, "y") - 1
  )
end

local SEARCH = {
  line = "integer",
  offset = "integer",
  backward = "boolean",
  limit = "integer",
  lines = "integer",
  ignoreCase = "boolean",
  literal = "boolean",
}

---Finds a pattern in history and on the screen. A long search waits between slices, so it holds up no other pane.
---@param regex string|lunette.Pattern
---@param options? lunette.SearchOptions
---@return lunette.Match[] matches in the order found
function Pane:search(regex, options)
  options = check.fields(options, SEARCH)
  local pattern = check.value(regex, "string|userdata", "the pattern")
  if type(regex) == "string" then
    pattern = check.pattern(regex, { ignoreCase = options.ignoreCase, literal = options.literal })
  end
  local found, limit, left = {}, options.limit or 10000, options.lines or self.screen.lastLine
  local slice = { line = options.line, offset = options.offset, backward = options.backward }
  local size, turnBegan = 1, uv.hrtime()
  while #found < limit do
    local began = uv.hrtime()
    slice.limit, slice.lines = limit - #found, math.min(left, size)
    local matches, line, offset = core.paneSearch(object.id(self, "pane", true), pattern, slice)
    if not matches then check.fail("bad pattern: %s", line) end
    table.move(matches, 1, #matches, #found + 1, found)
    slice.line, slice.offset, left = line, offset, left - slice.lines
    if not line or left <= 0 or #found >= limit then break end
    local now = uv.hrtime()
    size = math.max(1, math.min(size * SEARCH_TURN_NS // (now - began + 1), size * 4, SLICE_LINES))
    if now - turnBegan >= SEARCH_TURN_NS then
      task.sleep(0)
      turnBegan = uv.hrtime()
    end
  end
  return found
end

---@param pane lunette.Pane
---@param command table
---@return string
local function outputOf(pane, command)
  local screen, lines = pane.screen, {}
  local last = math.min(command.endLine or screen.lastLine, screen.lastLine)
  for number = math.max(command.outputLine, screen.firstLine), last do
    if number % SLICE_LINES == 0 and #lines > 0 then task.sleep(0) end
    local line = (pane:line(number) or text.new("")):string()
    local to = number == command.endLine and command.endOffset - 1 or #line
    lines[#lines + 1] = line:sub(number == command.outputLine and command.outputOffset or 1, to)
  end
  while not command.endLine and lines[#lines] == "" and lines[#lines - 1] == "" do
    lines[#lines] = nil
  end
  return table.concat(lines, "\n")
end

---The latest 1,000 commands of a shell with our integration, oldest first. Reading long output waits between slices.
---@param options? { last?: integer, output?: boolean } only the latest few; `output = false` leaves their text out
---@return lunette.Command[]
function Pane:commands(options)
  options = check.fields(options, { last = "integer", output = "boolean" })
  local id, commands = object.id(self, "pane", true), {}
  for back = 1, options.last or math.maxinteger do
    local command = core.paneCommand(id, -back)
    if not command then break end
    table.insert(commands, 1, command)
  end
  for _, command in ipairs(options.output ~= false and commands or {}) do
    command.output = outputOf(self, command)
  end
  return commands
end

---Sets how many lines of history this pane keeps. A lower number drops the oldest.
---@param lines integer
function Pane:setScrollback(lines)
  core.paneScrollback(object.id(self, "pane"), check.range(lines, 0, 100000000, "lines"))
end

function Pane:clearHistory()
  core.paneClearHistory(object.id(self, "pane"))
end
