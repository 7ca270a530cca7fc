-- The ways to tell that a pane is ready.
local hooks = require "lunette.layout.hooks"
local task = require "lunette.task"
local uv = require "luv"

-- A port that is open at once may be another program's, in which case ours is about to fail.
local DOUBT_MS = 500

local ready = {}

---@param address string
---@param port integer
---@return boolean
local function accepts(address, port)
  local socket = assert(uv.new_tcp())
  local _ <close> = task.finally(function()
    socket:close()
  end)
  return task.await(function(wake)
    local request = socket:connect(address, port, function(problem)
      wake(not problem)
    end)
    if not request then wake(false) end
  end)
end

---@param holds fun(): any
---@return boolean atOnce
local function poll(holds)
  local pauseMs = 10
  while not holds() do
    task.sleep(pauseMs)
    pauseMs = math.min(pauseMs * 1.5, 250)
  end
  return pauseMs == 10
end

---@param pane lunette.Pane
---@return integer
function ready.cursorLine(pane)
  return (pane:locate(1, pane.screen.cursorY))
end

---Whether this run has printed the pattern, other than as the echo of a line that was typed.
---@param pane lunette.Pane
---@param unit lunette.Unit
---@return boolean
local function printed(pane, unit)
  local from = math.max(unit.line, pane.screen.firstLine)
  for _, match in ipairs(pane:search(unit.ready.pattern, { line = from })) do
    local echo = match.line == unit.typedAt and match.line == ready.cursorLine(pane)
    for i = 1, unit.typed do
      local line = unit.keys[i][1]:match("^%s*(.-)%s*$")
      echo = echo or line ~= "" and match.text:gsub(" +$", ""):sub(-#line) == line
    end
    if not echo then return true end
  end
  return false
end

---Returns when the pane is ready. For a clean exit there is nothing to do here.
---@param pane lunette.Pane
---@param unit lunette.Unit
---@param resumed? boolean it has been running unwatched
---@return boolean ready false if the program has ended first
function ready.await(pane, unit, resumed)
  local port, pattern = unit.ready.port, unit.ready.pattern
  if port then
    local atOnce = poll(function()
      return accepts("127.0.0.1", port) or accepts("::1", port)
    end)
    if atOnce then task.sleep(DOUBT_MS) end
  elseif pattern then
    if resumed and printed(pane, unit) then return true end
    repeat
      if not pane:waitFor(pattern, { fresh = true }) then return false end
    until not unit.keys or printed(pane, unit)
  else
    local given = hooks.find(pane.session, unit.place).ready
    poll(function()
      return hooks.call(pane.session, pane.launch.cwd, type(given) == "table" and given.check or given, pane)
    end)
  end
  return true
end

---What a pane waits for, to follow "waiting for".
---@param unit lunette.Unit
---@return string
function ready.describe(unit)
  local condition = unit.ready or {}
  return condition.port and "port " .. condition.port
    or condition.pattern and ("the pattern '%s'"):format(condition.pattern)
    or condition.exit and "a clean exit"
    or condition.check and "its ready function"
    or "a prompt to type at"
end

return ready
