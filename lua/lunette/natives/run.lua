-- One run of a command, from the call until its task settles: waiting, output, timeouts and cancelling.
local check = require "lunette.natives.check"
local task = require "lunette.task"
local uv = require "luv"

local jobs = package.loaded["lunette.jobs"] -- only in a server

---@class lunette.Result
---@field exitCode? integer nil if cancelled or timed out; 128 + n after signal n
---@field cancelled boolean
---@field timedOut boolean
---@field output? string all the text, from `run` only

---@class lunette.Run
---@field options table checked, and with what the core needs from the context
---@field onChunk? fun(text: string)
---@field label string starts the error of an `onChunk` that raised
---@field launch fun(options: table, listener: function): table?, string? gives the core's handle or a failure
---@field shell? table the lasting shell that it runs in
---@field private job? string
---@field onLaunched? function
---@field onSettled? function runs before anyone who waits
---@field handle? table from the launch until the core is done
---@field closed? boolean the core is done
---@field settled? boolean
---@field private context table
---@field private cause? "cancelled"|"timedOut"
---@field private lateCause? "cancelled"|"timedOut" one that came after the command's end
---@field private status? integer
---@field private failure? string
---@field private result? lunette.Result
---@field private busy? boolean an `onChunk` is waiting
---@field private paused? boolean and reading has stopped for it
---@field private tail? string text that came meanwhile
---@field private waiters function[]
---@field private timer? table
---@field cancel fun()
local Run = {}
Run.__index = Run

-- Timers are reused and never closed: luv 1.44 crashes if Lua ends while one of its handles is closing.
local spareTimers = {}
local function ignore() end

---@class lunette.Task
---@field package run lunette.Run
local Task = { __name = "Task" }
Task.__index = Task

---Waits for the end. Returns the result or raises the error, the same on every call.
---@return lunette.Result
function Task:wait()
  check.self(self, Task, "task:wait()")
  return self.run:wait()
end

---@return lunette.Result
function Run:wait()
  if not self.settled then
    task.await(function(wake)
      self.waiters[#self.waiters + 1] = wake
      return self.cancel
    end)
  end
  if self.failure then error(self.failure, 0) end
  return self.result
end

---@private
function Run:settle()
  if self.settled then return end
  self.settled, self.handle = true, nil
  if self.job then jobs.finish(self.job) end
  self.result = {
    exitCode = not self.cause and self.status or nil,
    cancelled = self.cause == "cancelled",
    timedOut = self.cause == "timedOut",
  }
  if self.timer then
    self.timer:start(0, 0, ignore) -- luv keeps the callback of a stopped timer, and with it this run
    self.timer:stop()
    spareTimers[#spareTimers + 1], self.timer = self.timer, nil
  end
  if self.options.signal then self.options.signal.cancels[self.cancel] = nil end
  if type(self.context.running) == "table" then self.context.running[self.cancel] = nil end
  if self.onSettled then self.onSettled() end
  local waiters = self.waiters
  self.waiters, self.options, self.onChunk = {}, {}, nil
  for _, wake in ipairs(waiters) do
    wake()
  end
end

---Ends the command, even if only its output is still to come. The first cause is the one reported.
---@param cause "cancelled"|"timedOut"
function Run:kill(cause)
  if self.settled then return end
  self.cause = self.cause or cause
  if not self.handle then return self:settle() end
  self.handle:cancel()
  self.handle:pause(false)
end

---As `kill`, but a command that has ended keeps its status, unless `onChunk` holds up its task.
---@param cause "cancelled"|"timedOut"
function Run:stop(cause)
  if self.handle and not self.busy and self.handle:hasEnded() then
    self.lateCause = self.lateCause or cause
  else
    self:kill(self.lateCause or cause)
  end
end

---@private
---@param ok boolean
---@param message any
---@param traceback? string
function Run:afterChunk(ok, message, traceback)
  local waited, tail = self.paused, self.tail
  self.busy, self.paused, self.tail = false, false, nil
  if self.settled then
    if not ok then task.onError(message, traceback or "") end
  elseif not ok then
    self.onChunk = nil
    self.failure = self.failure or self.label .. tostring(message)
    self:kill("cancelled")
  elseif tail then
    self:deliver(tail)
  elseif self.closed then
    self:settle()
  elseif waited then
    self.handle:pause(false)
  end
end

---@private
---@param text string
function Run:deliver(text)
  if not self.onChunk then return end
  if self.busy then
    -- Reading stops for a callback that waits, so this is the end of a character or of a cancelled command.
    if not self.cause then self.tail = (self.tail or "") .. text end
    return
  end
  self.busy = true
  task.start({
    context = self.context,
    onDone = function(...)
      self:afterChunk(...)
    end,
  }, self.onChunk, text)
  if not self.busy or self.cause then return end
  self.paused = true
  if self.lateCause then
    self:kill(self.lateCause)
  elseif self.handle then
    self.handle:pause(true)
  end
end

---Starts the command now.
function Run:start()
  local signal = self.options.signal
  if signal and signal.aborted then self:kill("cancelled") end
  if self.settled then return end
  if jobs then
    self.job, self.options.hostEnv = jobs.begin(self.options.hostEnv, self.shell)
    self.options.job = self.shell and self.job
  end
  self.handle, self.failure = self.launch(self.options, function(event, text, status)
    if event == "chunk" then return self:deliver(text) end
    self.closed, self.handle, self.status = true, nil, status
    self.failure = self.failure or text
    if self.cause or not self.busy then self:settle() end
  end)
  if not self.handle then
    self:settle()
  elseif self.onLaunched then
    self.onLaunched()
  end
end

-- Starting a process holds the loop for a moment, so each turn starts one at most.
local waiting, first, last = {}, 1, 0
local pacer

local function startNext()
  while first <= last do
    local run = waiting[first]
    waiting[first], first = nil, first + 1
    if not run.settled then return run:start() end
  end
  pacer:stop()
end

---Starts the command in its turn.
function Run:schedule()
  pacer = pacer or assert(uv.new_idle())
  if pacer:is_active() then
    last = last + 1
    waiting[last] = self
  else
    pacer:start(startNext)
    self:start()
  end
end

-- Longer timeouts than this are no limit, and would not fit a timer.
local FOREVER_MS = 2 ^ 53

---Makes a run that has yet to be started. With a signal that is aborted, it is settled already.
---@param fields { options: table, onChunk?: function, label: string, launch: function }
---@return lunette.Run
---@return lunette.Task
function Run.new(fields)
  local self = setmetatable(fields, Run) --[[@as lunette.Run]]
  local options, context = self.options, task.context()
  self.context, self.waiters = context, {}
  options.hostCwd, options.hostEnv, options.muted = context.cwd, context.env, not self.onChunk
  function self.cancel()
    self:stop("cancelled")
  end
  if type(context.running) == "table" then context.running[self.cancel] = true end
  if options.signal then options.signal.cancels[self.cancel] = true end
  if options.signal and options.signal.aborted then
    self:kill("cancelled")
  elseif options.timeoutMs and options.timeoutMs < FOREVER_MS then
    self.timer = table.remove(spareTimers) or assert(uv.new_timer())
    uv.update_time()
    self.timer:start(math.ceil(options.timeoutMs), 0, function()
      self:stop("timedOut")
    end)
  end
  return self, setmetatable({ run = self }, Task)
end

return Run
