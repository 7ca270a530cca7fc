-- Decides when sessions are saved for `lunette restore`. The server loads this as it starts, and the rest on first use.
local check = require "lunette.check"
local events = require "lunette.events"
local object = require "lunette.object"
local options = require "lunette.options"
local scope = require "lunette.scope"
local task = require "lunette.task"
local uv = require "luv"

local DELAY_MS = 500
---Saving takes at most one part in this many of the server's time.
local SHARE = 20
---A shutdown signals the programs and the server at about the same time. What follows from that must not be saved.
local SHUTDOWN_MS = 5000
local SHUTDOWN_STATUSES = { [129] = true, [137] = true, [143] = true }

local saved = {}

local CHANGES = {}
for name in
  ([[sessionCreated windowsChanged windowFocused layoutChanged renamed paneStarted paneFocused cwdChanged foregroundChanged
  commandStarted commandFinished]]):gmatch("%S+")
do
  CHANGES[name] = true
end

---By id, the latest change that each session's save lacks.
---@type table<integer, integer>
local unsaved = {}
---The ids of sessions whose last pane may have been ended by a shutdown.
---@type table<integer, true>
local struck = {}
local started, scheduled, delay, clock = false, false, DELAY_MS, 0

---@param kind "server"|"session"
---@param id integer
---@param name string of a stored time, which the next server has too
---@return boolean
local function isRecent(kind, id, name)
  return uv.now() - (object.read(kind, id, name) or -SHUTDOWN_MS) < SHUTDOWN_MS
end

---@type table<integer, true>
local writing = {}

---Saves a session at once. In a task, it waits for the disk.
---@param session lunette.Session
---@return boolean done
function saved.saveNow(session)
  local id = session[1]
  while writing[id] and task.current() do
    events.await("saved " .. id)
  end
  local change = unsaved[id]
  writing[id] = true
  local _ <close> = task.finally(function()
    writing[id] = nil
    events.signal("saved " .. id)
  end)
  local done = session.closed or require "lunette.saved.write"(session)
  if done and unsaved[id] == change then unsaved[id] = nil end
  return done
end

---@return boolean later it is too early for some of them
local function saveUnsaved()
  local later = false
  for id in pairs(check.merge(unsaved)) do
    local session = object.wrap("session", id)
    if
      not session.closed and (isRecent("session", id, "struckAt") or session:get("layoutPhase") == "building")
    then
      later = true
    else
      saved.saveNow(session)
    end
  end
  return later
end

local schedule

local function saveAll()
  local again, began, before = false, clock, os.clock()
  local _ <close> = task.finally(function()
    scheduled, delay = false, math.max(DELAY_MS, math.min((os.clock() - before) * 1000 * SHARE, 10000))
    if again or clock ~= began then schedule() end
  end)
  again = saveUnsaved()
end

function schedule()
  if scheduled or not started then return end
  scheduled = true
  task.after(delay, function()
    task.start({ context = {} }, saveAll)
  end)
end

---@param id integer of a session
local function touch(id)
  if id == 0 then return end
  clock = clock + 1
  unsaved[id] = clock
  schedule()
end

local function touchAll()
  for _, session in ipairs(object.wrapAll("session")) do
    touch(session[1])
  end
end

---Takes note of an event of the core.
---@param name string
---@param session integer 0 for none
function saved.note(name, session)
  if CHANGES[name] or name == "paneCheckpointed" and options.values.saveScreens then touch(session) end
end

---Call before a pane closes because its program has ended.
---@param pane lunette.Pane
function saved.noteEnd(pane)
  local session, status = pane.session, pane.exitCode
  local meant = object.read("pane", pane[1], "killed") or session:get("layoutPhase") == "stopping"
  -- Some shells, zsh among them, turn a hang-up into an ordinary status.
  local warned = isRecent("server", 0, "terminatedAt") or isRecent("session", session[1], "struckAt")
  if meant or status and not (SHUTDOWN_STATUSES[status] or warned) then return end
  object.write("session", session[1], "struckAt", uv.now())
  struck[session[1]] = #session:panes() == 1 or nil
end

---@param id integer of a session that has closed
---@param token? string
function saved.forget(id, token)
  local doubtful = struck[id]
  unsaved[id], struck[id] = nil, nil
  local function remove()
    if token then require("lunette.saved.file").remove(token) end
  end
  if doubtful then return task.after(SHUTDOWN_MS, remove) end
  remove()
end

---Call once the config has been read, since it may forbid saving; and before that, if it takes too long.
function saved.start()
  if started then return touchAll() end
  started = true
  events.on("configReloaded", touchAll, scope.permanent)
  ---@param event lunette.OptionEvent
  events.on("optionChanged", function(event)
    if event.option:find("^save") then touchAll() end
  end, scope.permanent)
  touchAll()
end

---Saves what is unsaved, without waiting. The server calls it as it ends.
function saved.flush()
  if started then saveUnsaved() end
end

return saved
