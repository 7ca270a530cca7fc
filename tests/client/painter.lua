-- A Screen whose program is the display alone, and does what the spec says.
--
--   local screen <close> = Painter.start({ rows = 2, cols = 10 })   -- takes the options of Screen.start
--   screen:call("open")                     -- display_open; -> the output it caused, and its result
--   screen:draw({ "plain", { { { text = "red", fg = 1 } } } })      -- a frame as native.c describes it
local Screen = require("tests.support.screen")
local native = require("tests.client.native")
local uv = require("luv")

-- It runs each line of a FIFO, and then marks the end of its output with the result.
local PROGRAM = [[
  package.cpath = os.getenv("LUNETTE_BUILD") .. "/lib/?.so"
  native = require("tests.client.native")
  for line in io.lines("commands") do
    io.write("\27_done ", tostring(load(line)()), "\27\\")
    io.flush()
  end
]]

local Painter = setmetatable({}, Screen)
Painter.__index = Painter

function Painter.start(options)
  options.files = { ["painter.lua"] = PROGRAM }
  options.command = { "sh", "-c", 'trap "" HUP; mkfifo commands && exec "$LUNETTE_LUA" painter.lua' }
  local self = setmetatable(Screen.start(options), Painter)
  self.commands = self:waitUntil(function()
    return uv.fs_open(self.server:path("commands"), uv.constants.O_WRONLY | uv.constants.O_NONBLOCK, 0)
  end, "the painter to start")
  self.queue = uv.new_pipe()
  self.queue:open(self.commands)
  return self
end

---Has the program run a line of Lua, without waiting for it.
function Painter:send(code)
  self.output = {}
  self.queue:write(code .. "\n")
end

function Painter:finish()
  local at = self:waitUntil(function()
    return self:raw():sub(-2) == "\27\\" and self:raw():find("\27_done ", 1, true)
  end, "the painter to finish")
  return self:raw():sub(1, at - 1), self:raw():sub(at + #"\27_done ", -3)
end

function Painter:call(...)
  local words = {}
  for i, word in ipairs({ ... }) do
    words[i] = ("%q"):format(word):gsub("\\\n", "\\n")
  end
  self:send(("return native.call(%s)"):format(table.concat(words, ",")))
  return self:finish()
end

---The frame has the terminal's size unless it says otherwise. A string is a row of plain text.
function Painter:draw(frame)
  frame.cols, frame.rows = frame.cols or self.terminal.cols, frame.rows or self.terminal.rows
  for y, row in ipairs(frame) do
    frame[y] = type(row) == "string" and { { { text = row } } } or row
  end
  return (self:call("frame", native.makeFrame(frame)))
end

function Painter:close()
  Screen.hangup(self)
  local closed
  self.queue:close(function()
    closed = true
  end)
  self.server:waitUntil(function()
    return closed
  end)
  Screen.close(self)
end
Painter.__close = Painter.close

---Starts one, with the display open.
function Painter.open(options)
  local self = Painter.start(options)
  assert(select(2, self:call("open")) == "nil", self:raw())
  return self
end

return Painter
