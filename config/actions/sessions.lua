-- What can be done with a session or a client.
local choose = require "lunette.config.actions.choose"
local lunette = require "lunette"

local sessions = {}

---@param ctx lunette.Context
---@param name? string
function sessions.new(ctx, name)
  name = name or lunette.ui.prompt { prompt = "New session" }
  if not name then return end
  local session = lunette.newSession { name = name ~= "" and name or nil, cwd = ctx.pane.cwd }
  if ctx.client then ctx.client:show(session) end
end

---@param ctx lunette.Context
---@param name? string
function sessions.rename(ctx, name)
  name = name or lunette.ui.prompt { prompt = "Session name", value = ctx.session.name }
  if name and name ~= "" then ctx.session:rename(name) end
end

---@param ctx lunette.Context
---@param step integer
function sessions.step(ctx, step)
  ctx.client:show(choose.beside(lunette.sessions(), ctx.session, step))
end

---@param ctx lunette.Context
function sessions.last(ctx)
  local last = choose.last(lunette.sessions(), ctx.session, "session")
  if ctx.client then ctx.client:show(last) end
end

---@param ctx lunette.Context
function sessions.detach(ctx)
  ctx.client:detach()
end

---@param ctx lunette.Context
function sessions.detachOthers(ctx)
  for _, client in ipairs(ctx.session:clients()) do
    if client ~= ctx.client then client:detach() end
  end
end

---@param ctx lunette.Context
function sessions.suspend(ctx)
  ctx.client:suspend()
end

---@param ctx lunette.Context
function sessions.redraw(ctx)
  if ctx.client then ctx.client:redraw() end
end

function sessions.reload()
  if lunette.reload() then lunette.notify("Config reloaded") end
end

return sessions
