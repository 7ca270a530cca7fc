-- A multiplexer's client on a pty that the benchmark drains. While the clock runs, its output is only
-- stored and searched; it is emulated afterwards, when a row wants to see the screen.
local Terminal = require("tests.support.terminal")
local pty = require("tests.support.pty")
local uv = require("luv")

local TIMEOUT_MS = tonumber(os.getenv("LUNETTE_SPEC_TIMEOUT")) or 60000
local CURSOR_QUERY = "\27[6n"

local Client = {}
Client.__index = Client

function Client.now()
  return uv.hrtime() / 1e6
end
local now = Client.now

function Client.start(server, argv, rows, cols)
  local env = server:environment({ TERM = "xterm-256color", COLORTERM = "truecolor" })
  local self = setmetatable({ rows = rows, cols = cols, output = {}, received = 0, tail = "" }, Client)
  -- A client asks its questions as it starts. Until `settle`, a whole terminal answers them.
  self.answerer = Terminal.new(rows, cols, {})
  self.startedAt = now()
  self.fd, self.pid = pty.spawn(argv, env, server.home, rows, cols)
  server.children[self] = true
  return self
end

---Returns what came within the timeout, after the last few bytes of what came before; or nothing.
function Client:read(timeoutMs)
  local limit
  if self.bytesPerMs then
    uv.sleep(2)
    limit = math.floor(math.min(now() - self.lastRead, 10) * self.bytesPerMs)
    self.lastRead = now()
  end
  local bytes = pty.read(self.fd, timeoutMs, limit)
  if not bytes then error("the client has ended:\n" .. self:screen():picture(), 0) end
  if bytes == "" then return end
  self.output[#self.output + 1] = bytes
  self.received = self.received + #bytes

  local window = self.tail .. bytes
  self.tail = window:sub(-4)
  if self.answerer then
    pty.write(self.fd, self.answerer:write(bytes))
  elseif self.tail == CURSOR_QUERY then
    pty.write(self.fd, "\27[1;1R")
  end
  return window
end

function Client:throttle(bitsPerSecond)
  self.bytesPerMs, self.lastRead = bitsPerSecond and bitsPerSecond / 8000, now()
end

function Client:send(bytes)
  local at = 1
  while true do
    at = at + pty.write(self.fd, bytes:sub(at, at + 4095))
    if at > #bytes then return end
    self:read(0)
  end
end

---Returns the time at which these bytes came, at most five of them.
function Client:waitFor(bytes)
  local deadline = now() + TIMEOUT_MS
  repeat
    local window = self:read(100)
    if window and window:find(bytes, 1, true) then return now() end
  until now() > deadline
  error(("timed out waiting for %q:\n%s"):format(bytes, self:screen():picture()), 0)
end

---Reads for that long.
function Client:drain(ms)
  local deadline = now() + ms
  while now() < deadline do
    self:read(math.ceil(deadline - now()))
  end
end

---Reads until nothing has come for `quietMs`, and returns when the last byte did.
function Client:settle(quietMs)
  local last = now()
  while self:read(quietMs or 50) do
    last = now()
  end
  self.answerer = nil
  return last
end

---Sends keys, and returns the time until those bytes come back.
function Client:time(keys, bytes)
  local start = now()
  self:send(keys)
  return self:waitFor(bytes) - start
end

function Client:resize(rows, cols)
  self.rows, self.cols = rows, cols
  pty.resize(self.fd, rows, cols)
end

---Returns a terminal that has been sent `bytes`. libvterm is slow, so `skim` leaves out the middle of a long text.
function Client.replay(bytes, rows, cols, skim)
  local terminal = Terminal.new(rows, cols, { silent = true })
  local resume = skim and #bytes > 700000 and bytes:find("[\r\27]", -600000)
  if resume then bytes = bytes:sub(1, bytes:find("[\r\27]", 20000) - 1) .. bytes:sub(resume) end
  terminal:write(bytes)
  return terminal
end

function Client:screen(skim)
  return Client.replay(table.concat(self.output), self.rows, self.cols, skim ~= false)
end

function Client:expectText(text)
  self:settle()
  local screen = self:screen()
  if not table.concat(screen:lines(), "\n"):find(text, 1, true) then
    error(("the screen does not show %q:\n%s"):format(text, screen:picture()), 0)
  end
end

function Client:close()
  if not self.fd then return end
  uv.fs_close(self.fd)
  uv.kill(self.pid, "sigkill")
  while not pty.reap(self.pid) do
    uv.sleep(1)
  end
  self.fd = nil
end

return Client
