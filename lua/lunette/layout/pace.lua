-- pace() is for the turns of a long loop: it waits for a moment whenever the work has held up the server for a while.
local task = require "lunette.task"
local uv = require "luv"

local SLICE_NS = 25e6

---When the work that has not yet let the loop turn began.
---@type number?
local began

return function()
  if not began then
    began = uv.hrtime()
    task.after(1, function()
      began = nil
    end)
  elseif uv.hrtime() - began > SLICE_NS and coroutine.isyieldable() then
    task.sleep(1)
  end
end
