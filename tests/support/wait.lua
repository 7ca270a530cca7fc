-- wait(condition, describe?, timeoutMs?) runs the event loop until `condition` returns something true, and
-- returns its results. After the timeout it raises, with the text that `describe` returns.
-- The timeout is only there to end a failing spec; $LUNETTE_SPEC_TIMEOUT (ms) changes it.
local uv = require("luv")

local TIMEOUT_MS = tonumber(os.getenv("LUNETTE_SPEC_TIMEOUT")) or 30000

---Returns the place in a spec file that is waiting.
local function caller()
  for level = 3, math.huge do
    local frame = debug.getinfo(level, "Sl")
    if not frame then return "" end
    if frame.source:find("_spec%.lua$") then return ("%s:%d: "):format(frame.short_src, frame.currentline) end
  end
end

local timer = uv.new_timer()
timer:unref()

return function(condition, describe, timeoutMs)
  local deadline = uv.hrtime() + (timeoutMs or TIMEOUT_MS) * 1e6
  local pauseMs = 1
  while true do
    local late = uv.hrtime() > deadline
    local results = table.pack(condition())
    if results[1] then return table.unpack(results, 1, results.n) end
    if late then
      error(caller() .. "timed out waiting for " .. (describe and describe() or "a condition"), 0)
    end
    -- Not every condition has an event behind it, so look again now and then.
    uv.update_time()
    timer:start(pauseMs, pauseMs, function() end)
    timer:ref()
    uv.run("once")
    timer:stop()
    pauseMs = math.min(pauseMs + 1, 50)
  end
end
