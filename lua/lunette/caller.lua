-- A command line that is being run for a client process: its streams, and its end.
local core = require "lunette.core.mux"
local events = require "lunette.events"
local launch = require "lunette.launch"
local scope = require "lunette.scope"
local task = require "lunette.task"
local uv = require "luv"

-- A script that writes faster than its caller reads waits at the first. One that cannot wait, or whose handlers keep
-- coming, is ended at the second.
local BACKLOG_WAIT, BACKLOG_MAX, WAITING_MAX = 1 << 20, 16 << 20, 256

---@class lunette.Caller
---@field id integer
---@field args string[]
---@field context table of its task
---@field finished? boolean
---@field package backlog integer
---@field package waiting integer tasks that wait for the backlog to go
---@field package excess integer bytes written meanwhile
---@field package task? lunette.Coroutine
---@field package input? table
local Caller = {}
Caller.__index = Caller

local caller = {}

---@type table<integer, lunette.Caller>
local callers = {}

---@param text string
---@param isError? boolean
function Caller:write(text, isError)
  self:send(text, isError)
  if self.backlog <= BACKLOG_WAIT or self.waiting >= WAITING_MAX or not coroutine.isyieldable() then
    return
  end
  self.waiting = self.waiting + 1
  local _ <close> = task.finally(function()
    self.waiting = self.waiting - 1
  end)
  while self.backlog > BACKLOG_WAIT and not self.finished do
    events.await("drained " .. self.id)
  end
end

---As `write`, but it never waits.
---@param text string
---@param isError? boolean
function Caller:send(text, isError)
  self.excess = self.backlog > BACKLOG_WAIT and self.excess + #text or 0
  if self.excess > BACKLOG_MAX then
    return self:abort("lunette: the script was ended, because its output was not read in time\n")
  end
  self.backlog = core.callerWrite(self.id, text, isError)
end

---A message may quote a pane or a file, and goes to a terminal.
---@param message string
---@return string
local function printable(message)
  return (message:gsub("[%z\1-\8\11-\31\127]", "?"):gsub("\194[\128-\159]", "?"))
end

---@param message string
function Caller:warn(message)
  self:send(printable("lunette: " .. message .. "\n"), true)
end

---Fails, and ends the script with all that it has started or registered.
---@param message? string
function Caller:abort(message)
  if self.finished then return end
  self.finished, callers[self.id] = true, nil
  core.callerFinish(self.id, 1, printable(message or ""))
  scope.cancel(self.context.scope)
  task.cancelAll(self.context)
end

---@return string? part of its standard input; nil at the end
function Caller:read()
  if self.finished then return nil end
  core.callerRead(self.id)
  local part = events.await("stdin " .. self.id)
  return part ~= "" and part or nil
end

---@return table file
function Caller:stdin()
  self.input = self.input or require("lunette.stream").reader(function()
    return self:read()
  end)
  return self.input
end

---Ends the command with a message and a status.
---@param status integer
---@param format string
function Caller:fail(status, format, ...)
  self:finish(status, "lunette: " .. format:format(...) .. "\n")
  task.exit(status)
end

---@param status integer
---@param message? string
function Caller:finish(status, message)
  if self.finished then return end
  self.finished, callers[self.id] = true, nil
  core.callerFinish(self.id, status & 255, printable(message or ""))
  events.signal("drained " .. self.id)
  events.signal("stdin " .. self.id, "")
end

---The shell's own name for the directory keeps its symlinks.
---@param cwd string
---@param logical? string
---@return string?
local function directory(cwd, logical)
  if logical and logical ~= cwd and logical:find("^/") and uv.fs_realpath(logical) == cwd then
    return logical
  end
  return cwd ~= "" and cwd or nil
end

---@param id integer
---@param args string
---@param envBlock string
---@param cwd string
---@param size string
function caller.arrive(id, args, envBlock, cwd, size)
  local self = setmetatable({ id = id, args = {}, backlog = 0, waiting = 0, excess = 0 }, Caller)
  for word in args:gmatch("(%Z*)%z") do
    self.args[#self.args + 1] = word
  end
  local env, cols, rows = launch.parseEnv(envBlock), size:match("(%d+) (%d+)")
  self.context = {
    caller = self,
    scope = scope.new(true),
    running = {},
    spawned = {},
    env = env,
    envBlock = envBlock,
    cwd = directory(cwd, env.PWD),
    terminal = cols ~= "0" and { cols = tonumber(cols), rows = tonumber(rows) } or nil,
  }
  callers[id], self.context.scope.script = self, self.context
  local function onDone(ok, problem, traceback)
    if ok or self.finished then
      scope.bequeath(self.context.scope)
      return self:finish(self.task and self.task.exitStatus or 0)
    end
    local text = events.describe(problem)
    if self.context.enter then
      require("lunette.log").write(traceback == "" and text or text .. "\n" .. traceback)
      local frames = traceback:gsub("\n\t[%[(][^\n]*", ""):gsub("\n\tlunette/[^\n]*", "")
      text = frames:find("\n") and text .. "\n" .. frames or text
    end
    self:abort("lunette: " .. text .. "\n")
  end
  task.start({ context = self.context, onDone = onDone }, function()
    self.task = task.current()
    require("lunette.cli").main(self)
  end)
end

---The caller was interrupted.
---@param id integer
function caller.leave(id)
  if callers[id] then callers[id]:abort() end
end

---@param id integer
function caller.drained(id)
  if not callers[id] then return end
  callers[id].backlog = core.callerWrite(id, "")
  events.signal("drained " .. id)
end

return caller
