-- Follows a session on its way up, for whoever waits for it.
local events = require "lunette.events"
local ready = require "lunette.layout.ready"
local scope = require "lunette.scope"
local supervisor = require "lunette.layout.supervisor"
local task = require "lunette.task"
local uv = require "luv"

---Waits until no pane of the session is on its way up.
---@param session lunette.Session
---@param onProgress? fun(line: string)
---@return boolean? ok
---@return string? problem
---@return "timeout"|"failed"|nil code
return function(session, onProgress)
  local entries, began, report = supervisor.wards(session:panes()), uv.now(), onProgress or function() end
  ---@param unit lunette.Unit
  local function tell(unit)
    if unit.state == "waiting" and next(unit.pending) then
      local names = {}
      for _, id in ipairs(unit.after) do
        names[#names + 1] = unit.pending[id]
      end
      report(("%s: waiting for %s"):format(unit.label, table.concat(names, ", ")))
    elseif unit.state == "starting" and unit.ready then
      report(("%s: started, waiting for %s"):format(unit.label, ready.describe(unit)))
    elseif unit.state == "ready" and (unit.ready or unit.after[1]) then
      report(("%s: ready (%.1f s)"):format(unit.label, (uv.now() - began) / 1000))
    elseif unit.state == "held" or unit.state == "failed" then
      report(("%s: %s"):format(unit.label, unit.state == "held" and "held until you press enter" or "failed"))
    end
  end
  local _ <close> = task.finally(events.tap("layout progress", function(ward)
    if ward.session == session then task.start({ context = { scope = scope.permanent } }, tell, ward.unit) end
  end))
  for _, entry in ipairs(entries) do
    tell(entry.unit)
  end
  local problems, blocked, code = {}, {}, "timeout"
  for _, entry in ipairs(entries) do
    local unit = entry.unit
    while unit.state == "waiting" or unit.state == "starting" do
      events.await("layout settled")
    end
    if unit.state == "stopped" then return nil, "the session was taken down", "failed" end
    if unit.state == "failed" then
      problems[#problems + 1], code = unit.problem, unit.timedOut and code or "failed"
    end
    blocked[#blocked + 1] = unit.state == "blocked" and unit.label or nil
  end
  if not problems[1] then return true end
  problems[#problems + 1] = blocked[1] and "not started: " .. table.concat(blocked, ", ")
  return nil, table.concat(problems, "\n"), code
end
