-- A plugin: prefix t runs the tests in a split, which goes away if they pass and stays if they fail.
local lunette = require "lunette"

lunette.bind("prefix t", function(ctx)
  local pane = ctx.pane:split { command = "make test", direction = "down", size = "30%", focus = false }
  local status = pane:wait().exitCode
  if status == 0 then
    lunette.notify("tests passed")
  elseif status then
    lunette.notify("tests failed with status " .. status, { level = "warn" })
  end
end, { desc = "Run the tests" })
