-- A command on a pseudo-terminal that Lua reads and types into.
local Run = require "lunette.natives.run"
local check = require "lunette.natives.check"
local core = require "lunette.core"

---@class lunette.PtyOptions
---@field command string run by `sh -lc`
---@field cwd? string
---@field env? table<string, string> laid over the host's environment
---@field cols? integer 20 to 400; 120 by default
---@field rows? integer 5 to 200; 40 by default
---@field timeoutMs? number counted from the call
---@field signal? lunette.AbortSignal

local checkOptions = check.options("command", "cwd", "env", "cols", "rows", "timeoutMs", "signal")

---@class lunette.PtySession
---@field package current? lunette.Run
---@field package early table[] the calls made before the child was spawned
---@field package earlyBytes integer
local PtySession = { __name = "PtySession" }
PtySession.__index = PtySession

---@return lunette.PtySession
function PtySession.new()
  return setmetatable({ early = {}, earlyBytes = 0 }, PtySession)
end

---@param cols number
---@param rows number
---@return integer cols
---@return integer rows
local function clamp(cols, rows)
  return math.floor(math.min(math.max(cols, 20), 400)), math.floor(math.min(math.max(rows, 5), 200))
end

---@param options table
---@param listener function
local function launch(options, listener)
  local cwd, hostCwd = options.cwd, options.hostCwd
  if hostCwd and cwd and cwd:find("^[^/\\]") and not cwd:find("^%a:[/\\]") then
    cwd = hostCwd .. "/" .. cwd
  end
  options.cwd = cwd or hostCwd
  return core.PtySession(options, listener)
end

---Runs a command on a new terminal. The session can be started again when the task has settled.
---@param options lunette.PtyOptions
---@param onChunk? fun(text: string)
---@return lunette.Task
function PtySession:start(options, onChunk)
  check.self(self, PtySession, "pty:start(options)")
  if self.current then error("PTY session already running", 0) end
  options = checkOptions(options)
  check.onChunk(onChunk)
  for name in pairs(options.env or {}) do
    if not name:find("^[^=]+$") then error(("env has %q, which cannot be a name"):format(name), 0) end
  end
  options.cols, options.rows = clamp(options.cols or 120, options.rows or 40)
  local run, task =
    Run.new { options = options, onChunk = onChunk, label = "PTY execution task failed: ", launch = launch }
  if run.settled then return task end

  function run.onLaunched()
    for _, call in ipairs(self.early) do
      run.handle[call[1]](run.handle, call[2], call[3])
    end
    self.early, self.earlyBytes = {}, 0
  end
  function run.onSettled()
    self.current, self.early, self.earlyBytes = nil, {}, 0
  end
  self.current = run
  run:schedule()
  return task
end

---@param self lunette.PtySession
---@param call string
---@return lunette.Run
local function running(self, call)
  check.self(self, PtySession, call)
  if not self.current then error("PTY session is not running", 0) end
  if self.current.closed then error("PTY session is no longer available", 0) end
  return self.current
end

---Sends bytes to the program. What it has not yet taken is queued.
---@param data string
function PtySession:write(data)
  local handle = running(self, "pty:write(data)").handle
  check.bytes(data, "data")
  if handle then
    if handle:write(data) then return end
  elseif self.earlyBytes + #data <= core.PTY_QUEUE_MAX then
    self.earlyBytes = self.earlyBytes + #data
    return table.insert(self.early, { "write", data })
  end
  error(("PTY input queue is full: it holds at most %d MiB"):format(core.PTY_QUEUE_MAX / 2 ^ 20), 0)
end

---@param cols integer clamped to 20..400
---@param rows integer clamped to 5..200
function PtySession:resize(cols, rows)
  local handle = running(self, "pty:resize(cols, rows)").handle
  cols, rows = clamp(check.number(cols, "cols"), check.number(rows, "rows"))
  if handle then return handle:resize(cols, rows) end
  table.insert(self.early, { "resize", cols, rows })
end

---Sends SIGKILL to the program's tree, its group and the foreground group. The result is `cancelled`.
function PtySession:kill()
  running(self, "pty:kill()"):kill("cancelled")
end

return PtySession
