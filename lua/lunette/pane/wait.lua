-- The methods that wait for a pane, or follow what it does.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local events = require "lunette.events"
local object = require "lunette.object"
local scope = require "lunette.scope"
local task = require "lunette.task"

---@class lunette.Pane
local Pane = require "lunette.pane"

local lastWatch = 0

---Calls `fn` with each match and its groups, or with nil and why the pattern gave up.
---@param id integer
---@param regex string
---@param once boolean
---@param fn function
---@return function cancel
local function watch(id, regex, once, fn)
  lastWatch = lastWatch + 1
  local number = lastWatch
  local problem = core.paneWatch(id, number, regex, once)
  if problem then check.fail("bad pattern: %s", problem) end
  local untap = events.tap("match " .. number, fn)
  return function()
    untap()
    core.paneUnwatch(id, number)
  end
end

---Waits until the pane's program has ended and all its output is in.
---@param options? { timeoutMs?: number }
---@return lunette.Result result `cancelled` if the pane was closed first
function Pane:wait(options)
  local timeoutMs = check.fields(options, { timeoutMs = "number" }).timeoutMs
  local id = object.id(self, "pane", true)
  local exited, exitCode = core.paneState(id, "exited", "exitCode")
  local how = exited and "exited" or self.closed and "closed"
  if not how then
    how, exitCode = events.await("ended " .. id, timeoutMs)
  end
  return { exitCode = exitCode, cancelled = how == "closed", timedOut = how == nil }
end

---Waits until the pane has left its window, through any number of `respawn`s.
function Pane:waitClosed()
  if not self.closed then events.await("closed " .. object.id(self, "pane")) end
end

---Waits for a line that matches, as a person would read it: across colours, reads and wrapped rows. Text that was printed
---before the call counts, the latest first, unless `fresh` is set.
---@param regex string
---@param options? { timeoutMs?: number, fresh?: boolean }
---@return string? match nil on failure
---@return string|false ... each group; or on failure `"timeout"` or `"exited"`
function Pane:waitFor(regex, options)
  options = check.fields(options, { timeoutMs = "number", fresh = "boolean" })
  check.value(regex, "string", "the pattern")
  local id = object.id(self, "pane", true)
  local outcome, wake
  local function settle(...)
    outcome = outcome or table.pack(...)
    if wake then wake() end
  end
  local over = core.paneState(id, "exited") or self.closed
  local _ <close> = task.finally(
    not over and watch(id, regex, true, settle),
    events.tap("ended " .. id, function()
      settle(nil, "exited")
    end),
    options.timeoutMs and task.after(options.timeoutMs, function()
      settle(nil, "timeout")
    end)
  )
  local old = not options.fresh and self:search(regex, { backward = true, limit = 1 })[1]
  if old then
    return table.unpack(old.groups --[[@as table]])
  end
  if over then return nil, "exited" end
  if not outcome then task.await(function(resume)
    wake = resume
  end) end
  if not outcome[1] and outcome[2] ~= "exited" and outcome[2] ~= "timeout" then
    check.fail("bad pattern: %s", outcome[2])
  end
  return table.unpack(outcome, 1, outcome.n)
end

---Makes a handler that ends with its pane.
---@param id integer
---@param what string
---@param fn function
---@param follow fun(call: function): function starts passing things on, and returns how to stop
---@param owner? lunette.Scope
---@return lunette.Handle
local function handler(id, what, fn, follow, owner)
  local entry =
    { fn = check.value(fn, "function", "the handler"), what = ("the %s handler of %%%d"):format(what, id) }
  local stop = follow(function(...)
    if scope.isActive(entry) then events.call(entry, nil, ...) end
  end)
  local untap = events.tap("closed " .. id, function()
    entry.handle:cancel()
  end)
  entry.handle = scope.register(function()
    stop()
    untap()
  end, owner)
  return entry.handle
end

---Calls `fn` for each match in what is printed from now on. No line is missed, however fast they come.
---@param regex string
---@param fn fun(match: string, ...: string|false)
---@return lunette.Handle
function Pane:onMatch(regex, fn)
  local id = object.id(self, "pane")
  check.value(regex, "string", "the pattern")
  return handler(id, "onMatch", fn, function(call)
    return watch(id, regex, false, function(match, ...)
      if match then return call(match, ...) end
      events.report(("onMatch gave up on the pattern %s: %s"):format(regex, ...))
    end)
  end)
end

---@type table<integer, integer?>
local streams = {}

---Calls `fn` with the raw bytes that the program writes, escape sequences and all.
---@param fn fun(bytes: string)
---@return lunette.Handle
function Pane:onOutput(fn)
  local id = object.id(self, "pane")
  return handler(id, "onOutput", fn, function(call)
    streams[id] = (streams[id] or 0) + 1
    core.paneStream(id, true)
    local untap = events.tap("output " .. id, call)
    return function()
      untap()
      streams[id] = streams[id] > 1 and streams[id] - 1 or nil
      if not streams[id] and not self.closed then core.paneStream(id, false) end
    end
  end)
end

---Calls `fn` with what is typed or written to a pane that has no program. It lasts as long as the pane, across reloads.
---@param fn fun(bytes: string)
---@return lunette.Handle
function Pane:onInput(fn)
  local id = object.id(self, "pane")
  return handler(id, "onInput", fn, function(call)
    return events.tap("input " .. id, call)
  end, scope.current().active and scope.permanent or nil)
end
