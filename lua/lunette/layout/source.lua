-- Layout files: finding them, trusting them and running them.
local check = require "lunette.check"
local launch = require "lunette.launch"
local modules = require "lunette.modules"
local paths = require "lunette.paths"
local task = require "lunette.task"
local uv = require "luv"

local BYTES_MAX = 4 << 20

---Where a session's layout came from.
---@class lunette.Origin
---@field file string
---@field args string[]
---@field text string
---@field identity? string by which `up` knows the session again
---@field here string where it was asked for, which its code finds in `$PWD`

local source = {}

source.PROJECT_FILE = ".lunette.lua"

---@return string
function source.folder()
  return paths.configFolder() .. "/layouts"
end

---@return string[]
function source.list()
  local names = {}
  for _, file in ipairs(paths.list(source.folder())) do
    names[#names + 1] = file:match("^([^.%c]%C*)%.lua$")
  end
  return names
end

---@param name? string a layout's name, a file, or a folder; without it, the project's file here or above
---@param cwd? string
---@return string file
function source.find(name, cwd)
  cwd = cwd or launch.callerCwd()
  if not name then
    local folder = cwd
    while not uv.fs_lstat(paths.resolve(source.PROJECT_FILE, folder)) do
      if folder == "/" then check.fail("there is no %s in %s or above", source.PROJECT_FILE, cwd) end
      folder = paths.parent(folder)
    end
    return paths.resolve(source.PROJECT_FILE, folder)
  end
  if name:find("/") or name:find("%.lua$") or name:find("^%.%.?$") then
    local path = paths.resolve(name, cwd)
    if (uv.fs_stat(path) or {}).type == "directory" then path = paths.resolve(source.PROJECT_FILE, path) end
    local folder = paths.parent(path)
    return paths.resolve(
      path:match("[^/]*$"),
      (folder .. "/"):find("/%.%.?/") and uv.fs_realpath(folder) or folder
    )
  end
  local file = ("%s/%s.lua"):format(source.folder(), name)
  if uv.fs_stat(file) or name:find("%.ya?ml$") or name:find("%.json$") then
    return uv.fs_stat(file) and file or paths.resolve(name, cwd)
  end
  local known = {}
  for _, other in ipairs(source.list()) do
    known[other] = true
  end
  return check.fail("%s (there is no %s)", check.describeUnknown("layout", name, known), file) --[[@as string]]
end

---@param file string
---@return string text without a byte-order mark
function source.read(file)
  local stat, problem = uv.fs_stat(file)
  if not stat then check.fail("cannot read %s: %s", file, tostring(problem):match("^%u+: ([^:]*)")) end
  ---@cast stat table
  if stat.type ~= "file" then check.fail("cannot read %s: it is not a file", file) end
  if stat.size > BYTES_MAX then check.fail("cannot read %s: the limit is 4 MiB", file) end
  local text, message = paths.read(file)
  if not text then check.fail("cannot read %s", message) end
  ---@cast text string
  if text:find("\0", 1, true) then
    check.fail("%s is not UTF-8 text; if it is UTF-16, save it as UTF-8", file)
  end
  return (text:gsub("^\u{feff}", ""))
end

---The record of a trusted file is a copy of it, since the same code may mean something else in another folder.
---@param file string
---@param text string
---@return string path
---@return string contents
local function record(file, text)
  local folder = uv.fs_realpath(paths.parent(file)) or paths.parent(file)
  return paths.stateRoot() .. "/trusted/" .. paths.digest(folder), folder .. "\0" .. text
end

---@param file string
---@return boolean
function source.needsTrust(file)
  return file:match("[^/]*$"):lower() == source.PROJECT_FILE
end

---@param file string
---@param text string
---@return string? reason why it may not run
function source.distrust(file, text)
  if not source.needsTrust(file) then return nil end
  local path, contents = record(file, text)
  local trusted = paths.read(path)
  if trusted == contents then return nil end
  return file .. (trusted and " has changed since you trusted it" or " is not trusted")
end

---@param file string
---@param text? string nil takes the trust back
function source.trust(file, text)
  local path, contents = record(file, text or "")
  if not text and not uv.fs_lstat(path) then check.fail("%s was not trusted", file) end
  local ok, problem
  if text then
    ok, problem = paths.replace(path, contents)
  else
    ok, problem = uv.fs_unlink(path)
  end
  if not ok then check.fail("cannot record the trust in %s: %s", file, problem) end
end

---Calls `fn` as a task whose commands and relative paths start in `cwd`, and waits for it.
---@param cwd string
---@param env table<string, string> in place of the running task's
---@param fn function
---@return any
function source.within(cwd, env, fn, ...)
  local context, args = check.merge(task.context(), { cwd = cwd, enter = cwd, env = env }), table.pack(...)
  local ok, result = task.await(function(wake)
    local running = task.start({ context = context, onDone = wake }, fn, table.unpack(args, 1, args.n))
    return function()
      task.cancel(running)
    end
  end)
  if not ok then error(result, 0) end
  return result
end

---@param origin lunette.Origin
---@param envBlock? string by default the caller's
---@return lunette.Layout
function source.evaluate(origin, envBlock)
  local env = check.merge(launch.parseEnv(envBlock or launch.callerEnv()), { PWD = origin.here })
  local globals = setmetatable({ lunette = require "lunette" }, { __index = _G })
  local chunk, problem = modules.load(origin.text, "@" .. origin.file, globals)
  ---Lua shortens a long path in its messages.
  local function fail(message)
    local short, rest = tostring(message):match("^%.%.%.(.-)(:%d+:.*)")
    error(short and origin.file:sub(-#short) == short and origin.file .. rest or message, 0)
  end
  if not chunk then fail(problem) end
  ---@cast chunk function
  local ok, layout = pcall(source.within, paths.parent(origin.file), env, function()
    local value = chunk(table.unpack(origin.args))
    if type(value) == "function" then return value(table.unpack(origin.args)) end
    return value
  end)
  if not ok then fail(layout) end
  if type(layout) ~= "table" then
    check.fail("%s must return a table, or a function that returns one, not %s", origin.file, type(layout))
  end
  return layout
end

---@param file string
---@param args? string[]
---@param here? string
---@return lunette.Origin
function source.open(file, args, here)
  if file:find("%.ya?ml$") or file:find("%.json$") then
    check.fail("%s is not Lua; `lunette import` turns a tmuxp or tmuxinator file into a layout", file)
  end
  local text = source.read(file)
  local reason = source.distrust(file, text)
  if reason then check.fail("%s; read it, then run `lunette trust` in its folder", reason) end
  return { file = file, args = args or {}, text = text, here = here or launch.callerCwd() }
end

return source
