-- luv as users get it. A handle belongs to the config or script that made it, and is closed when that is taken back.
local check = require "lunette.check"
local luv = require "luv"
local scope = require "lunette.scope"
local task = require "lunette.task"

local uv = check.merge(luv)

---The handles of each scope. luv holds those that are open, so the closed ones drop out.
---@type table<lunette.Scope, table<any, true>>
local owned = setmetatable({}, { __mode = "k" })

---@param handle any
local function adopt(handle, ...)
  local owner = scope.current()
  if not owned[owner] then
    local handles = setmetatable({}, { __mode = "k" })
    owned[owner] = handles
    scope.register(function()
      for open in pairs(handles) do
        pcall(open.close, open) -- it may be closed, or even collected
      end
    end, owner)
  end
  if handle then owned[owner][handle] = true end
  return handle, ...
end

for kind in
  ("async check fs_event fs_poll idle pipe poll prepare signal socket_poll tcp timer tty udp"):gmatch("%S+")
do
  local new = luv["new_" .. kind]
  uv["new_" .. kind] = function(...)
    return adopt(new(...))
  end
end

for _, name in ipairs { "run", "walk", "loop_close" } do
  uv[name] = function()
    check.fail(
      "uv.%s is not for scripts: the server runs the loop, and lunette.await waits for a callback",
      name
    )
  end
end

uv.sleep = task.sleep

return uv
