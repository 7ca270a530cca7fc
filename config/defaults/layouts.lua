-- Has the supervision of layouts carry on after a restart or a crash of the server.
local lunette = require "lunette"

lunette.on("serverRestored", function()
  for _, session in ipairs(lunette.sessions()) do
    if session:get("layoutPhase") then return lunette.layout.resume() end
  end
end)
