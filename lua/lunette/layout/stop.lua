-- Takes a session down: its panes in the reverse of the order in which they started, and then whatever they left behind.
local events = require "lunette.events"
local hooks = require "lunette.layout.hooks"
local lunette = require "lunette"
local object = require "lunette.object"
local pace = require "lunette.layout.pace"
local processes = require "lunette.processes"
local supervisor = require "lunette.layout.supervisor"
local task = require "lunette.task"
local typing = require "lunette.layout.typing"
local uv = require "luv"

local GRACE_MS, STRAY_GRACE_MS = 5000, 2000

-- A pane holds up those before it for this long only, unless it needs them.
local TURN_MS = 250

local TERM, KILL = uv.constants.SIGTERM, uv.constants.SIGKILL

local stop = {}

---TERM, and KILL for what is left after `graceMs`.
---@param send fun(signal: integer): integer returns how many it reached
---@param graceMs integer
---@return integer left
local function terminate(send, graceMs)
  return processes.finish(send, send(TERM), graceMs)
end

---@param pids integer[]
---@param graceMs integer
local function terminateAll(pids, graceMs)
  terminate(function(signal)
    local living = {}
    for _, pid in ipairs(pids) do
      living[#living + 1] = lunette.killTree(pid, signal == KILL and KILL or 0) > 0 and pid or nil
    end
    pids = living
    for _, pid in ipairs(signal == TERM and pids or {}) do
      uv.kill(pid, TERM)
      uv.kill(pid, "sigcont")
    end
    return #pids
  end, graceMs)
end

---Ends the programs that run in a pane. A shell is left to the end, because its exit hangs up on them as they tidy up.
---@param pane lunette.Pane
---@param graceMs integer
local function stopPane(pane, graceMs)
  if pane.closed or not pane.running then return end
  local pid, began = assert(pane.pid), uv.now()
  local words = pane.foregroundCommand or { "" }
  local isShell = typing.isShell(words[1]:match("[^/]*$"))
  local controlsJobs = pane.foregroundPid ~= pid
    or isShell and (#words == 1 or #words == 2 and words[2]:find("^%-"))
  if not pane.launch.command or pane.atPrompt or controlsJobs then
    terminateAll(lunette.listDescendants(pid), graceMs)
    if pane.closed or not pane.running then return end
    uv.kill(pid, "sighup") -- an interactive shell ignores TERM
    pane:wait { timeoutMs = STRAY_GRACE_MS }
  elseif isShell then
    uv.kill(pid, "sigstop") -- or it would go on to its next command
    terminateAll(lunette.listDescendants(pid), graceMs)
    terminateAll({ pid }, math.max(graceMs - (uv.now() - began), TURN_MS))
  else
    terminateAll({ pid, table.unpack(lunette.listDescendants(pid)) }, graceMs)
  end
end

---@param session lunette.Session
---@return fun(signal: integer): integer send to every process that was ever started there; it outlives the session
local function everyProcess(session)
  local token, ids, tokens = object.read("session", session[1], "token"), {}, {}
  local lent = false
  for _, pane in ipairs(lunette.panes()) do
    local born = object.read("pane", pane[1], "sessionToken") == token
    lent = lent or born and pane.session ~= session
  end
  for i, pane in ipairs(session:panes()) do
    local own = object.read("pane", pane[1], "token")
    ids[i] = pane[1]
    -- The session's token also marks what runs in a pane that has moved away, and not in one that has moved here.
    if own and (lent or object.read("pane", pane[1], "sessionToken") ~= token) then
      tokens[#tokens + 1] = own
    end
  end
  return function(signal)
    local count = processes.signal(ids, not lent and "LUNETTE_SESSION_TOKEN=" .. token or nil, signal)
    if not tokens[1] then return count end
    return count + processes.signal(nil, "LUNETTE_TOKEN=" .. table.concat(tokens, " "), signal)
  end
end

---Removes a session whose panes never started, and what its `onStart` left running. It does not wait.
---@param session lunette.Session
function stop.discard(session)
  local send = everyProcess(session)
  session:close()
  task.start({ context = {} }, terminate, send, STRAY_GRACE_MS)
end

---@param session lunette.Session
---@param total integer how many processes it has
local function stopPanes(session, total)
  local panes = session:panes()
  local wards, units, order = supervisor.wards(panes), {}, {}
  supervisor.dismiss(wards)
  for i, ward in ipairs(wards) do
    order[i], units[ward.pane] = ward.pane, ward.unit
  end
  table.sort(panes, function(a, b)
    return a[1] < b[1]
  end)
  for _, pane in ipairs(panes) do
    order[#order + 1] = not units[pane] and pane or nil
    if not pane.closed then
      pane:respawn { process = false, keep = "always" }
      total = total - (pane.running and 1 + #lunette.listDescendants(pane.pid) or 0)
    end
    pace()
  end
  local hasDaemons, stopping, dependents = total ~= 0, {}, {}
  for i = #order, 1, -1 do
    local pane, unit, done = order[i], units[order[i]] or { after = {} }, false
    for _, running in ipairs(dependents[pane[1]] or {}) do
      running:wait()
    end
    local busy = not pane.closed and pane.running and (pane.launch.command or pane.foregroundPid ~= pane.pid)
    local running = lunette.spawn(function()
      stopPane(pane, unit.graceMs or GRACE_MS)
      -- Its daemons too must go before what it needs, but looking for them reads every process.
      if hasDaemons and unit.after[1] and not pane.closed then pane:killTree() end
      done = true
      events.signal("stopped " .. pane.id)
    end)
    for _, id in ipairs(unit.after) do
      dependents[id] = dependents[id] or {}
      table.insert(dependents[id], running)
    end
    stopping[#stopping + 1] = running
    if busy and not done then events.await("stopped " .. pane.id, TURN_MS) end
    pace()
  end
  for _, running in ipairs(stopping) do
    running:wait()
  end
end

---@param session lunette.Session
---@return string? problem
local function takeDown(session)
  local onStop, problems = (session:get("layoutHooks") or {}).onStop, {}
  session:set("layoutPhase", "stopping")
  local send = everyProcess(session)
  stopPanes(session, send(0))
  if not session.closed then
    local ok, problem = pcall(hooks.run, session, "onStop", onStop)
    problems[1] = not ok and problem or nil
  end
  local left = terminate(session.closed and send or everyProcess(session), STRAY_GRACE_MS)
  problems[#problems + 1] = left > 0 and ("%d of its processes outlived KILL"):format(left) or nil
  if not session.closed then session:close() end
  return problems[1] and table.concat(problems, "; ")
end

---@type table<lunette.Session, true?>
local underWay = {}

---@param session lunette.Session
---@return string? problem
function stop.session(session)
  local key = "down " .. session[1]
  if underWay[session] then return events.await(key) end
  underWay[session] = true
  -- A task that nothing interrupts, since the caller may be among those that it ends.
  local context = { scope = require("lunette.scope").permanent, caller = task.context().caller, spawned = {} }
  local _, problem = task.await(function(wake)
    task.start({
      context = context,
      onDone = function(ok, result)
        underWay[session] = nil
        events.signal(key, result)
        wake(ok, result)
      end,
    }, takeDown, session)
  end)
  return problem
end

return stop
