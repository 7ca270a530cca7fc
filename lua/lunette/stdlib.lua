-- Makes Lua's own library fit a server: nothing in it blocks, ends the process, or keeps a task from waiting.
local core = require "lunette.core.mux"
local task = require "lunette.task"
local uv = require "luv"

local stdlib = {}

local resume, yield, isyieldable = coroutine.resume, coroutine.yield, coroutine.isyieldable
local plainXpcall, getenv = xpcall, os.getenv

---Runs a script in its caller's directory, so that its relative paths mean what they seem to.
---@param cwd string
local function limitIn(cwd, ...)
  local before = uv.cwd()
  uv.chdir(cwd)
  local results = table.pack(core.withAllowance(...))
  uv.chdir(before or "/")
  return table.unpack(results, 1, results.n)
end

local function limit(...)
  local cwd = task.context().enter
  if cwd then return limitIn(cwd, ...) end
  return core.withAllowance(...)
end

---Passes a wait inside a user's own coroutine up to the task.
---@param thread thread
---@param ok boolean
local function relay(thread, ok, ...)
  if not ok or ... ~= task.WAIT then return ok, ... end
  do
    local cancelled <close> = task.finally(function()
      coroutine.close(thread)
    end)
    yield(task.WAIT)
    cancelled[1] = false
  end
  return relay(thread, resume(thread))
end

---@param thread thread
---@param ok boolean
local function unwrap(thread, ok, ...)
  if ok then return ... end
  if coroutine.status(thread) == "dead" then coroutine.close(thread) end
  error(..., 0)
end

---@param status? boolean|integer
local function exit(status)
  local current = task.current()
  if not current or not isyieldable() then error("os.exit cannot end the server; use lunette.quit", 2) end
  task.exit(status == false and 1 or math.tointeger(status) or 0)
end

---A stream of the running task: its caller's, or else the log.
---@param isError boolean
---@return table
local function stream(isError)
  local file = {}
  function file.write(self, ...)
    local text, caller = table.concat { ... }, task.context().caller
    if caller and not caller.finished then
      caller:write(text, isError)
    else
      require("lunette.log").write(text)
    end
    return self
  end
  function file.flush(self)
    return self
  end
  file.setvbuf, file.close = file.flush, file.flush
  return file
end

---@return table
local function standardInput()
  local caller = task.context().caller
  return caller and caller:stdin() or require("lunette.stream").reader(function() end)
end

---Makes `io.input` or `io.output`, whose choice holds for one script or handler and not for the whole server.
---@param name "input"|"output"
---@param mode string
---@param standard table
---@return fun(file?: string|table): table
local function chooser(name, mode, standard)
  return function(file)
    local context = task.context()
    if type(file) == "string" then
      file = assert(io.open(file, mode)) --[[@as table]]
    end
    context[name] = file or context[name]
    return context[name] or standard
  end
end

local function replaceStreams()
  local plainLines, plainOpen, stdout = io.lines, io.open, stream(false)
  local library = io --[[@as table]]
  library.stdout, library.stderr = stdout, stream(true)
  library.stdin = setmetatable({}, {
    __index = function(_, method)
      return function(_, ...)
        local file = standardInput()
        return file[method](file, ...)
      end
    end,
  })
  library.input, library.output = chooser("input", "r", library.stdin), chooser("output", "w", stdout)
  local streams =
    { ["/dev/stdin"] = library.stdin, ["/dev/stdout"] = stdout, ["/dev/stderr"] = library.stderr }
  function library.open(path, mode)
    if streams[path] then return streams[path] end
    if type(path) == "string" and (uv.fs_stat(path) or {}).type == "fifo" then
      return nil, path .. ": a FIFO would block the server; use io.popen"
    end
    return plainOpen(path, mode)
  end
  function library.write(...)
    return library.output():write(...)
  end
  function library.flush()
    return library.output():flush()
  end
  function library.close(file)
    return (file or library.output()):close()
  end
  function library.read(...)
    return library.input():read(...)
  end
  function library.lines(path, ...)
    if not path then return library.input():lines(...) end
    if (uv.fs_stat(path) or {}).type == "file" and not streams[path] then return plainLines(path, ...) end
    return assert(library.open(path)):lines(...)
  end
  function library.popen(...)
    return require("lunette.stream").popen(...)
  end
  rawset(_G, "print", function(...)
    local words = table.pack(...)
    for i = 1, words.n do
      local class = type(words[i]) == "table" and (debug.getmetatable(words[i]) or {})
      local encoded, json = false, nil
      if class and not (class.__name or class.__tostring) then
        encoded, json = pcall(require("lunette.json").encode, words[i]) -- fails if it holds itself
      end
      words[i] = encoded and json or tostring(words[i])
    end
    stdout:write(table.concat(words, "\t"), "\n")
  end)
end

function stdlib.install()
  task.limit = limit
  -- Lua runs a message handler without hooks, so one must not start once the time is up.
  rawset(_G, "xpcall", function(fn, handler, ...)
    return plainXpcall(fn, function(message)
      if core.outOfTime() then return message end
      return handler(message)
    end, ...)
  end)
  rawset(coroutine, "resume", function(thread, ...)
    return relay(thread, resume(thread, ...))
  end)
  rawset(coroutine, "wrap", function(fn)
    local thread = coroutine.create(fn)
    return function(...)
      return unwrap(thread, relay(thread, resume(thread, ...)))
    end
  end)
  rawset(os, "exit", exit)
  rawset(os, "execute", function(command)
    if command == nil then return true end
    return require("lunette.stream").execute(command)
  end)
  rawset(os, "getenv", function(name)
    local env = task.context().env
    if env then return env[name] end
    return getenv(name)
  end)
  replaceStreams()
end

return stdlib
