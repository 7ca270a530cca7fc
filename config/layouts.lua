-- Layouts in the palette, and their supervision after a restart or a crash of the server.
local lunette = require "lunette"

lunette.on("serverRestored", function()
  for _, session in ipairs(lunette.sessions()) do
    if session:get("layoutPhase") then return lunette.layout.resume() end
  end
end)

lunette.command("open-layout", function(ctx, name)
  local names = lunette.layout.list()
  if not name and not names[1] then
    return lunette.notify("there is no file in layouts/, beside your config")
  end
  name = name or lunette.ui.pick(names, { title = "Layouts" })
  local session = name and lunette.layout.up(name, { cwd = ctx.pane and ctx.pane.cwd })
  if session and ctx.client then ctx.client:show(session.window) end
end, { desc = "Bring a layout up" })
