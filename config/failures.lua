-- Marks the commands that fail in a shell with our integration.
local lunette = require "lunette"

-- The user ended or stopped these: SIGINT, and SIGTSTP as Linux and macOS number it.
local NO_FAILURE = { [0] = true, [130] = true, [146] = true, [148] = true }

lunette.status.add("failure", function(ctx)
  local last = ctx.pane:commands({ last = 1, output = false })[1]
  local status = last and last.exitCode or 0
  return not NO_FAILURE[status] and lunette.ui.paint("error", "\u{2717} ", status)
end, { events = { "commandStarted", "commandFinished" }, priority = 1 })

lunette.on("commandFinished", function(event)
  local pane = event.pane
  if NO_FAILURE[event.exitCode or 0] or pane.closed then return end
  local command = lunette.text.new(event.command:match("[^\n]*")):sub(1, 40):string()
  for _, client in ipairs(pane.session:clients()) do
    if client.window ~= pane.window or not pane.visible then
      local message = ("%s failed with status %d in window %d"):format(
        command,
        event.exitCode,
        pane.window.index
      )
      lunette.notify(message, { level = "warn", client = client })
    end
  end
end)
