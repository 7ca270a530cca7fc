-- A plugin: shows the git branch of the active pane's directory in the status line.
local lunette = require "lunette"

lunette.status.add("git", function(ctx)
  local cwd = ctx.pane.cwd
  if not cwd or not lunette.uv.fs_access(cwd, "x") then return nil end
  local result = lunette.run { command = "git branch --show-current", cwd = cwd, timeoutMs = 5000 }
  return result.exitCode == 0 and { result.output:match("[^\n]*"), fg = "magenta" }
end, { events = { "cwdChanged", "commandFinished" } })
