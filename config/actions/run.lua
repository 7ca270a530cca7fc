-- Runs commands in a session's `Shell`, and streams them into one pane. That pane stores its last command as `run`.
local choose = require "lunette.config.actions.choose"
local ended = require "lunette.config.actions.ended"
local lunette = require "lunette"
local runners = require "lunette.config.defaults.run"

-- The Shell keeps its directory until a command is asked for from another one. A fresh bash has no lunette_from.
local PREPARE = [[
if [ -z "${lunette_from+set}" ]; then %s; fi
if [ "${lunette_from-}" != "$LUNETTE_FROM" ]; then builtin cd -- "$LUNETTE_FROM" && lunette_from=$LUNETTE_FROM; fi &&
  builtin dirs +0]]

local run = {}

---@param session lunette.Session
---@return lunette.Runner
local function newRunner(session)
  local env, absent = {}, {}
  for name, value in pairs(session:environment()) do
    env[name] = name:find("^[%a_][%w_]*$") and value or nil
  end
  for name in pairs(lunette.uv.os_environ()) do
    if not env[name] and name:find("^[%a_][%w_]*$") and not name:find("^LUNETTE_") then
      absent[#absent + 1] = name
    end
  end
  local unset = "builtin unset -v " .. table.concat(absent, " ") .. " 2>/dev/null"
  return { shell = lunette.Shell.new { sessionEnv = env }, unset = unset, queue = {} }
end

---@param pane lunette.Pane
---@param command string
---@param outcome integer|string an exit status, or else what happened
function run.finish(pane, command, outcome)
  pane:set("run", { command = command, outcome = outcome })
  ended.announce(pane, outcome)
end

---@param runner lunette.Runner
---@param pane lunette.Pane
local function showProgress(runner, pane)
  local waiting = #runner.queue > 1 and ("%d more to come  "):format(#runner.queue - 1)
  pane:setBanner { { " running ", fg = "blue", reverse = true, bold = true }, " ", waiting, "ctrl+c: cancel " }
end

---@param runner lunette.Runner
---@param pane lunette.Pane
---@param command string
---@param from string
---@return lunette.Result
local function execute(runner, pane, command, from)
  local said, signal = "", runner.controller.signal
  local function feed(text)
    if not pane.closed then pane:feed(text) end
  end
  local options = { command = PREPARE:format(runner.unset), env = { LUNETTE_FROM = from }, signal = signal }
  local prepared = runner.shell
    :run(options, function(text)
      said = said .. text
    end)
    :wait()
  if prepared.exitCode ~= 0 then
    feed(said)
    return prepared
  end
  feed(
    lunette.text.new({ { said:match("([^\n]*)\n$"), " $ ", dim = true }, { command, bold = true } }):ansi()
      .. "\n"
  )
  return runner.shell
    :run({ command = command, env = { LUNETTE_PANE = pane.id }, signal = signal }, feed)
    :wait()
end

---@param runner lunette.Runner
local function work(runner)
  while runner.queue[1] do
    local job, pane = runner.queue[1], assert(runner.pane)
    runner.controller = lunette.AbortController.new()
    local before = pane:get("run").outcome or 0
    if before ~= 0 then pane:feed(("[%s]\n"):format(ended.describe(before))) end
    pane:set("run", { command = job.command })
    showProgress(runner, pane)
    local ok, result = pcall(execute, runner, pane, job.command, job.from)
    table.remove(runner.queue, 1)
    if not pane.closed then
      pane:feed(pane.screen.cursorX > 1 and "\27[m\n" or "\27[m")
      local outcome = ok and (result.exitCode or "cancelled") or lunette.text.new(tostring(result)):string()
      run.finish(pane, job.command, outcome)
    end
  end
end

---Brings the session's output pane into view, or opens one.
---@param ctx lunette.Context
---@return lunette.Pane
local function outputPane(ctx)
  local pane = choose.filter(ctx.session:panes(), function(candidate)
    return not candidate.pid and candidate:get("run")
  end)[1]
  local above = ctx.pane.floating and ctx.window:panes()[1] or ctx.pane
  if not pane then
    pane = above:split { direction = "down", size = "40%", process = false, name = "run" }
    pane:set("run", { command = "" })
  elseif pane.window ~= ctx.window then
    pane:join(above, { direction = "down", size = "40%" })
  end
  pane:focus()
  return pane
end

---@param ctx lunette.Context
---@param command? string
function run.command(ctx, command)
  command = command or lunette.ui.prompt { prompt = "Run", history = "run" }
  if not command or not command:find("%S") then return end
  local runner = runners[ctx.session] or newRunner(ctx.session)
  runners[ctx.session] = runner
  runner.from = ctx.pane == runner.pane and runner.from or ctx.pane.cwd or ctx.session.cwd
  runner.pane = outputPane(ctx)
  runner.queue[#runner.queue + 1] = { command = command, from = runner.from }
  if runner.queue[2] then return showProgress(runner, runner.pane) end
  lunette.persist(work, runner)
end

---Ends the running command, and forgets those that wait.
---@param ctx { session: lunette.Session }
function run.cancel(ctx)
  local runner = runners[ctx.session]
  runner.queue = { runner.queue[1] }
  if runner.queue[1] then runner.controller:abort() end
end

return run
