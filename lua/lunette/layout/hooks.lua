-- Runs what a layout holds as code: its hooks and its `ready` functions.
local check = require "lunette.check"
local launch = require "lunette.launch"
local source = require "lunette.layout.source"

local hooks = {}

---The layouts that sessions were made from.
---@type table<lunette.Session, table?>
local layouts = setmetatable({}, { __mode = "k" })

---@param session lunette.Session
---@param layout table
function hooks.remember(session, layout)
  layouts[session] = layout
end

---A part of a session's layout. Functions do not outlive a server, so the next one runs the same text again.
---@param session lunette.Session
---@param place string as in `windows[1].panes[2]`
---@return any
function hooks.find(session, place)
  if not layouts[session] then
    local origin = session:get("layoutOrigin")
      or check.fail("its function came from no file, and was lost when the server restarted")
    layouts[session] = source.evaluate(origin, launch.inheritance(session[1]).envBlock)
  end
  local part = assert(layouts[session])
  for name in place:gmatch("%w+") do
    part = part[tonumber(name) or name]
  end
  return part
end

---Calls `fn` in a folder, with the session's environment.
---@param session lunette.Session
---@param cwd string
---@param fn function
---@return any
function hooks.call(session, cwd, fn, ...)
  return source.within(cwd, session:environment(), fn, ...)
end

---Raises if the hook fails. What a command prints goes to the caller.
---@param session lunette.Session
---@param name "onStart"|"onStop"
---@param hook? lunette.Hook|true `true` stands for the layout's function
function hooks.run(session, name, hook)
  if not hook or launch.dry then return end
  local ok, problem = pcall(hooks.call, session, session.cwd, function()
    if hook == true then hook = hooks.find(session, name) end
    if type(hook) == "function" then return hook(session) end
    local command = type(hook) == "table" and require("lunette.layout.format").shellLine(hook) or hook
    local result = require("lunette.natives")
      .executeShell({ command = command }, function(text)
        io.stderr:write(text)
      end)
      :wait()
    if result.exitCode ~= 0 then error(("it ended with status %s"):format(result.exitCode), 0) end
  end)
  if not ok then error(("%s failed: %s"):format(name, problem), 0) end
end

return hooks
