-- Ending what panes and commands have started.
local core = require "lunette.core.mux"
local task = require "lunette.task"
local uv = require "luv"

---How the command lines of lunette's own daemons begin.
local OWN_DAEMONS = "lunette: "
local KILL_PATIENCE_MS = 2000

local processes = {}

---Signals the trees and terminal sessions of panes, and whatever carries a mark. Any lunette among them is spared.
---@param panes? integer|integer[] ids
---@param mark? string `NAME=VALUE` in an environment; more values follow a space
---@param signal integer 0 only counts
---@return integer count
function processes.signal(panes, mark, signal)
  return core.killProcesses(panes, mark, OWN_DAEMONS, signal)
end

---Waits for processes that have had SIGTERM, and sends SIGKILL to what is left after `graceMs`.
---@param send fun(signal: integer): integer returns how many it reached
---@param left integer how many had the SIGTERM
---@param graceMs integer
---@return integer left how many outlived both
function processes.finish(send, left, graceMs)
  uv.update_time()
  local deadline, pauseMs = uv.now() + graceMs, 1
  while left > 0 and uv.now() < deadline + KILL_PATIENCE_MS do
    task.sleep(pauseMs)
    left, pauseMs = send(uv.now() < deadline and 0 or uv.constants.SIGKILL), math.min(pauseMs * 2, 50)
  end
  return left
end

return processes
