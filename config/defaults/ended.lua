-- What shows that a command has ended or failed, and the keys of a pane that stays afterwards.
local actions = require "lunette.config.actions"
local lunette = require "lunette"

---@param ctx lunette.Context
---@return boolean
local function ended(ctx)
  local pane = ctx.pane
  return pane.exited or not pane.running and (pane:get("run") or {}).outcome ~= nil
end

actions.bind("", {
  { "enter", "Run an ended command again", "ended.again", when = ended },
  { "q", "Close an ended pane", "ended.close", when = ended },
})

---@param pane lunette.Pane
local function announce(pane)
  if not pane.closed and pane.exited and (pane.exitCode ~= 0 or pane.launch.keep == "always") then
    require("lunette.config.actions.ended").announce(pane, pane.exitCode or "ended")
  end
end

lunette.on("paneExited", function(event)
  announce(event.pane)
end)

lunette.on("serverRestored", function()
  for _, pane in ipairs(lunette.panes()) do
    announce(pane)
  end
end)
