-- Coroutines that may wait. Every handler, script and config file runs as one.
local uv = require "luv"

local task = {}

---@class lunette.Coroutine
---@field package thread thread
---@field package wake? function the resume function of the wait in progress
---@field package undo? function cancels that wait
---@field package onDone? fun(ok: boolean, ...)
---@field package traceback? string
---@field done? boolean
---@field cancelled? boolean
---@field exitStatus? integer
---@field context table inherited by the tasks it spawns; `cwd` is where its commands start

local create, resume, yield, running = coroutine.create, coroutine.resume, coroutine.yield, coroutine.running
local xpcall = xpcall

---Yielded by a wait, to tell it from the yields of a user's own coroutine.
task.WAIT = {}

---@type lunette.Coroutine?
local current
local rootContext = {}

-- The C stack is finite. Inside this many tasks, one that is woken waits for a new turn, and starting one is an error.
local WAKING_MAX, STARTING_MAX = 12, 24
local nesting = 0

---Calls `fn`, which resumes or closes the current task's thread. The server puts its time limit here.
---@param fn function
---@return any ...
function task.limit(fn, ...)
  return fn(...)
end

---Gets the error of a task that has no `onDone`.
---@param message any
---@param traceback string
---@param _context? table of that task
function task.onError(message, traceback, _context)
  io.stderr:write(tostring(message), "\n", traceback, "\n")
end

---@param self lunette.Coroutine
---@param ok boolean
local function finish(self, ok, ...)
  self.done = true
  if self.context.spawned then self.context.spawned[self] = nil end
  if self.onDone then
    self.onDone(ok, ...)
  elseif not ok and not self.cancelled then
    local message, traceback = ...
    task.onError(message, traceback, self.context)
  end
end

---A traceback without the frames of ours that led to a user's code.
---@param whole string
---@return string
local function trim(whole)
  local last
  for line, after in whole:gmatch("\n\t([^\n]*)()") do
    last = not (line:find("^lunette/") or line:find("^%[C%]") or line:find("^%(")) and after - 1 or last
  end
  return whole:sub(1, last or -1)
end

---What a C function refuses, such as a field of a style, is the mistake of the user's line that led there.
---@param message any
---@return any message
local function noteTraceback(message)
  local traceback = debug.traceback("", 2):sub(2)
  assert(current).traceback = traceback
  local cause = type(message) == "string" and message:match("^lunette/%S+:%d+: (.*)")
  if not cause or debug.getinfo(2, "S").what ~= "C" then return message end
  for place in traceback:gmatch("\n\t([^\n]-:%d+): in ") do
    if not place:find("^lunette/") then return place .. ": " .. cause end
  end
  return message
end

---After an error here, unlike one that ends a thread, to-be-closed variables may wait and can be stopped.
---@param fn function
local function body(fn, ...)
  return xpcall(fn, noteTraceback, ...)
end

---@param self lunette.Coroutine
---@param ok boolean
local function conclude(self, ok, ...)
  if ok then return finish(self, true, ...) end
  finish(self, false, ..., trim(self.traceback or ""))
end

---@param self lunette.Coroutine
---@param message any
local function abandon(self, message)
  local traceback, outer = self.cancelled and "" or trim(debug.traceback(self.thread)), current
  local undo = self.undo
  self.wake, self.undo = nil, nil
  if undo then undo() end
  current = self
  task.limit(coroutine.close, self.thread)
  current = outer
  if self.exitStatus then return finish(self, true) end
  finish(self, false, message, traceback)
end

---@param self lunette.Coroutine
---@param outer? lunette.Coroutine
---@param depth integer
---@param ok boolean
local function settle(self, outer, depth, ok, ...)
  current, nesting = outer, depth
  if not ok then
    abandon(self, ...)
  elseif coroutine.status(self.thread) == "dead" then
    conclude(self, ...)
  elseif self.cancelled then
    abandon(self, "cancelled")
  elseif ... ~= task.WAIT then
    abandon(self, "attempt to yield from outside a coroutine")
  end
end

---@param self lunette.Coroutine
local function step(self, ...)
  local outer, depth = current, nesting
  current, nesting = self, depth + 1
  settle(self, outer, depth, task.limit(resume, self.thread, ...))
end

---Runs `fn` at once, until it first waits.
---@param options { context?: table, onDone?: fun(ok: boolean, ...) } on failure `onDone` gets the error and a traceback
---@param fn function
---@return lunette.Coroutine
function task.start(options, fn, ...)
  if nesting >= STARTING_MAX then error("tasks keep starting each other without waiting", 0) end
  local self = { thread = create(body), context = options.context or task.context(), onDone = options.onDone }
  if self.context.spawned then self.context.spawned[self] = true end
  step(self, fn, ...)
  return self
end

---Ends a task at its wait, closing its to-be-closed variables. One that is running ends at its next wait.
---@param self lunette.Coroutine
function task.cancel(self)
  if self.done or self.cancelled then return end
  self.cancelled = true
  if coroutine.status(self.thread) == "suspended" then abandon(self, "cancelled") end
end

---Ends the tasks of a context that lists them in `spawned`, and calls each function in its `running`.
---@param context table
function task.cancelAll(context)
  local tasks, cancels = {}, {}
  for member in pairs(context.spawned) do
    tasks[#tasks + 1] = member
  end
  for _, member in ipairs(tasks) do
    task.cancel(member)
  end
  for cancel in pairs(context.running) do
    cancels[#cancels + 1] = cancel
  end
  for _, cancel in ipairs(cancels) do
    cancel()
  end
end

---@param self lunette.Coroutine
---@return boolean running it is the current task, or that was started or woken by it
function task.isRunning(self)
  return not self.done and coroutine.status(self.thread) ~= "suspended"
end

---Ends the running task here, past any `pcall`, as a success with this status.
---@param status integer
function task.exit(status)
  local self = assert(current)
  self.exitStatus, self.cancelled = status, true
  yield(task.WAIT)
end

---@return lunette.Coroutine?
function task.current()
  return current
end

---@return table
function task.context()
  return current and current.context or rootContext
end

---Waits until `begin` calls the function that it is given, and returns what that was called with. Only the
---first call counts. `begin` may return a function that undoes it if the task is cancelled.
---Outside a task this drives the event loop.
---@param begin fun(wake: fun(...)): function?
---@return any ...
function task.await(begin)
  local self, results = current, nil
  if self and not coroutine.isyieldable(running()) then
    error("cannot wait here: inside a callback of a C function, such as gsub or sort", 3)
  end
  local function wake(...)
    if results then return end
    results = table.pack(...)
    if not self or self.wake ~= wake then return end
    self.wake, self.undo = nil, nil
    if nesting < WAKING_MAX then return step(self) end
    self.undo = task.after(0, function()
      self.undo = nil
      step(self)
    end)
  end
  local undo = begin(wake)
  if self and not results then
    self.wake, self.undo = wake, undo
    repeat
      yield(task.WAIT)
    until results
  elseif not results and uv.loop_mode() then
    error("cannot wait inside a callback of the event loop; start a task with spawn", 3)
  end
  while not results do
    if not uv.run("once") and not results then error("waiting for something that cannot happen", 3) end
  end
  return table.unpack(results, 1, results.n)
end

---Calls `fn` once after `ms`, and never before the loop has turned.
---@param ms number
---@param fn function
---@return function cancel
function task.after(ms, fn)
  local handle = assert(ms > 0 and uv.new_timer() or uv.new_idle()) --[[@as table]]
  local function cancel()
    if not handle:is_closing() then handle:close() end
  end
  local function fire()
    cancel()
    fn()
  end
  -- libuv goes on running timers for as long as one is due by its own clock. With a timer of 0, or if that clock were
  -- moved on here, tasks that work and sleep in turn would keep it from ever reading a pane.
  if ms > 0 then
    handle:start(math.ceil(math.min(ms, 2 ^ 52)) + math.max(0, uv.hrtime() // 1000000 - uv.now()), 0, fire)
  else
    handle:start(fire)
  end
  return cancel
end

local Finally = {
  __close = function(self)
    for i = 1, self.n do
      if self[i] then self[i]() end
    end
  end,
}

---A to-be-closed value that calls each function given, however its block ends.
---@param ... function|false|nil
---@return table
function task.finally(...)
  return setmetatable(table.pack(...), Finally)
end

---@param ms number
function task.sleep(ms)
  task.await(function(wake)
    return task.after(ms, wake)
  end)
end

return task
