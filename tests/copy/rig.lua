-- A terminal on one pane, whose text the spec writes and whose program saves its input.
local Screen = require("tests.support.screen")

local rig = {}

---Options are those of Screen.start.
function rig.start(text, options)
  options = options or {}
  options.rows, options.cols = options.rows or 7, options.cols or 40
  local run = "stty raw -echo; : >input; exec cat >>input"
  options.args = { "new", "-s", "main", "--", "sh", "-c", run }
  local screen = Screen.start(options)
  screen.server:expectFile("input")
  screen:waitUntil(function()
    return not screen:termios().icanon and screen.terminal.modes[2004]
  end, "the client to take the terminal")
  if text then rig.feed(screen, text) end
  return screen
end

function rig.feed(screen, text, target)
  screen.server:write("feed", text)
  screen.server:eval(("require('lunette').pane(%q):feed(io.open('feed'):read('a'))"):format(target or "main"))
end

---"line 1" to "line N", and the cursor below them.
function rig.numbered(count, first)
  local lines = {}
  for i = 1, count do
    lines[i] = "line " .. (first or 1) + i - 1 .. "\n"
  end
  return table.concat(lines)
end

function rig.lua(screen, code)
  return screen.server:value(("(function(lunette) %s end)(require 'lunette')"):format(code))
end

function rig.expectCopied(screen, text)
  local what = setmetatable({}, {
    __tostring = function()
      return ("%q on the clipboard, which holds %q"):format(text, screen.terminal.clipboard)
    end,
  })
  screen:waitUntil(function()
    return screen.terminal.clipboard == text
  end, what)
end

function rig.expectMode(screen, mode)
  screen:waitUntil(function()
    return rig.lua(screen, "return lunette.clients()[1].mode") == mode
  end, "the mode " .. mode)
end

---Waits until the program has read exactly this.
function rig.expectInput(screen, text)
  assert(screen.server:expectFile("input", text) == text, screen.server:read("input"))
end

return rig
