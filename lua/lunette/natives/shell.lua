-- Commands in a real bash: one at a time in a session that lasts, or each in a session of its own.
local Run = require "lunette.natives.run"
local check = require "lunette.natives.check"
local core = require "lunette.core"

---@class lunette.SessionOptions
---@field sessionEnv? table<string, string> exported whenever a session is created
---@field snapshotPath? string a file that is sourced once for each session

---@class lunette.RunOptions
---@field command string bash source
---@field cwd? string entered before the command, and kept afterwards
---@field env? table<string, string> exported for this run only
---@field timeoutMs? number counted from the call
---@field signal? lunette.AbortSignal

---@class lunette.ExecuteOptions: lunette.RunOptions, lunette.SessionOptions

local LABEL = "Shell execution task failed: "
local checkSession = check.options("sessionEnv", "snapshotPath")
local checkRun = check.options("command", "cwd", "env", "timeoutMs", "signal")
local checkExecute =
  check.options("command", "cwd", "env", "timeoutMs", "signal", "sessionEnv", "snapshotPath")

local shell = {}

---Runs one command in a session of its own.
---@param options lunette.ExecuteOptions
---@param onChunk? fun(text: string)
---@return lunette.Task
function shell.executeShell(options, onChunk)
  options = checkExecute(options)
  check.onChunk(onChunk)
  local run, task =
    Run.new { options = options, onChunk = onChunk, label = LABEL, launch = core.executeShell }
  if not run.settled then run:schedule() end
  return task
end

---Runs one command, waits for it, and adds all its text to the result as `output`.
---@param options string|lunette.ExecuteOptions
---@param onChunk? fun(text: string)
---@return lunette.Result
function shell.run(options, onChunk)
  check.onChunk(onChunk)
  if type(options) == "string" then options = { command = options } end
  local chunks = {}
  local result = shell
    .executeShell(options, function(text)
      chunks[#chunks + 1] = text
      if onChunk then onChunk(text) end
    end)
    :wait()
  result.output = table.concat(chunks)
  return result
end

---A bash that keeps its directory, variables and functions from one command to the next.
---@class lunette.Shell
---@field package session lunette.SessionOptions
---@field package launch function
---@field package queue lunette.Run[] from `first` to `last`
---@field package first integer
---@field package last integer
---@field package current? lunette.Run
---@field package advancing? boolean
local Shell = { __name = "Shell" }
Shell.__index = Shell
shell.Shell = Shell

---Starts no process yet.
---@param options? lunette.SessionOptions
---@return lunette.Shell
function Shell.new(options)
  local session, handle = checkSession(options == nil and {} or options), core.Shell()
  local function launch(...)
    return handle:run(...)
  end
  return setmetatable({ session = session, launch = launch, queue = {}, first = 1, last = 0 }, Shell)
end

---@param self lunette.Shell
local function advance(self)
  if self.advancing then return end
  self.advancing = true
  while (not self.current or self.current.settled) and self.first <= self.last do
    self.current = self.queue[self.first]
    self.queue[self.first], self.first = nil, self.first + 1
    if not self.current.settled then self.current:schedule() end
  end
  self.advancing = false
end

---Runs a command in the session, after those that were asked for before it.
---@param options lunette.RunOptions
---@param onChunk? fun(text: string)
---@return lunette.Task
function Shell:run(options, onChunk)
  check.self(self, Shell, "shell:run(options)")
  local checked = checkRun(options)
  check.onChunk(onChunk)
  checked.sessionEnv, checked.snapshotPath = self.session.sessionEnv, self.session.snapshotPath
  local run, task = Run.new { options = checked, onChunk = onChunk, label = LABEL, launch = self.launch }
  run.shell = self
  function run.onSettled()
    advance(self)
  end
  self.last = self.last + 1
  self.queue[self.last] = run
  advance(self)
  return task
end

---Cancels the running command, and none that is queued.
function Shell:abort()
  check.self(self, Shell, "shell:abort()")
  if self.current then self.current.cancel() end
end

return shell
