-- Starting a pane's program: its command, directory and environment.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local object = require "lunette.object"
local options = require "lunette.options"
local paths = require "lunette.paths"
local task = require "lunette.task"
local uv = require "luv"

---What a new pane runs.
---@class lunette.Launch
---@field command? string|string[] a line for the user's shell, or a program and its arguments, run directly. An interactive shell by default
---@field cwd? string by default that of the pane it is opened from, or else the session's
---@field env? table<string, string|number|false> laid over the session's environment; `false` removes a name
---@field name? string
---@field process? boolean `false` starts nothing: Lua fills the pane with `feed`, or starts it later with `respawn`
---@field keep? "always"|"onFailure"|"never" whether the pane stays when its program ends. By default a command stays on failure, and a shell never
---@field focus? boolean `true` by default

local launch = {}

launch.FIELDS = {
  command = "string|table",
  cwd = "string",
  env = "table",
  name = "string|integer",
  process = "boolean",
  keep = { "always", "onFailure", "never" },
  focus = "boolean",
}

---While set, panes get no process: a config is only being checked.
launch.dry = false

-- These describe the terminal or multiplexer outside, and would mislead a program in a pane.
local OUTER =
  [[COLUMNS LINES TERMCAP TMUX TMUX_PANE STY ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME KITTY_WINDOW_ID
  VTE_VERSION XTERM_VERSION WEZTERM_PANE ITERM_SESSION_ID LUNETTE_JOB]]

---@param text any
---@param name string
---@return string
local function checkWord(text, name)
  text = tostring(check.value(text, "string|number", name))
  if text:find("\0", 1, true) then check.fail("%s holds a NUL byte", name) end
  return text
end

---@param command any
---@param name string
---@return string|string[]
function launch.checkCommand(command, name)
  if type(check.value(command, "string|table", name)) == "string" then return checkWord(command, name) end
  local words = {}
  for i = 1, math.max(#command, 1) do
    words[i] = checkWord(command[i], ("%s[%d]"):format(name, i))
  end
  return words
end

---@param env? table
---@return table<string, string|false>?
function launch.checkEnv(env)
  local copy = env and {}
  for name, value in pairs(env or {}) do
    if type(name) ~= "string" or not name:find("^[^=%z]+$") then
      check.fail("env has a bad name: %s", name)
    end
    copy[name] = value and checkWord(value, "env." .. name)
  end
  return copy
end

---Checks the fields of a launch and those in `more`, and returns a copy.
---@param spec any
---@param more? table<string, lunette.Expected>
---@return table
function launch.check(spec, more)
  spec = check.fields(spec, more and check.merge(launch.FIELDS, more) or launch.FIELDS)
  spec.command = spec.command and launch.checkCommand(spec.command, "command")
  spec.cwd = spec.cwd and checkWord(spec.cwd, "cwd")
  spec.name = spec.name and object.checkName(spec.name, "name")
  spec.env = launch.checkEnv(spec.env)
  return spec
end

---@param block string NAME=VALUE, each ended by a NUL
---@return table<string, string>
function launch.parseEnv(block)
  local env = {}
  for name, value in block:gmatch("([^=%z]+)=(%Z*)") do
    env[name] = value
  end
  return env
end

---@param env table<string, string|false>
---@return string[] words NAME=VALUE, for each name that is not `false`
function launch.listEnv(env)
  local words = {}
  for name, value in pairs(env) do
    words[#words + 1] = value and name .. "=" .. value or nil
  end
  return words
end

---The environment that a session made by the running task starts from, as a block.
---@return string
function launch.callerEnv()
  return task.context().envBlock or table.concat(launch.listEnv(uv.os_environ()), "\0") .. "\0"
end

---@return string
function launch.callerCwd()
  return task.context().cwd or uv.cwd() or paths.home()
end

---The link that stands for the SSH agent in a session, so that old shells reach the agent of the latest client.
---@param token string
---@return string
local function agentLink(token)
  return ("%s/agent-%s"):format(paths.setup.folder, token:sub(1, 8))
end

---@param block string an environment
---@return string? socket of its SSH agent
function launch.agentIn(block)
  return ("\0" .. block):match("%zSSH_AUTH_SOCK=(%Z+)")
end

---@param token string the session's
---@param socket? string nil removes the link
function launch.linkAgent(token, socket)
  if not paths.setup.folder then return end
  local link = agentLink(token)
  if socket and socket:sub(1, #paths.setup.folder + 1) == paths.setup.folder .. "/" then
    socket = uv.fs_readlink(socket) -- the caller is in one of our panes
    if not socket then return end
  end
  if socket == uv.fs_readlink(link) then return end
  uv.fs_unlink(link)
  if socket then uv.fs_symlink(socket, link) end
end

---@return string
function launch.newToken()
  return ("%016x%016x"):format(string.unpack("i8i8", assert(uv.random(16, 0))))
end

---What the panes of a session inherit.
---@class lunette.Inheritance
---@field envBlock string
---@field env? table<string, string|false>
---@field cwd string
---@field token string

---@param session integer
---@return lunette.Inheritance
function launch.inheritance(session)
  return {
    envBlock = object.read("session", session, "envBlock") or launch.callerEnv(),
    env = object.read("session", session, "env"),
    cwd = object.read("session", session, "cwd") or paths.home(),
    token = object.read("session", session, "token") or "",
  }
end

---@param spec lunette.Launch
---@param from lunette.Inheritance
---@return table<string, string|false>
function launch.environment(spec, from)
  local env = launch.parseEnv(from.envBlock) --[[@as table<string, string|false>]]
  for name in OUTER:gmatch("%S+") do
    env[name] = nil
  end
  env.LUNETTE_SESSION_TOKEN = from.token -- by which `down` finds the daemons of panes that have closed
  env.TERM, env.COLORTERM = "xterm-256color", "truecolor"
  env.TERM_PROGRAM, env.TERM_PROGRAM_VERSION = "lunette", paths.setup.version
  if paths.setup.folder and uv.fs_lstat(agentLink(from.token)) then
    env.SSH_AUTH_SOCK = agentLink(from.token)
  end
  return check.merge(env, from.env or {}, spec.env or {})
end

---@param spec lunette.Launch
---@param env table
---@return string[]
local function commandLine(spec, env)
  local command, chosen = spec.command, options.opt.shell
  local shell = type(chosen) == "table" and check.merge(chosen)
    or { chosen or env.SHELL ~= "" and env.SHELL or (uv.os_get_passwd() or {}).shell or "/bin/sh" }
  if type(command) == "string" then return { shell[1], "-c", command } end
  local argv = command and check.merge(command) or shell
  if not options.opt.shellIntegration or not paths.setup.folder then return argv end
  return require("lunette.integration").wrap(argv, env, paths.setup.folder)
end

---Starts the program of a pane, or raises and changes nothing.
---@param id integer
---@param spec lunette.Launch checked, and with an absolute `cwd`
---@param from lunette.Inheritance
function launch.start(id, spec, from)
  if spec.process ~= false and not launch.dry then
    local env = launch.environment(spec, from)
    local token = object.read("pane", id, "token") or launch.newToken()
    env.LUNETTE_SOCKET, env.LUNETTE_PANE, env.LUNETTE_TOKEN, env.PWD =
      paths.setup.socket, "%" .. id, token, spec.cwd
    local argv = commandLine(spec, env)
    object.write("pane", id, "token", token)
    object.write("pane", id, "sessionToken", from.token)
    local ok, message, _, step = core.paneStart(id, argv, launch.listEnv(env), spec.cwd)
    if step == "cwd" then check.fail("cannot enter %s: %s", spec.cwd, message) end
    if step == "exec" then check.fail("cannot run %s: %s", argv[1], message) end
    if not ok then check.fail("cannot open a pty: %s", message) end
  end
  local keep = spec.keep or object.read("pane", id, "launch") and object.read("pane", id, "launch").keep
  object.write("pane", id, "launch", { command = spec.command, cwd = spec.cwd, env = spec.env, keep = keep })
  object.write("pane", id, "killed", nil)
end

---Makes a pane that has no window yet, or raises and leaves nothing.
---@param spec lunette.Launch checked
---@param cols integer
---@param rows integer
---@param from lunette.Inheritance
---@param near? lunette.Pane whose directory it starts in
---@return integer id
function launch.create(spec, cols, rows, from, near)
  local base = near and near.cwd
  if not base or not uv.fs_access(base, "x") then base = from.cwd end
  if not spec.cwd and not uv.fs_access(base, "x") then base = paths.home() end
  spec.cwd = spec.cwd and paths.resolve(spec.cwd, task.context().cwd or base) or base
  local id, message, code = core.paneNew(cols, rows)
  if not id then
    check.fail("cannot open a pane: %s", code == "ERANGE" and "the limit is 4000 panes" or message)
  end
  local ok, problem = pcall(launch.start, id, spec, from)
  if not ok then
    core.paneClose(id)
    error(problem, 0)
  end
  object.write("pane", id, "name", spec.name)
  return id
end

---Announces a pane of `create` once it has its place.
---@param id integer
---@return lunette.Pane
function launch.announce(id)
  core.emit("pane", id, "paneCreated")
  if core.paneState(id, "running") then core.emit("pane", id, "paneStarted") end
  return object.wrap("pane", id)
end

return launch
