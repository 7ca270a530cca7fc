-- Commands in each session's persistent `Shell`.
local actions = require "lunette.config.actions"
local lunette = require "lunette"

---@class lunette.Runner
---@field shell lunette.Shell
---@field unset string bash source that removes what the server's environment has and the session's has not
---@field queue { command: string, from: string }[] the first is running
---@field pane? lunette.Pane
---@field from? string the directory that the last command was asked for in
---@field controller? lunette.AbortController

---Kept here, so that `running` can look without loading the rest.
---@type table<lunette.Session, lunette.Runner>
local runners = {}

---@param ctx lunette.Context
---@return boolean
local function running(ctx)
  local runner = runners[ctx.session]
  return runner and runner.pane == ctx.pane and runner.queue[1] ~= nil
end

actions.bind("prefix", { { "e", "Run a command", "run.command" } })
actions.bind("", { { "ctrl+c", "Cancel the Shell's command", "run.cancel", when = running } })

lunette.on("paneClosed", function(event)
  local runner = runners[event.session]
  if not runner then return end
  if runner.pane == event.pane then require("lunette.config.actions.run").cancel(event) end
  if event.session.closed then runners[event.session] = nil end
end)

lunette.on("serverRestored", function()
  for _, pane in ipairs(lunette.panes()) do
    local run = pane:get("run")
    if run then
      require("lunette.config.actions.run").finish(pane, run.command, run.outcome or "interrupted")
    end
  end
end)

return runners
