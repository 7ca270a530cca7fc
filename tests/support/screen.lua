-- The real binary on a private pty, with libvterm as its terminal.
--
--   local screen <close> = Screen.start({ rows = 3, cols = 20 })
--   screen:expectText("$")
--   screen:type("echo hi\r")
--   screen:expect({ "$ echo hi", "hi" })
--
-- Screen.start returns at once. Keys typed before the client has taken the terminal are echoed by the
-- pty, so expect something first. Its options:
--   rows, cols   default 24 and 80
--   args         the words after `lunette`
--   command      a whole argv to run in place of lunette, such as { "bash" }
--   cwd          default the home
--   term         $TERM; default xterm-256color, which comes with COLORTERM=truecolor
--   terminal     "silent" answers no query. Otherwise it answers as xterm does, and may be a table of
--                { kitty = true, foreground = "#ffffff", background = "#000000" }
--   server       a Server to share. Without it the screen has its own, as screen.server, which takes
--                config, files, shell and env from here and is closed with the screen
--   env          variables to add; false removes one
--
-- Positions count from 1, x before y. Trailing blanks never matter. Waits raise with a picture of the screen.
--   screen:expect(rows)            until each row given is equal; { [1] = "a", [24] = "b" } checks two
--   screen:expectText(plain)       until some row holds it -> x, y
--   screen:expectMatch(pattern)    until a Lua pattern matches the rows joined by \n -> its captures
--   screen:expectGone(plain)       until no row holds it
--   screen:expectCursor(x, y)
--   screen:expectCell(x, y, fields)  until the cell has those fields; false stands for an absent one
--   screen:expectRaw(plain)        until the output holds those bytes
--   screen:waitUntil(fn, what?)    -> fn's results, once the first is true
--   screen:waitExit()              -> status (128 + N after signal N), signal
--
-- These look at the screen as the last wait left it:
--   screen:lines(), :text(), :find(plain) -> x, y, :raw()
--   screen:cell(x, y)   { text, wide, fg, bg, bold, italic, blink, reverse, strike, underline }, with only
--                       what is set. A colour is 0..255 or "#rrggbb"; underline is single, double or curly
--   screen:cursor()     { x, y, visible, style }, the style as DECSCUSR numbers it
--   screen:termios()    { echo, icanon, isig, iexten, icrnl, ixon, opost }
--   screen.terminal     .modes[number] for private modes that are set, .kittyFlags (a stack), .title,
--                       .clipboard, .bells (a count), .strings (the body of each OSC)
--   screen.pid, .server
--
-- Acting:
--   screen:sendKeys(id...), :type(bytes), :paste(text)
--   screen:click(x, y, options?), :drag(x1, y1, x2, y2, options?), :wheel("up"|"down", x, y, options?)
--   screen:mouse("press"|"drag"|"move"|"release", x, y, options?)
--                       options: { button = "left"|"middle"|"right", count, shift, alt, ctrl }
--   screen:resize(rows, cols), :setColors(foreground, background)
--   screen:stopReading(), :resumeReading(), :signal("sigterm"), :hangup()
local Server = require("tests.support.server")
local Terminal = require("tests.support.terminal")
local encodeKey = require("tests.support.keyboard")
local pty = require("tests.support.pty")
local uv = require("luv")
local wait = require("tests.support.wait")

local Screen = {}
Screen.__index = Screen

function Screen.start(options)
  options = options or {}
  local rows, cols = options.rows or 24, options.cols or 80
  local server = options.server or Server.start(options)
  local traits = options.terminal == "silent" and { silent = true } or options.terminal or {}
  local self = setmetatable({
    server = server,
    ownsServer = not options.server,
    terminal = Terminal.new(rows, cols, traits),
    output = {},
    pipe = uv.new_pipe(),
  }, Screen)

  local cwd = options.cwd and server:path(options.cwd) or server.home
  local env = { PWD = cwd, TERM = options.term or "xterm-256color" }
  if not options.term then env.COLORTERM = "truecolor" end
  local argv = options.command or { Server.binary, table.unpack(options.args or {}) }
  self.fd, self.pid = pty.spawn(argv, server:environment(env, options.env), cwd, rows, cols)
  self.pipe:open(self.fd)
  self:resumeReading()
  server.children[self] = true
  return self
end

local function receive(self, bytes)
  self.output[#self.output + 1] = bytes
  local answers = self.terminal:write(bytes)
  if answers ~= "" then self:type(answers) end
end

function Screen:stopReading()
  self.stalled = true
  self.pipe:read_stop()
end

function Screen:resumeReading()
  self.stalled = false
  self.pipe:read_start(function(_, bytes)
    if bytes then receive(self, bytes) end
  end)
end

---Notes the exit status if the program has ended, and takes in its last output.
local function reap(self)
  if self.status then return true end
  local status, signal = pty.reap(self.pid)
  if not status then return false end
  self.status, self.exitSignal = status, signal ~= 0 and signal or nil
  while not self.stalled and not self.pipe:is_closing() do
    local bytes = pty.read(self.fd, 0)
    if not bytes or bytes == "" then break end
    receive(self, bytes)
  end
  return true
end

function Screen:lines()
  return self.terminal:lines()
end

function Screen:text()
  return table.concat(self:lines(), "\n")
end

function Screen:raw()
  self.output = { table.concat(self.output) }
  return self.output[1]
end

function Screen:cell(x, y)
  return self.terminal.emulator:cell(x, y)
end

function Screen:cursor()
  local x, y = self.terminal.emulator:cursor()
  return { x = x, y = y, visible = self.terminal.modes[25] == true, style = self.terminal.cursorStyle }
end

function Screen:termios()
  return pty.termios(self.fd)
end

function Screen:find(text)
  for y = 1, self.terminal.rows do
    local offset = self.terminal.emulator:line(y):find(text, 1, true)
    for x = 1, offset and self.terminal.cols or 0 do
      offset = offset - #self:cell(x, y).text
      if offset <= 0 then return x, y end
    end
  end
end

function Screen:waitUntil(condition, what)
  return wait(condition, function()
    local ending = reap(self) and "\nThe program has ended with status " .. self.status or ""
    return ("%s\nThe screen:\n%s%s"):format(what or "a condition", self.terminal:picture(), ending)
  end)
end

function Screen:expect(rows)
  assert(next(rows), "no rows to expect")
  local wanted = {}
  for y, row in pairs(rows) do
    wanted[#wanted + 1] = ("\n%3d|%s|"):format(y, row)
  end
  table.sort(wanted)
  self:waitUntil(function()
    local lines = self:lines()
    for y, row in pairs(rows) do
      if lines[y] ~= (row:match("^.*[^ ]") or "") then return false end
    end
    return true
  end, "these rows:" .. table.concat(wanted))
end

function Screen:expectText(text)
  return self:waitUntil(function()
    return self:find(text)
  end, ("the text %q"):format(text))
end

function Screen:expectMatch(pattern)
  return self:waitUntil(function()
    return self:text():match(pattern)
  end, ("a match of %q"):format(pattern))
end

function Screen:expectGone(text)
  self:waitUntil(function()
    return not self:find(text)
  end, ("%q to go"):format(text))
end

function Screen:expectCursor(x, y)
  self:waitUntil(function()
    local cursor = self:cursor()
    return cursor.x == x and cursor.y == y
  end, ("the cursor at x=%d, y=%d"):format(x, y))
end

function Screen:expectCell(x, y, fields)
  local show = require("pl.pretty").write
  local what = setmetatable({}, {
    __tostring = function()
      return ("%s at x=%d, y=%d, which is %s"):format(show(fields, ""), x, y, show(self:cell(x, y), ""))
    end,
  })
  self:waitUntil(function()
    local cell = self:cell(x, y)
    for name, value in pairs(fields) do
      if (cell[name] or false) ~= value then return false end
    end
    return true
  end, what)
end

function Screen:expectRaw(bytes)
  self:waitUntil(function()
    return self:raw():find(bytes, 1, true)
  end, ("the bytes %q"):format(bytes))
end

function Screen:waitExit()
  self:waitUntil(function()
    return reap(self)
  end, "the program to end")
  return self.status, self.exitSignal
end

function Screen:type(bytes)
  self.pipe:write(bytes)
end

function Screen:sendKeys(...)
  local flags = self.terminal.kittyFlags
  local state = { applicationCursor = self.terminal.modes[1], kitty = (flags[#flags] or 0) ~= 0 }
  for _, id in ipairs({ ... }) do
    self:type(encodeKey(id, state))
  end
end

function Screen:paste(text)
  self:type(self.terminal.modes[2004] and "\27[200~" .. text .. "\27[201~" or text)
end

local BUTTONS = { left = 0, middle = 1, right = 2 }
local ACTIONS = { press = 0, release = 0, drag = 32, move = 35, up = 64, down = 65 }

function Screen:mouse(action, x, y, options)
  options = options or {}
  local code = ACTIONS[action] | BUTTONS[options.button or "left"]
  code = code | (options.shift and 4 or 0) | (options.alt and 8 or 0) | (options.ctrl and 16 or 0)
  self:type(("\27[<%d;%d;%d%s"):format(code, x, y, action == "release" and "m" or "M"))
end

function Screen:click(x, y, options)
  for _ = 1, options and options.count or 1 do
    self:mouse("press", x, y, options)
    self:mouse("release", x, y, options)
  end
end

function Screen:drag(x1, y1, x2, y2, options)
  self:mouse("press", x1, y1, options)
  self:mouse("drag", x2, y2, options)
  self:mouse("release", x2, y2, options)
end

function Screen:wheel(direction, x, y, options)
  for _ = 1, options and options.count or 1 do
    self:mouse(direction, x, y, options)
  end
end

function Screen:resize(rows, cols)
  self.terminal:resize(rows, cols)
  pty.resize(self.fd, rows, cols)
end

---Changes the terminal's colours, and tells a program that asked to hear of that.
function Screen:setColors(foreground, background)
  self.terminal.foreground, self.terminal.background = foreground, background
  if self.terminal.modes[2031] then self:type(background < foreground and "\27[?997;1n" or "\27[?997;2n") end
end

function Screen:signal(name)
  assert(not reap(self), "the program has ended")
  assert(uv.kill(self.pid, name))
end

---Closes the terminal, as closing its window does.
function Screen:hangup()
  if not self.pipe:is_closing() then self.pipe:close() end
end

function Screen:close()
  self:hangup()
  local ended = pcall(wait, function()
    return reap(self)
  end, nil, 5000)
  if not ended then
    self:signal("sigkill")
    self:waitExit()
  end
  self.server.children[self] = nil
  if self.ownsServer then self.server:close() end
end
Screen.__close = Screen.close

return Screen
