-- Files that wait instead of blocking: a caller's standard input, `io.popen` and `os.execute`.
local check = require "lunette.check"
local jobs = require "lunette.jobs"
local launch = require "lunette.launch"
local task = require "lunette.task"
local uv = require "luv"

local DRAIN_MS = 100

local stream = {}

---A file to read, as `io` has them.
---@param more fun(): string? waits for the next part; nil at the end
---@return table
function stream.reader(more)
  local buffer, at, ended, file = "", 1, false, {}

  ---Reads until `enough` says so of the latest part, or to the end.
  ---@param enough fun(part: string, total: integer): any
  local function fill(enough)
    local held = { buffer:sub(at) }
    local total = #held[1]
    while not ended and not enough(held[#held], total) do
      local part = more()
      held[#held + 1], ended, total = part, not part, total + #(part or "")
    end
    buffer, at = table.concat(held), 1
  end

  ---@param part string
  local function hasLine(part)
    return part:find("\n", 1, true)
  end

  ---@param format string|integer
  ---@return string|number?
  local function readOne(format)
    local kind = type(format) == "string" and format:match("^%*?(.)")
    local last
    if kind == "a" then
      fill(function() end)
      last = #buffer
    elseif kind then
      while kind == "n" and not ended and not buffer:find("%S", at) do
        at = #buffer + 1
        fill(hasLine)
      end
      at = kind == "n" and buffer:find("%S", at) or at
      if not buffer:find("\n", at, true) then fill(hasLine) end
      last = buffer:find("\n", at, true) or #buffer
    else
      local wanted = math.max(format --[[@as integer]], 1)
      if #buffer - at + 1 < wanted then fill(function(_, total)
        return total >= wanted
      end) end
      last = math.min(#buffer, at + format - 1)
    end
    if kind == "n" then last = select(2, buffer:find("^%s*%S*", at)) end
    if format == 0 and buffer:byte(at) then return "" end
    local text = buffer:sub(at, last)
    at = last + 1
    if text == "" and kind ~= "a" then return nil end
    if kind == "n" then return tonumber(text) end
    return kind == "l" and text:gsub("\n$", "") or text
  end

  function file.read(_, format, ...)
    local value = readOne(format or "l")
    if not value or not ... then return value end
    return value, file:read(...)
  end

  function file.lines(_, ...)
    local formats = { ... }
    return function()
      return file:read(table.unpack(formats))
    end
  end

  function file.close()
    return true
  end
  return file
end

---Runs a program with a pipe on one of its standard descriptors.
---@param argv string[]
---@param piped 1|2 which of them, counted from 1
---@return table? process
---@return string? message
local function spawn(argv, piped)
  local context = task.context()
  local job, variables = jobs.begin(context.env)
  local process, running = { pipe = assert(uv.new_pipe()) }, context.running or {}
  local function cancel()
    if not process.status then require("lunette.core").killTree(process.pid, uv.constants.SIGKILL) end
  end
  local options = {
    args = table.move(argv, 2, #argv, 1, {}),
    cwd = context.cwd,
    env = launch.listEnv(variables),
    stdio = { [piped] = process.pipe },
    detached = true,
  }
  process.handle, process.pid = uv.spawn(argv[1], options, function(code, signal)
    process.handle:close()
    jobs.finish(job)
    running[cancel] = nil
    process.status =
      { code == 0 and signal == 0 or nil, signal == 0 and "exit" or "signal", signal == 0 and code or signal }
    if process.wake then process.wake() end
  end)
  if not process.handle then
    jobs.finish(job)
    process.pipe:close()
    return nil, process.pid
  end
  running[cancel], process.cancel = true, cancel
  return process
end

---@param process table
---@return boolean? ok
---@return string how
---@return integer code
local function finish(process)
  if not process.status then
    task.await(function(wake)
      process.wake = wake
      return process.cancel
    end)
  end
  return process.status[1], process.status[2], process.status[3]
end

---@param process table
---@return fun(): string? next part of its output
local function parts(process)
  return function()
    return task.await(function(wake)
      local reading = process.pipe:read_start(function(_, part)
        process.pipe:read_stop()
        wake(part)
      end)
      if not reading then wake() end
      return process.cancel
    end)
  end
end

---@param command any
---@param prelude string
---@return string[] argv
local function shellLine(command, prelude)
  command = launch.checkCommand(check.value(command, "string", "command"), "command")
  return { "/bin/sh", "-c", prelude .. command }
end

---Waits until a pipe has taken the text.
---@param pipe any
---@param text string
---@param onCancel? function
---@return string? problem
function stream.send(pipe, text, onCancel)
  return task.await(function(wake)
    local request, failure = pipe:write(text, wake)
    if not request then wake(failure) end
    return onCancel
  end)
end

---@param command string
---@param mode? "r"|"w"
---@return table? file
---@return string? message
function stream.popen(command, mode)
  return stream.open(shellLine(command, ""), check.value(mode, { "r", "w" }, "mode"))
end

---As `popen`, for a program and its arguments.
---@param argv string[]
---@param mode? "r"|"w"
---@return table? file
---@return string? message
function stream.open(argv, mode)
  local process, message = spawn(argv, mode == "w" and 1 or 2)
  if not process then return nil, message end
  local pipe = process.pipe
  local file = stream.reader(parts(process))
  function file.write(self, ...)
    local problem = stream.send(pipe, table.concat { ... }, process.cancel)
    return not problem and self or nil, problem
  end
  function file.flush(self)
    return self
  end
  file.setvbuf = file.flush
  local function release()
    if not pipe:is_closing() then pipe:close() end
  end
  function file.close()
    release()
    return finish(process)
  end
  return (setmetatable(file, { __close = release, __gc = release }))
end

---Its output goes where `print` does.
---@param command string
---@return boolean? ok
---@return string how
---@return integer? code
function stream.execute(command)
  local process, message = spawn(shellLine(command, "exec 2>&1; "), 2)
  if not process then
    return nil, message --[[@as string]]
  end
  local copied, behind, wakeCaller = false, false, nil
  task.start({}, function()
    local _ <close> = task.finally(function()
      process.pipe:close()
    end)
    for part in parts(process) do
      behind = true
      io.stdout:write(part)
      behind = false
    end
    copied = true
    if wakeCaller then wakeCaller() end
  end)
  finish(process)
  while not copied do
    task.await(function(wake)
      wakeCaller = wake
      task.after(DRAIN_MS, wake) -- a background job may hold the pipe for ever
    end)
    if not behind then break end
  end
  return finish(process)
end

return stream
