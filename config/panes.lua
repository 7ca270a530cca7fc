-- Keys for panes and windows.
local lunette = require "lunette"

lunette.bind("prefix prefix", function(ctx)
  ctx.pane:sendKeys(lunette.opt.prefix)
end, { desc = "Send the prefix to the pane" })
lunette.bind("prefix d", function(ctx)
  ctx.client:detach()
end, { desc = "Detach", readOnly = true })
lunette.bind("prefix c", function(ctx)
  ctx.session:newWindow { cwd = ctx.pane.cwd }
end, { desc = "New window" })
for key, direction in pairs { ["%"] = "right", ["|"] = "right", ['"'] = "down", ["-"] = "down" } do
  lunette.bind("prefix " .. key, function(ctx)
    ctx.pane:split { direction = direction }
  end, { desc = "Split " .. direction })
end
for index = 1, 9 do
  lunette.bind("prefix " .. index, function(ctx)
    local window = ctx.session:windows()[index]
    if window then ctx.client:show(window) end
  end, { desc = "Window " .. index, readOnly = true })
end
