-- A private world for the real binary: its own socket, home and XDG folders, and a clean environment.
--
--   local server <close> = Server.start({ config = "require('lunette').opt.scrollback = 10" })
--   server:ok("new", "-d", "-s", "main", "-x", "20", "-y", "6", "--", "cat")
--   server:ok("send", "-t", "main", "hello")
--   server:expectCapture("main", "hello")
--
-- Server.start starts no process: the first command that needs a server does, as it would for a user.
-- Its options:
--   config   the text of init.lua
--   files    { [path under the home] = text }; a text that starts with #! is made executable
--   env      variables to add; false removes one
--   shell    $SHELL, as a name or a path; default sh. Every shell's prompt is "$ ".
--
-- Commands run in the home, and `lunette` is on the PATH. Their words may be followed by a table of
-- { stdin, cwd, env, timeoutMs }, where stdin is a string, or true to keep it open.
--   server:cli(...)     -> { status, stdout, stderr }
--   server:ok(...)      -> stdout without its last line feed; raises unless the status is 0
--   server:json(...)    -> stdout, decoded
--   server:eval(lua)    -> as ok("eval", lua)
--   server:value(lua)   -> what that code returns, by way of JSON: a number stays a number
--   server:spawn(...)   -> a Process (process.lua) that runs in the background
--   server:run(argv, options?) -> a finished Process, for a program other than lunette
--   server:info()       -> { version, serverPid, keeperPid, socket }
--   server:waitUntil(fn, what?)          -> fn's results, once the first is true
--   server:expectCapture(target, plain)  -> the pane's screen, once it holds that text
--   server:expectFile(path, plain?)      -> the file's text, once it exists and holds that text
--   server:path(p), :write(p, text), :read(p), :exists(p)   relative paths start at the home
--   server.home, .socket, .configDir, .configFile, .stateDir, .env
--   Server.binary, Server.isRunning(pid)
--
-- Closing it ends the server and all else that was started here, and removes the files.
local Process = require("tests.support.process")
local files = require("tests.support.files")
local json = require("dkjson")
local uv = require("luv")
local wait = require("tests.support.wait")

local build = assert(os.getenv("LUNETTE_BUILD"))

local Server = { binary = build .. "/lunette" }
Server.__index = Server

local INHERITED = { "ASAN_OPTIONS", "UBSAN_OPTIONS", "LSAN_OPTIONS", "LUNETTE_BUILD", "LUNETTE_LUA" }

-- The system's start-up files set their own prompt and PATH.
local function startupFiles(path)
  local posix = ("PS1='$ '\nPATH='%s'\n"):format(path)
  return {
    [".profile"] = posix,
    [".bashrc"] = posix,
    [".zshenv"] = "skip_global_compinit=1\n",
    [".zshrc"] = posix,
    [".config/fish/config.fish"] = "set fish_greeting\nfunction fish_prompt; echo -n '$ '; end\n",
    -- Without this folder, fish starts to read every man page in the background.
    [".local/share/fish/generated_completions/.keep"] = "",
  }
end

local function merge(...)
  local merged = {}
  for i = 1, select("#", ...) do
    for key, value in pairs(select(i, ...) or {}) do
      merged[key] = value
    end
  end
  return merged
end

function Server.start(options)
  options = options or {}
  local root = files.temporaryFolder()
  local home = root .. "/home"
  local self = setmetatable({
    root = root,
    home = home,
    socket = root .. "/socket",
    configDir = home .. "/.config/lunette",
    configFile = home .. "/.config/lunette/init.lua",
    stateDir = home .. "/.local/state/lunette",
    children = {},
  }, Server)

  local env = {
    HOME = home,
    XDG_CONFIG_HOME = home .. "/.config",
    XDG_STATE_HOME = home .. "/.local/state",
    XDG_DATA_HOME = home .. "/.local/share",
    XDG_CACHE_HOME = home .. "/.cache",
    LUNETTE_SOCKET = self.socket,
    LUNETTE_SPEC = root,
    PATH = build .. ":" .. os.getenv("PATH"),
    SHELL = files.which(options.shell or "sh"),
    PS1 = "$ ",
    LANG = "C.UTF-8",
    USER = uv.os_get_passwd().username,
  }
  for _, name in ipairs(INHERITED) do
    env[name] = os.getenv(name)
  end
  self.env = merge(env, options.env)

  local contents = merge(startupFiles(self.env.PATH), options.files, { [self.configFile] = options.config })
  for path, text in pairs(contents) do
    self:write(path, text)
  end
  return self
end

function Server:path(path)
  return path:find("^/") and path or self.home .. "/" .. path
end

function Server:write(path, text)
  return files.write(self:path(path), text)
end

function Server:read(path)
  return (files.read(self:path(path)))
end

function Server:exists(path)
  return uv.fs_lstat(self:path(path)) ~= nil
end

---Returns the environment with these tables of changes, as NAME=value strings.
function Server:environment(...)
  local list = {}
  for name, value in pairs(merge(self.env, ...)) do
    if value then list[#list + 1] = name .. "=" .. value end
  end
  return list
end

local function start(self, argv, options)
  local cwd = options.cwd and self:path(options.cwd) or self.home
  local env = self:environment({ PWD = cwd }, options.env)
  local process = Process.start(argv, { env = env, cwd = cwd, stdin = options.stdin })
  self.children[process] = true
  return process
end

function Server:run(argv, options)
  options = options or {}
  local process = start(self, argv, options):wait(options.timeoutMs)
  self.children[process] = nil
  return process
end

local function commandLine(...)
  local argv, options = { Server.binary, ... }, {}
  if type(argv[#argv]) == "table" then options = table.remove(argv) end
  for i, word in ipairs(argv) do
    argv[i] = tostring(word)
  end
  return argv, options
end

function Server:spawn(...)
  return start(self, commandLine(...))
end

function Server:cli(...)
  local process = self:run(commandLine(...))
  return { status = process.status, stdout = process.stdout, stderr = process.stderr }
end

function Server:ok(...)
  local process = self:run(commandLine(...))
  if process.status ~= 0 then error("failed: " .. process:describe(), 2) end
  return (process.stdout:gsub("\n$", ""))
end

function Server:json(...)
  local text = self:ok(...)
  local value, _, message = json.decode(text, 1, nil, nil)
  if message then error(("%s: %s"):format(message, text), 2) end
  return value
end

function Server:eval(code)
  return self:ok("eval", code)
end

function Server:value(code)
  if load("return " .. code) then code = "return " .. code end
  return self:json("eval", ("return { value = (function() %s\nend)() }"):format(code)).value
end

function Server:info()
  return self:json("info", "--json")
end

function Server:waitUntil(condition, what)
  return wait(condition, what and function()
    return what
  end)
end

local function expectIn(what, fetch, text)
  local last
  return wait(function()
    last = fetch()
    return last and last:find(text, 1, true) and last
  end, function()
    return ("%q in %s, which %s"):format(text, what, last and "holds:\n" .. last or "is missing")
  end)
end

function Server:expectCapture(target, text)
  return expectIn(target, function()
    local result = self:cli("capture", "-t", target)
    return result.status == 0 and result.stdout
  end, text)
end

function Server:expectFile(path, text)
  return expectIn(path, function()
    return self:read(path)
  end, text or "")
end

---A process that has ended counts as gone even if nobody has reaped it.
function Server.isRunning(pid)
  local stat = files.read(("/proc/%d/stat"):format(pid))
  if stat then return not stat:find("^.*%) [ZX]") end
  return uv.kill(pid, 0) == 0
end

---Returns the pids of all that was started in this world, by a mark in their environment. Needs /proc.
function Server:processes()
  local pids, mark = {}, "LUNETTE_SPEC=" .. self.root .. "\0"
  for _, name in ipairs(files.list("/proc")) do
    local environment = name:find("^%d+$") and files.read("/proc/" .. name .. "/environ")
    if environment and environment:find(mark, 1, true) then pids[#pids + 1] = tonumber(name) end
  end
  return pids
end

local function endDaemons(self)
  local options = { env = { LUNETTE_SOCKET = self.socket }, timeoutMs = 10000 }
  local info = self:json("info", "--json", options)
  local daemons = { info.serverPid, info.keeperPid }
  pcall(self.cli, self, "kill-server", options)
  -- They get time to end by themselves, because that is when a sanitizer looks for leaks.
  for _, pid in ipairs(daemons) do
    local ended = pcall(wait, function()
      return not Server.isRunning(pid)
    end, nil, options.timeoutMs)
    if not ended then uv.kill(pid, "sigkill") end
  end
end

function Server:close()
  if self.closed then return end
  self.closed = true
  if self:exists(self.socket) then pcall(endDaemons, self) end
  for child in pairs(self.children) do
    child:close()
  end
  wait(function()
    local pids = self:processes()
    for _, pid in ipairs(pids) do
      uv.kill(pid, "sigkill")
    end
    return #pids == 0
  end)
  files.remove(self.root)
end
Server.__close = Server.close

return Server
