-- Shows in the status line that the last command of the active pane's shell failed.
local lunette = require "lunette"

-- The user ended or stopped these: SIGINT, and SIGTSTP as Linux and macOS number it.
local NO_FAILURE = { [0] = true, [130] = true, [146] = true, [148] = true }

lunette.status.add("failure", function(ctx)
  local last = ctx.pane:commands({ last = 1, output = false })[1]
  local status = last and last.exitCode or 0
  return not NO_FAILURE[status] and lunette.ui.paint("error", "× ", status)
end, { events = { "commandStarted", "commandFinished" }, priority = 1 })
