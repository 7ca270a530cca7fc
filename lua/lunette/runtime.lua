-- What the C core calls: start, stop, input and events.
local caller = require "lunette.caller"
local core = require "lunette.core.mux"
local events = require "lunette.events"
local input = require "lunette.input"
local jobs = require "lunette.jobs"
local launch = require "lunette.launch"
local object = require "lunette.object"
local options = require "lunette.options"
local paths = require "lunette.paths"
local saved = require "lunette.saved"
local scope = require "lunette.scope"
local target = require "lunette.target"
local task = require "lunette.task"
local uv = require "luv"

local runtime = { key = input.key, paste = input.paste, mouse = input.mouse, fault = events.report }
runtime.callback = events.callback

---Commands wait this long for a config that waits, and then run on the defaults.
local CONFIG_PATIENCE_MS = 3000

---Callers that came before the config was read.
---@type table[]?
local early = {}

---The token of each session, to remove its files when it has gone.
---@type table<integer, string>
local tokens = {}

---Closes a pane whose program has ended, unless it is to stay.
---@param pane lunette.Pane
local function settleExit(pane)
  if pane.closed or not pane.exited then return end
  local started = pane.launch
  local keep = started.keep or started.command and "onFailure" or "never"
  local failed = pane.exitCode ~= 0 and not object.read("pane", pane[1], "killed")
  if keep == "always" or keep == "onFailure" and failed then return end
  saved.noteEnd(pane)
  pane:close()
end

---@param ... string
---@return (string|false)? ...
local function groups(...)
  local list = table.pack(...)
  for i = 1, list.n do
    list[i] = list[i] ~= "\0" and list[i]
  end
  return table.unpack(list, 1, list.n)
end

---Events that users' handlers never see. They get a pane's id, a number and any texts.
---@type table<string, fun(pane: integer, number: integer, ...: string)>
local INTERNAL = {
  beforeFrame = events.runDeferred,
  callerArrived = function(_, ...)
    if not early then return caller.arrive(...) end
    early[#early + 1] = { ... }
  end,
  callerLeft = function(_, id)
    for i = #(early or {}), 1, -1 do
      if early and early[i][1] == id then table.remove(early, i) end
    end
    caller.leave(id)
  end,
  callerDrained = function(_, id)
    caller.drained(id)
  end,
  callerInput = function(_, id, part)
    events.signal("stdin " .. id, part)
  end,
  paneInput = function(pane, _, bytes)
    events.signal("input " .. pane, bytes)
  end,
  paneOutput = function(pane, _, bytes)
    events.signal("output " .. pane, bytes)
  end,
  paneMatch = function(_, watch, ...)
    events.signal("match " .. watch, groups(...))
  end,
  paneMatchFailed = function(_, watch, why)
    events.signal("match " .. watch, nil, why)
  end,
  paneCheckpointed = function() end,
  paneForgotten = function(pane)
    target.forget(pane)
    object.forget("pane", pane)
  end,
}

---@param event table
---@param sized? lunette.Pane|lunette.Client
local function addSize(event, sized)
  if not sized or sized.closed then return false end
  event.cols, event.rows = sized.cols, sized.rows
end

---These complete an event before its handlers run, or return false to drop it.
---@type table<string, fun(event: table, number: integer, ...: string): boolean?>
local BEFORE = {
  paneExited = function(event, status)
    event.exitCode = status >= 0 and status or nil
  end,
  commandStarted = function(event, _, command)
    event.command = command
  end,
  commandFinished = function(event, status, command, duration)
    event.command, event.durationMs, event.exitCode =
      command, tonumber(duration), status >= 0 and status or nil
  end,
  cwdChanged = function(event, _, cwd)
    event.cwd = cwd
  end,
  foregroundChanged = function(event, _, name)
    event.foreground = name
  end,
  titleChanged = function(event)
    if event.pane.closed then return false end
    event.title = event.pane.title
  end,
  notification = function(event, _, title, text)
    event.title, event.text = title, text
  end,
  copied = function(event, _, base64)
    event.text = core.base64(base64, true)
  end,
  paneResized = function(event)
    return addSize(event, event.pane)
  end,
  clientResized = function(event)
    return addSize(event, event.client)
  end,
  sessionCreated = function(event, _, token)
    tokens[event.session[1]] = token
  end,
  paneClosed = function(event)
    target.remember(event.pane, event.window, event.session)
  end,
  clientResumed = function(event, _, envBlock)
    if event.client.closed then return false end
    object.write("client", event.client[1], "envBlock", envBlock)
  end,
  clientWarned = function(event, _, text)
    events.emit("message", { client = event.client, level = "warn", text = text })
    return false
  end,
}

---And these follow the handlers.
---@type table<string, fun(event: table)>
local AFTER = {
  paneExited = function(event)
    events.signal("ended " .. event.pane[1], "exited", event.exitCode)
    settleExit(event.pane)
  end,
  paneClosed = function(event)
    events.signal("ended " .. event.pane[1], "closed")
    events.signal("closed " .. event.pane[1])
  end,
  windowClosed = function(event)
    object.forget("window", event.window[1])
  end,
  sessionClosed = function(event)
    local id = event.session[1]
    if tokens[id] then launch.linkAgent(tokens[id], nil) end
    saved.forget(id, tokens[id])
    tokens[id] = nil
    object.forget("session", id)
  end,
  windowFocused = function(event)
    if not event.client.closed then require("lunette.client").lendAgent(event.client) end
  end,
  clientDetached = function(event)
    local left = event.session and not event.session.closed and object.latest(event.session:clients())
    if left then require("lunette.client").lendAgent(left) end
    events.signal("detached " .. event.client[1])
    input.forget(event.client)
    object.forget("client", event.client[1])
  end,
}

---@param name string
---@param pane integer ids, each 0 for none
---@param window integer
---@param session integer
---@param client integer
---@param number integer
---@param ... string
function runtime.event(name, pane, window, session, client, number, ...)
  saved.note(name, session)
  if INTERNAL[name] then return INTERNAL[name](pane, number, ...) end
  local wrap = object.wrap
  local event = {
    pane = wrap("pane", pane),
    window = wrap("window", window),
    session = wrap("session", session),
    client = wrap("client", client),
  }
  if BEFORE[name] and BEFORE[name](event, number, ...) == false then return end
  events.emit(name, event)
  if AFTER[name] then AFTER[name](event) end
end

local function adoptRestored()
  for _, session in ipairs(object.wrapAll("session")) do
    if not session.name then
      session:rename(require("lunette.session").freeName("recovered"))
      object.write("session", session[1], "token", launch.newToken())
    end
    tokens[session[1]] = object.read("session", session[1], "token")
  end
  for _, window in ipairs(object.wrapAll("window")) do
    object.name(window)
  end
  require("lunette.log").write("took over from the server before")
end

local function admitCallers()
  local waiting = early or {}
  early = nil
  core.started()
  for _, arrival in ipairs(waiting) do
    caller.arrive(table.unpack(arrival))
  end
end

---@param setup lunette.Setup
local function configure(setup)
  local stopTimer = task.after(CONFIG_PATIENCE_MS, function()
    saved.start()
    admitCallers()
  end)
  if setup.skipConfig then
    local config = require "lunette.config"
    config.problem = "the server kept crashing, so your config was set aside; `lunette reload` tries it again"
    events.report(config.problem)
  else
    require("lunette.config").start()
  end
  if setup.layoutLost then
    events.report("the checkpoint of the layout was set aside; its panes are in the session 'recovered'")
  end
  if setup.screensLost then
    events.report("the checkpoints of some screens were set aside; their programs run on")
  end
  events.emit(setup.restored and "serverRestored" or "serverStarted", {})
  for _, pane in ipairs(object.wrapAll("pane")) do
    settleExit(pane)
  end
  saved.start()
  stopTimer()
  admitCallers()
end

---@param setup lunette.Setup
function runtime.start(setup)
  paths.setup, task.onError = setup, events.report
  require("lunette.stdlib").install()
  require("lunette.modules").install()
  require("lunette")
  options.reset {}
  for _, name in ipairs { "LUNETTE_TOKEN", "LUNETTE_PANE", "LUNETTE_JOB" } do
    uv.os_unsetenv(name) -- of a pane that we were started from, whose processes ours are not
  end
  if setup.socket then uv.os_setenv("LUNETTE_SOCKET", setup.socket) end
  jobs.endAll()
  if setup.restored then adoptRestored() end
  task.start({ context = { scope = scope.permanent } }, require, "lunette.config.defaults")
  collectgarbage("restart")
  if setup.socket then
    task.start({ context = {} }, configure, setup)
  else
    admitCallers()
  end
end

function runtime.stop()
  events.signal("stopping")
  jobs.endAll()
  saved.flush()
end

return runtime
