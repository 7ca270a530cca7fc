-- The mouse.
local lunette = require "lunette"

lunette.on("mouse", function(event)
  local mouse = event.mouse
  mouse.y = mouse.y - event.client.top
  local pane = event.window:paneAt(mouse.x, mouse.y)
  if not pane then return end
  if mouse.action == "press" and mouse.button == "left" then pane:focus() end
  mouse.x, mouse.y = mouse.x - pane.x + 1, mouse.y - pane.y + 1
  pane:sendMouse(mouse)
end)
