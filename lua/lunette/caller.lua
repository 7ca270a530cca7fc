-- A command line that is being run for a client process: its streams, and its end.
local core = require "lunette.core.mux"
local events = require "lunette.events"
local launch = require "lunette.launch"
local scope = require "lunette.scope"
local task = require "lunette.task"
local uv = require "luv"

-- A script that writes faster than its caller reads waits at the first; one that cannot wait fails at the second.
local BACKLOG_WAIT, BACKLOG_MAX = 1 << 20, 64 << 20

---@class lunette.Caller
---@field id integer
---@field args string[]
---@field context table of its task
---@field finished? boolean
---@field backlog integer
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
  if self.backlog > BACKLOG_WAIT and task.current() and coroutine.isyieldable() then self:drain() end
  if self.backlog > BACKLOG_MAX then error("the caller does not read its output", 0) end
  self.backlog = core.callerWrite(self.id, text, isError)
end

---Waits until the caller has taken all that was written.
function Caller:drain()
  while self.backlog > 0 and not self.finished do
    events.await("drained " .. self.id)
  end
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
  -- A message may quote a pane or a file, and goes to a terminal.
  core.callerFinish(
    self.id,
    status & 255,
    ((message or ""):gsub("[%z\1-\8\11-\31\127]", "?"):gsub("\194[\128-\159]", "?"))
  )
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
  local self = setmetatable({ id = id, args = {}, backlog = 0 }, Caller)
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
  callers[id] = self
  local function onDone(ok, problem, traceback)
    if self.finished then return scope.bequeath(self.context.scope) end
    scope.bequeath(self.context.scope)
    if ok then return self:finish(self.task and self.task.exitStatus or 0) end
    local shown, text = pcall(tostring, problem)
    text = shown and text or "an error that cannot be shown"
    if self.context.enter then
      text = text .. "\n" .. traceback
      require("lunette.log").write(text)
    end
    self:finish(1, "lunette: " .. text .. "\n")
  end
  task.start({ context = self.context, onDone = onDone }, function()
    self.task = task.current()
    require("lunette.cli").main(self)
  end)
end

---The caller was interrupted: ends its script, and all that the script has started or registered.
---@param id integer
function caller.leave(id)
  local self = callers[id]
  if not self then return end
  scope.cancel(self.context.scope)
  self.finished, callers[id] = true, nil
  task.cancel(self.task)
  for spawned in pairs(self.context.spawned) do
    task.cancel(spawned)
  end
  for cancel in pairs(self.context.running) do
    cancel()
  end
end

---@param id integer
function caller.drained(id)
  if not callers[id] then return end
  callers[id].backlog = core.callerWrite(id, "")
  events.signal("drained " .. id)
end

return caller
