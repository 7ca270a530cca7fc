-- The mouse. What it does is loaded on first use.
local lunette = require "lunette"

lunette.on("mouse", function(event)
  require("lunette.config.mouse.pointer")(event.client, event.mouse)
end)
