-- The default status line.
local lunette = require "lunette"
local windows = require "lunette.config.status.windows"

local paint, status = lunette.ui.paint, lunette.status

---@param style string
---@param label string
---@param cols integer
---@return lunette.Content
local function badge(style, label, cols)
  local shown = lunette.ui.clip(label, cols)
  return { paint(style, " ", shown, " "), bold = true, reverse = true }
end

status.add("session", function(ctx)
  return badge("accent", ctx.session.name, math.min(30, ctx.cols // 4))
end, {
  side = "left",
  events = { "renamed" },
  readOnly = true,
  onClick = function(ctx, mouse)
    if mouse.button == "left" then require("lunette.config.finding.switcher").sessions(ctx) end
  end,
})

status.add("windows", windows.draw, { side = "fill", onClick = windows.click, readOnly = true })

status.add("mode", function(ctx)
  local client = ctx.client
  local keys, cols = client.pendingKeys, math.max(1, ctx.cols // 2 - 3)
  if keys then return badge("accent", keys:gsub("prefix", lunette.opt.prefix), cols) end
  if client.mode ~= "normal" then return badge("warn", client.mode, cols) end
  return client.readOnly and paint("warn", "read-only")
end, { events = { "modeChanged", "keysPending" }, priority = 2 })

status.add("host", function(ctx)
  local env = ctx.client.env
  return (env.SSH_CONNECTION or env.SSH_TTY)
    and paint("accent", "@", lunette.uv.os_gethostname():match("[^.]*"))
end, { priority = 1 })

status.add("help", function(ctx)
  local keys = ctx.client.pendingKeys
  return (not keys or keys == "prefix") and paint("muted", not keys and lunette.opt.prefix .. " ", "? help")
end, {
  events = { "keysPending" },
  priority = -1,
  readOnly = true,
  onClick = function(ctx, mouse)
    if mouse.button == "left" then require("lunette.config.help.page").show(ctx) end
  end,
})
