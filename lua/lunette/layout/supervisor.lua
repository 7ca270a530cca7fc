-- Starts each pane of a layout in its turn, and keeps it running. All that it knows of a pane is stored on that pane, so
-- the next server can carry on.
local events = require "lunette.events"
local lunette = require "lunette"
local object = require "lunette.object"
local pace = require "lunette.layout.pace"
local ready = require "lunette.layout.ready"
local scope = require "lunette.scope"
local task = require "lunette.task"
local uv = require "luv"

local READY_TIMEOUT_MS, RESTART_DELAY_MS, RESTART_DELAY_MAX_MS, STEADY_MS = 60000, 250, 30000, 10000
local LAST_LINES = 10

---`waiting` is for other panes, and `blocked` behind one that has `failed` or is `held`.
---@alias lunette.UnitState "waiting"|"blocked"|"held"|"starting"|"ready"|"failed"|"stopped"

---What is stored on a pane.
---@class lunette.Unit
---@field state lunette.UnitState
---@field label string for messages
---@field alias? string
---@field place string in the layout
---@field order integer of starting
---@field after integer[] the ids of the panes that it needs
---@field pending table<integer, string> the labels of those that are not yet ready, by id
---@field keys? lunette.TypedLine[]
---@field ready? table as `lunette.Ready`, with `true` for a function
---@field restart? lunette.Restart
---@field hold? boolean
---@field keep? string as the layout gave it
---@field graceMs? integer
---@field pid? integer of the run that the next fields are about
---@field line integer where its output begins
---@field typed integer how many of `keys`
---@field typedAt? integer the line at which the last was typed
---@field restarts integer in a row
---@field problem? string why it has failed
---@field timedOut? boolean

---A pane under supervision.
---@class lunette.Ward
---@field pane lunette.Pane
---@field session lunette.Session
---@field unit lunette.Unit
---@field jobs table<string, function> how to end each thing that is under way, by name
---@field dependents lunette.Ward[]
---@field startedAt? integer
---@field queued? boolean
local Ward = {}
Ward.__index = Ward

local supervisor = {}

---@type table<integer, lunette.Ward?>
local wards = {}

---Those that have to look again at what they wait for. A queue, since a chain of `after` can be longer than any stack.
---@type lunette.Ward[]
local queue = {}

---@param fn function
---@return lunette.Coroutine
local function detach(fn, ...)
  return task.start({ context = { scope = scope.permanent } }, fn, ...)
end

---@param ... string
function Ward:cancel(...)
  for _, name in ipairs { ... } do
    local cancel = self.jobs[name]
    self.jobs[name] = nil
    if cancel then cancel() end
  end
end

---Runs `fn` as a task, in place of the job of that name.
---@param name string
---@param fn function
function Ward:job(name, fn)
  self:cancel(name)
  detach(function()
    local running = assert(task.current())
    self.jobs[name] = function()
      task.cancel(running)
    end
    local ok, problem = pcall(fn)
    if not ok and not self.pane.closed and not running.cancelled then
      self:fail("failed: " .. tostring(problem))
    end
  end)
end

function Ward:save()
  if not self.pane.closed then self.pane:set("layout", self.unit) end
end

---@param text string
---@param color? string
function Ward:banner(text, color)
  self.pane:setBanner { " ", text, " ", reverse = true, fg = color }
end

local function drain()
  for _, ward in ipairs(queue) do
    ward.queued = false
    if not ward.pane.closed then ward:advance() end
    pace()
  end
  queue = {}
  events.signal("layout settled")
end

---@param state lunette.UnitState
function Ward:enter(state)
  local changed, idle = self.unit.state ~= state, #queue == 0
  self.unit.state = state
  self:save()
  if not changed then return end
  events.signal("layout progress", self)
  for _, dependent in ipairs(self.dependents) do
    if not dependent.queued then
      queue[#queue + 1], dependent.queued = dependent, true
    end
  end
  if idle then detach(drain) end
end

---@param pane lunette.Pane
---@return string
local function lastLines(pane)
  local lines, screen = {}, pane.screen
  for number = screen.lastLine, math.max(screen.firstLine, screen.lastLine - 1000), -1 do
    local line = tostring(pane:line(number) or ""):gsub(" +$", "")
    if line ~= "" then table.insert(lines, 1, "\n  | " .. lunette.text.new(line):sub(1, 300):string()) end
    if #lines == LAST_LINES then break end
  end
  return lines[1] and "; its last lines:" .. table.concat(lines) or "; it printed nothing"
end

---@param why string follows the pane's name
---@param timedOut? boolean
function Ward:fail(why, timedOut)
  local unit = self.unit
  local headline = ("pane '%s' %s"):format(unit.label, why)
  unit.problem, unit.timedOut = headline .. (unit.pid and lastLines(self.pane) or ""), timedOut
  self:cancel("timeout", "ready")
  if not self.pane.closed and not unit.pid then self:banner(why, "red") end
  lunette.log(unit.problem)
  for _, client in ipairs(self.session.closed and {} or self.session:clients()) do
    lunette.notify(headline, { level = "error", client = client })
  end
  self:enter("failed")
end

function Ward:succeed()
  self.unit.problem, self.unit.timedOut = nil, nil
  self:cancel("timeout", "ready")
  self:enter("ready")
end

---Types what is left to type, and waits for the pane to be ready unless it has been.
---@param resumed? boolean
function Ward:watch(resumed)
  local unit, pane = self.unit, self.pane
  local condition = unit.ready
  if unit.state == "starting" and not condition and (not unit.keys or unit.typed > 0) then self:succeed() end
  if unit.state == "starting" and not self.jobs.timeout then
    local ms = condition and condition.timeoutMs or READY_TIMEOUT_MS
    self.jobs.timeout = task.after(ms, function()
      detach(
        self.fail,
        self,
        ("was not ready after %g s of waiting for %s"):format(ms / 1000, ready.describe(unit)),
        true
      )
    end)
  end
  if unit.state == "starting" and condition and not condition.exit then
    self:job("ready", function()
      if ready.await(pane, unit, resumed) then self:succeed() end
    end)
  end
  if not unit.keys or unit.typed == #unit.keys or not pane.running then return end
  self:job("typing", function()
    require("lunette.layout.typing").run(pane, unit.keys, unit.typed + 1, function(index)
      unit.typed, unit.typedAt = index, ready.cursorLine(pane)
      self:save()
      if not condition and unit.state ~= "ready" then self:succeed() end
    end)
  end)
end

---Follows a program that has just been started, by whomever.
function Ward:follow()
  local unit = self.unit
  self:cancel("restart", "hold", "typing")
  unit.pid, unit.line, unit.typed, self.startedAt = self.pane.pid, ready.cursorLine(self.pane), 0, uv.now()
  self:enter(unit.state == "ready" and "ready" or "starting")
  self:watch()
end

function Ward:launch()
  local ok, problem = pcall(self.pane.respawn, self.pane)
  if ok then return self:follow() end
  self:banner(tostring(problem), "red")
  self:fail("did not start: " .. tostring(problem))
end

function Ward:hold()
  local unit, pane = self.unit, self.pane
  local command = pane.launch.command
  local lines =
    { type(command) == "table" and require("lunette.layout.format").shellLine(command) or command }
  for _, line in ipairs(unit.keys or {}) do
    lines[#lines + 1] = line[1]
  end
  if not lines[1] then return self:launch() end
  if unit.state ~= "held" then
    object.write("pane", pane[1], "heldLine", lines[1]) -- names its window meanwhile
    for line in table.concat(lines, "\n"):gmatch("[^\n]+") do
      pane:feed(lunette.text.new({ line, bold = true }):ansi() .. "\n")
    end
  end
  self:banner("enter runs this; escape opens a shell")
  self:enter("held")
  local handle = pane:onInput(function(bytes)
    if bytes == "\27" or bytes == "\3" then
      unit.keys, unit.ready, unit.restart, unit.hold = nil, nil, nil, nil
      object.write("pane", pane[1], "launch", { cwd = pane.launch.cwd, env = pane.launch.env })
      self:fail("was skipped")
    elseif not bytes:find("^[\r\n]") then
      return
    end
    self:cancel("hold")
    detach(self.launch, self)
  end)
  self.jobs.hold = function()
    handle:cancel()
  end
end

local OBSTACLES =
  { failed = "has failed", held = "is held", blocked = "has not started", stopped = "has stopped" }

---Starts the pane if all that it needs is ready, and otherwise says what it waits for.
function Ward:advance()
  local unit, names, obstacle = self.unit, {}, nil
  if unit.state ~= "waiting" and unit.state ~= "blocked" then return end
  for _, id in ipairs(unit.after) do
    local needed = wards[id]
    local state = needed and needed.unit.state or "failed"
    if state == "ready" then unit.pending[id] = nil end
    names[#names + 1] = unit.pending[id]
    obstacle = obstacle
      or unit.pending[id]
        and OBSTACLES[state]
        and ("%s, which %s"):format(unit.pending[id], OBSTACLES[state])
  end
  if not names[1] and unit.hold then return self:hold() end
  if not names[1] then return self:launch() end
  self:banner(
    "waiting for " .. (obstacle or table.concat(names, ", ", 1, math.min(#names, 20))),
    obstacle and "yellow"
  )
  self:enter(obstacle and "blocked" or "waiting")
end

---@param ending string how the last run ended
---@return boolean willRestart
function Ward:scheduleRestart(ending)
  local unit, policy = self.unit, assert(self.unit.restart)
  if self.startedAt and uv.now() - self.startedAt >= STEADY_MS then unit.restarts = 0 end
  if unit.restarts >= (policy.limit or math.huge) then
    self:banner(("%s; gave up after %d restarts"):format(ending, unit.restarts), "red")
    return false
  end
  local first = policy.delayMs or RESTART_DELAY_MS
  local ms = math.min(first * 2 ^ unit.restarts, policy.maxDelayMs or math.max(first, RESTART_DELAY_MAX_MS))
  self:banner(("%s; restarting in %g s"):format(ending, ms / 1000), "yellow")
  self:job("restart", function()
    task.sleep(ms)
    unit.restarts = unit.restarts + 1
    self.pane:feed(
      ("%s%s\n"):format(
        self.pane.screen.cursorX > 1 and "\n" or "",
        lunette.text.new({ "[", ending, "; restart ", unit.restarts, "]", dim = true }):ansi()
      )
    )
    self.jobs.restart = nil
    self:launch()
  end)
  return true
end

function Ward:exited()
  local unit, pane = self.unit, self.pane
  local clean, condition = pane.exitCode == 0, unit.ready or {}
  local ending = pane.exitCode and "exited with status " .. pane.exitCode or "exited"
  self:cancel("typing")
  if clean and condition.exit then self:succeed() end
  -- A program that puts itself in the background may still open its port.
  local hopeful = clean and (condition.port or condition.check)
  if not hopeful then self:cancel("ready") end
  local wanted = unit.restart and (unit.restart.when == "always" or not clean)
  if wanted and not object.read("pane", pane[1], "killed") and self:scheduleRestart(ending) then return end
  if unit.state == "starting" and not hopeful then self:fail(ending .. " before it was ready") end
end

function Ward:release()
  self:cancel("timeout", "ready", "typing", "restart", "hold")
end

---@type table<string, fun(ward: lunette.Ward)>
local HANDLERS = {
  paneStarted = function(ward)
    if not ward.pane.closed and ward.pane.pid ~= ward.unit.pid then ward:follow() end
  end,
  paneExited = function(ward)
    if not ward.pane.closed and ward.pane.exited then ward:exited() end
  end,
  paneClosed = function(ward)
    local state = ward.unit.state
    ward:release()
    if state ~= "ready" and state ~= "failed" then
      ward.unit.problem = ("pane '%s' was closed before it was ready"):format(ward.unit.label)
      ward:enter("failed")
    end
    for _, dependent in ipairs(state == "ready" and ward.dependents or {}) do
      dependent.unit.pending[ward.pane[1]] = nil
    end
  end,
}

detach(function()
  for name, handle in pairs(HANDLERS) do
    events.on(name --[[@as lunette.EventName]], function(event)
      local ward = wards[event.pane[1]]
      if ward and ward.unit.state ~= "stopped" then handle(ward) end
      if name == "paneClosed" then wards[event.pane[1]] = nil end
    end)
  end
end)

---@param pane lunette.Pane
---@param unit lunette.Unit
---@return lunette.Ward
local function admit(pane, unit)
  local ward =
    setmetatable({ pane = pane, session = pane.session, unit = unit, jobs = {}, dependents = {} }, Ward)
  wards[pane[1]] = ward
  for id in pairs(unit.pending) do
    if wards[id] then table.insert(wards[id].dependents, ward) end
  end
  return ward
end

---Carries on from what is stored, whether the pane is new or comes from the server before.
function Ward:resume()
  local unit, pane = self.unit, self.pane
  if pane.pid and pane.pid ~= unit.pid then -- it was started after the last checkpoint
    unit.pid, unit.state = pane.pid, unit.state == "ready" and "ready" or "starting"
  end
  if unit.state == "held" then return self:hold() end
  if not unit.pid then return self:advance() end
  self.startedAt = pane.running and uv.now() or nil
  self:watch(true)
  if pane.exited then self:exited() end
end

---Those of these panes that belong to a layout, in the order of starting.
---@param panes lunette.Pane[]
---@return lunette.Ward[]
function supervisor.wards(panes)
  local stored, found = {}, {}
  for _, pane in ipairs(panes) do
    local unit = wards[pane[1]] and wards[pane[1]].unit or not pane.closed and pane:get("layout")
    stored[#stored + 1] = unit and { pane = pane, unit = unit } or nil
    pace()
  end
  table.sort(stored, function(a, b)
    return a.unit.order < b.unit.order
  end)
  for _, entry in ipairs(stored) do
    found[#found + 1] = wards[entry.pane[1]] or not entry.pane.closed and admit(entry.pane, entry.unit) or nil
  end
  return found
end

---Sets these panes going. It returns once all that can start have been started, and goes on if its caller is interrupted.
---@param panes lunette.Pane[]
function supervisor.adopt(panes)
  lunette
    .persist(function()
      for _, ward in ipairs(supervisor.wards(panes)) do
        -- One that is held or has started here was set going by a pane before it.
        if not (ward.pane.closed or ward.startedAt or ward.jobs.hold or ward.unit.state == "stopped") then
          ward:resume()
        end
        pace()
      end
    end)
    :wait()
end

---Nothing is started in these panes any more.
---@param dismissed lunette.Ward[]
function supervisor.dismiss(dismissed)
  for _, ward in ipairs(dismissed) do
    ward:release()
    ward.unit.state = "stopped"
  end
  events.signal("layout settled")
end

return supervisor
