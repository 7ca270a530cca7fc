-- Makes the session of a plan. Its panes are laid out empty, so that each program starts at its final size.
local check = require "lunette.check"
local events = require "lunette.events"
local hooks = require "lunette.layout.hooks"
local launch = require "lunette.launch"
local pace = require "lunette.layout.pace"
local supervisor = require "lunette.layout.supervisor"
local task = require "lunette.task"

---@param window lunette.Window
---@param plan lunette.WindowPlan
local function furnish(window, plan)
  if plan.name then window:rename(plan.name) end
  plan.steps[1].leaf.pane = window.pane
  window:setLayout(plan.tree)
  for _, step in ipairs(plan.steps) do
    step.pane = step.leaf and step.leaf.pane
      or window:float {
        process = false,
        focus = false,
        x = step.x,
        y = step.y,
        cols = step.cols,
        rows = step.rows,
      }
    if step.hidden then step.pane:hide() end
  end
  if plan.focus then plan.focus.pane:focus { show = false } end
  if plan.focus and plan.focus.zoom then plan.focus.pane:zoom(true) end
  if plan.synchronize then window:synchronize(true) end
end

---Stores on a pane what it is to run, and when.
---@param step lunette.Step
---@param order integer
local function prepare(step, order)
  local pane, after, pending = step.pane, {}, {}
  if step.name then pane:rename(step.name) end
  local keep = step.keep or step.command and (step.restart or step.ready) and "always" or nil
  pane:respawn { process = false, command = step.command, cwd = step.cwd, env = step.env, keep = keep }
  for i, needed in ipairs(step.needs) do
    after[i], pending[needed.pane[1]] = needed.pane[1], needed.alias
  end
  local ready = step.ready and check.merge(step.ready, { check = step.ready.check and true })
  ---@type lunette.Unit
  local unit = {
    state = "waiting",
    label = step.alias or step.place,
    alias = step.alias,
    place = step.place,
    order = order,
    after = after,
    pending = pending,
    keys = step.keys,
    ready = ready,
    restart = step.restart,
    hold = step.hold or nil,
    keep = step.keep,
    graceMs = step.graceMs,
    line = 1,
    typed = 0,
    restarts = 0,
  }
  pane:set("layout", unit)
end

---Raises and leaves no session, or returns once the panes that wait for nothing have been started.
---@param plan lunette.Plan
---@param layout table that it was made from
---@param origin? lunette.Origin
---@return lunette.Session
return function(plan, layout, origin)
  local session = require("lunette.session").create {
    name = plan.name,
    cwd = plan.cwd,
    env = plan.env,
    cols = plan.cols,
    rows = plan.rows,
    process = false,
  }
  local whole = false
  do
    local _ <close> = task.finally(function()
      if not whole and not session.closed then require("lunette.layout.stop").discard(session) end
      events.signal("layout built")
    end)
    session:set("layoutPhase", "building")
    session:set("layoutOrigin", origin)
    hooks.remember(session, layout)
    local focus
    for i, window in ipairs(plan.windows) do
      local made = i == 1 and session.window or session:newWindow { process = false, focus = false }
      furnish(made, window)
      if window == plan.focus or not plan.focus and not focus and window.focus then focus = made end
      pace()
    end
    if focus then focus:focus { show = false } end
    for order, step in ipairs(plan.steps) do
      prepare(step, order)
      pace()
    end
    local stored = {}
    for _, name in ipairs { "onStart", "onStop" } do
      stored[name] = type(plan[name]) == "function" or plan[name]
    end
    session:set("layoutHooks", stored)
    hooks.run(session, "onStart", plan.onStart)
    session:set("layoutPhase", "up")
    whole = true
  end
  if not launch.dry then supervisor.adopt(session:panes()) end
  return session
end
