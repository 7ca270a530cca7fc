-- Ending panes, windows and sessions, after a question that names the programs which would end.
local lunette = require "lunette"

local SHELL = assert(lunette.text.pattern "^-?((ba|da|z|k|mk|a|c|tc|fi|xon)?sh|nu|elvish|pwsh)$")
local NAMED_MAX = 3

local close = {}

---What would be lost with a pane. A shell that waits for a command and has no jobs is nothing.
---@param pane lunette.Pane
---@return string?
local function program(pane)
  local run = pane:get("run")
  if run and not run.outcome then return run.command end
  if not pane.running then return nil end
  local name, command = pane.foreground or "a program", pane.launch.command
  local last = pane:commands({ last = 1, output = false })[1]
  local interactive = not command
    or type(command) == "table" and #command == 1 and command[1]:match("[^/]*$") == name
  local waits = pane.atPrompt or interactive and not (last and not last.durationMs)
  if pane.foregroundPid ~= pane.pid or not SHELL:find(name) or not waits then return name end
  return lunette.listDescendants(pane.pid)[1] and "a job of " .. name
end

---@param panes lunette.Pane[]
---@param question string
---@return boolean
local function agreed(panes, question)
  local names = {}
  for _, pane in ipairs(panes) do
    names[#names + 1] = program(pane)
  end
  -- Asked even of a pane that has ended, or the y that follows from habit would go to the next one.
  if #names == 0 then return lunette.ui.confirm(question) end
  local list = table.concat(names, ", ", 1, math.min(#names, NAMED_MAX))
  if #names > NAMED_MAX then list = ("%s and %d more"):format(list, #names - NAMED_MAX) end
  return lunette.ui.confirm(("%s This ends %s."):format(question, list))
end

---@param ctx lunette.Context
function close.pane(ctx)
  if agreed({ ctx.pane }, "Close this pane?") and not ctx.pane.closed then ctx.pane:close() end
end

---@param ctx lunette.Context
function close.window(ctx)
  local window = ctx.window
  local question = ("Close window %d?"):format(window.index)
  if agreed(window:panes(), question) and not window.closed then window:close() end
end

---@param ctx lunette.Context
function close.session(ctx)
  local session = ctx.session
  if agreed(session:panes(), ("Close %s?"):format(session)) and not session.closed then session:close() end
end

---Starts the pane's command afresh.
---@param ctx lunette.Context
function close.respawn(ctx)
  local idle = not (ctx.pane.running or program(ctx.pane))
  if idle or agreed({ ctx.pane }, "Restart this pane?") then ctx.pane:respawn() end
end

return close
