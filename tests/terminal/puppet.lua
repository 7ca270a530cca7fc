-- A real pane on a real screen, whose program prints what a spec says and records what it reads.
--
--   local pane <close> = Puppet.start({ rows = 6, cols = 20 })   -- Screen's options; there is no status line
--   pane:print("ab\27[6n")
--   pane:expect({ "ab" })                                        -- in the pane, and on the outer terminal
--   pane:expectInput("\27[1;3R")
local Screen = require("tests.support.screen")

local PROGRAM = [[#!/bin/sh
stty raw -echo
mkfifo "$1.out"
cat <>"$1.out" &
exec cat >"$1.in"
]]

local Puppet = {}
Puppet.__index = Puppet

local function ready(screen, name)
  screen.server:expectFile(name .. ".in")
  return setmetatable({ screen = screen, server = screen.server, name = name, seen = 0 }, Puppet)
end

function Puppet.start(options)
  options = options or {}
  options.rows, options.cols = options.rows or 6, options.cols or 20
  options.files = { puppet = PROGRAM }
  options.config = 'local lunette = require "lunette"\nlunette.opt.status = "off"\n' .. (options.config or "")
  options.args = { "new", "-s", "main", "--", "./puppet", "first" }
  local self = ready(Screen.start(options), "first")
  self.screen:waitUntil(function()
    return not self.screen:termios().icanon
  end, "the client to take the terminal")
  self.id = self.server:eval('lunette.pane("main").id')
  return self
end

---Opens another, with the words of a command such as `split --right`.
function Puppet:open(name, ...)
  local words = { ... }
  table.move({ "-t", "main", "--", "./puppet", name }, 1, 5, #words + 1, words)
  local id = self.server:ok(table.unpack(words))
  local other = ready(self.screen, name)
  other.id = id
  return other
end

function Puppet:print(bytes)
  self.server:run({ "sh", "-c", 'cat >"$0.out"', self.name }, { stdin = bytes })
end

---Waits until the program has read something that ends in `last`, and returns what is new before that.
function Puppet:inputUntil(last)
  local text = self.screen:waitUntil(function()
    local text = self.server:read(self.name .. ".in"):sub(self.seen + 1)
    return text:sub(-#last) == last and text
  end, ("the program to read %q"):format(last))
  self.seen = self.seen + #text
  return text:sub(1, -#last - 1)
end

function Puppet:expectInput(bytes)
  require("luassert").equal("", self:inputUntil(bytes))
end

---Prints, and returns all that the program has read by the time that this has been parsed.
function Puppet:ask(bytes)
  self:print(bytes .. "\27[5n")
  return self:inputUntil("\27[0n")
end

function Puppet:expect(rows)
  self.screen:expect(rows)
  local captured = {}
  for line in (self.server:ok("capture", "-t", self.id) .. "\n"):gmatch("(.-)\n") do
    captured[#captured + 1] = line
  end
  for y, row in pairs(rows) do
    require("luassert").equal(row, captured[y])
  end
end

function Puppet:__close()
  self.screen:close()
end

return Puppet
