-- What can be done with a window.
local choose = require "lunette.config.actions.choose"
local lunette = require "lunette"

local windows = {}

---@param ctx lunette.Context
function windows.new(ctx)
  local cwd = ctx.pane.cwd
  ctx.session:newWindow { cwd = cwd and lunette.uv.fs_access(cwd, "x") and cwd or nil }
end

---@param ctx lunette.Context
---@param index integer
function windows.show(ctx, index)
  ctx.client:show(ctx.session:windows()[index] or error("there is no window " .. index, 0))
end

---@param ctx lunette.Context
---@param step integer
function windows.step(ctx, step)
  ctx.client:show(choose.beside(ctx.session:windows(), ctx.window, step))
end

---@param ctx lunette.Context
function windows.last(ctx)
  ctx.client:show(choose.last(ctx.session:windows(), ctx.window, "window"))
end

---An empty name lets it follow the program again.
---@param ctx lunette.Context
---@param name? string
function windows.rename(ctx, name)
  name = name or lunette.ui.prompt { prompt = "Window name", value = ctx.window.name }
  if name then ctx.window:rename(name ~= "" and name or nil) end
end

---@param ctx lunette.Context
---@param step integer
function windows.shift(ctx, step)
  ctx.window:move(choose.beside(ctx.session:windows(), ctx.window, step).index)
end

---@param ctx lunette.Context
---@param place? string a position, a session's name, or both as in `work:2`
function windows.move(ctx, place)
  place = place or lunette.ui.prompt { prompt = "Move to (position or session:position)" }
  if not place or place == "" then return end
  local name, position = place:match("^(.*):(%d*)$")
  if not name then
    name, position = place:match("^()(%d+)$")
    name = name and "" or place
  end
  local session = name == "" and ctx.session
    or lunette.session(name)
    or error(("no session named '%s'"):format(name), 0)
  local last = #session:windows() + 1
  local leaves = ctx.client and session ~= ctx.session and ctx.client.window == ctx.window
  if leaves and #ctx.session:windows() == 1 then ctx.client:show(session) end
  ctx.window:move(math.floor(math.max(1, math.min(tonumber(position or "") or last, last))), session)
end

return windows
