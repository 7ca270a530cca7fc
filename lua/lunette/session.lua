-- The session: an ordered group of windows, with a name, a directory and an environment.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local launch = require "lunette.launch"
local object = require "lunette.object"
local options = require "lunette.options"
local paths = require "lunette.paths"
local task = require "lunette.task"

---@class lunette.NewWindow: lunette.Launch
---@field name? string the window's
---@field index? integer its place in the session; the end by default

---A session of one pane. `name`, `cwd` and `env` are the session's, and later panes inherit the last two.
---@class lunette.NewSession: lunette.Launch
---@field cols? integer the size of its window; by default that of the terminal that asked, or 80x24
---@field rows? integer

---@class lunette.Session: lunette.Object
---@field id integer Never reused
---@field name string
---@field cwd string Where it began
---@field env table<string, string|false> What it lays over the environment of whoever made it
---@field window lunette.Window The current one, where a client that attaches begins
---@field pane lunette.Pane The active one of that window
local Session = {}

local session = {}

local PANES_OWN = { LUNETTE_SOCKET = true, LUNETTE_PANE = true, LUNETTE_TOKEN = true }

local getters = { name = object.name }

function getters.id(self)
  return self[1]
end

function getters.cwd(self)
  return object.read("session", object.id(self, "session"), "cwd") or paths.home()
end

function getters.env(self)
  return object.read("session", object.id(self, "session"), "env") or {}
end

function getters.window(self)
  return object.wrap("window", select(2, core.sessionWindows(object.id(self, "session"))))
end

---@param self lunette.Session
function getters.pane(self)
  return self.window.pane
end

object.define("session", Session, getters, function(self)
  return ("'%s'"):format(self.name)
end)

---@param name string
---@return lunette.Session?
function session.find(name)
  for _, id in ipairs(core.list("session")) do
    if object.read("session", id, "name") == name then return object.wrap("session", id) end
  end
end

---@param stem? string "main" by default: a bare number would read as a window's
---@return string name that no session has
function session.freeName(stem)
  local taken = {}
  stem = stem or "main"
  for _, id in ipairs(core.list("session")) do
    taken[object.read("session", id, "name") or ""] = true
  end
  for number = 1, math.maxinteger do
    local name = number == 1 and stem or stem .. "-" .. number
    if not taken[name] then return name end
  end
  return ""
end

---@param name any
---@param own? lunette.Session
---@return string
local function checkName(name, own)
  name = object.checkName(name, "a session's name")
  if name:find(":") or name:find("^%%%d+$") then
    check.fail(
      "a session's name cannot hold ':' or look like a pane's id, because targets use those: '%s'",
      name
    )
  end
  if (session.find(name) or own) ~= own then check.fail("a session named '%s' exists already", name) end
  return name
end

---The size that a new session's window would have if none is given.
---@return integer cols
---@return integer rows
function session.defaultSize()
  local context = task.context()
  local terminal = context.client and not context.client.closed and context.client or context.terminal
  if not terminal then return 80, 24 end
  return terminal.cols, math.max(1, terminal.rows - (options.opt.status == "off" and 0 or 1))
end

---@param spec? lunette.NewSession
---@return lunette.Session
function session.create(spec)
  spec = launch.check(spec, { cols = "integer", rows = "integer" })
  local name = spec.name and checkName(spec.name) or session.freeName()
  local cols, rows = session.defaultSize()
  cols, rows =
    check.range(spec.cols or cols, 1, 2000, "cols"), check.range(spec.rows or rows, 1, 1000, "rows")
  local cwd = paths.resolve(spec.cwd or ".", launch.callerCwd())
  local from = { envBlock = launch.callerEnv(), env = spec.env, cwd = cwd, token = launch.newToken() }
  local agent = launch.agentIn(from.envBlock)
  if agent then launch.linkAgent(from.token, agent) end
  spec.name, spec.env, spec.cwd = nil, nil, spec.cwd and cwd
  local pane = launch.create(spec, cols, rows, from)
  local window, id = core.windowNew(nil, 0, pane, cols, rows)
  for key, value in pairs(check.merge(from, { name = name })) do
    object.write("session", id, key, value)
  end
  core.emit("session", id, "sessionCreated", from.token)
  core.emit("window", window, "windowCreated")
  launch.announce(pane)
  local created = object.wrap("session", id)
  object.name(created)
  return created
end

---@return lunette.Window[]
function Session:windows()
  return object.wrapAll("window", (core.sessionWindows(object.id(self, "session"))))
end

---@return lunette.Pane[]
function Session:panes()
  local panes = {}
  for _, window in ipairs(self:windows()) do
    local own = window:panes()
    table.move(own, 1, #own, #panes + 1, panes)
  end
  return panes
end

---The clients that are attached to it.
---@return lunette.Client[]
function Session:clients()
  local id, clients = object.id(self, "session"), {}
  for _, client in ipairs(core.list("client")) do
    clients[#clients + 1] = core.clientState(client, "session") == id and object.wrap("client", client) or nil
  end
  return clients
end

---The variables that a new pane of it starts with, less the pane's own.
---@return table<string, string>
function Session:environment()
  local env = {}
  for name, value in pairs(launch.environment({}, launch.inheritance(object.id(self, "session")))) do
    env[name] = not PANES_OWN[name] and value or nil
  end
  return env
end

---Opens a window with one pane, which starts in the session's directory.
---@param spec? lunette.NewWindow
---@return lunette.Window
function Session:newWindow(spec)
  spec = launch.check(spec, { index = "integer" })
  local id, name, current = object.id(self, "session"), spec.name, self.window
  local index = check.range(spec.index or (1 << 30), 1, 1 << 30, "index")
  spec.name = nil
  local pane = launch.create(spec, current.cols, current.rows, launch.inheritance(id))
  local window = object.wrap("window", (core.windowNew(id, index - 1, pane, current.cols, current.rows)))
  object.write("window", window[1], "name", name)
  object.name(window)
  core.emit("window", window[1], "windowCreated")
  launch.announce(pane)
  if spec.focus ~= false then window:focus() end
  return window
end

---@param name string
function Session:rename(name)
  object.rename(self, checkName(name, self))
end

---Closes all its panes. Its clients go back to the session that they came from, or else detach.
function Session:close()
  for _, window in ipairs(self:windows()) do
    window:close()
  end
end

return session
