-- What the specs of layouts share.
local Server = require("tests.support.server")
local api = require("tests.api.helpers")

local helpers = { holds = api.holds, count = api.count }

---A world whose home holds this layout as app.lua.
function helpers.world(layout, options)
  local server = Server.start(options)
  server:write("app.lua", layout)
  return server
end

---The same, brought up.
function helpers.up(layout, options)
  local server = helpers.world(layout, options)
  local ok, problem = pcall(server.ok, server, "up", "-d", "app.lua")
  if not ok then
    server:close()
    error(problem, 2)
  end
  return server
end

---The panes of all sessions as `ls` has them: a list, which also has each under its name.
function helpers.panes(server)
  local panes = {}
  for _, session in ipairs(server:json("ls", "--json")) do
    for _, window in ipairs(session.windows) do
      for _, pane in ipairs(window.panes) do
        pane.window, panes[#panes + 1] = window, pane
        if pane.name then panes[pane.name] = pane end
      end
    end
  end
  return panes
end

---Each pane's place, as in "1,1 40x24".
function helpers.places(server, session)
  return server:value(([[
    local places = {}
    for i, pane in ipairs(lunette.session(%q):panes()) do
      places[i] = ("%%d,%%d %%dx%%d"):format(pane.x, pane.y, pane.cols, pane.rows)
    end
    return places]]):format(session or "app"))
end

---A shell line that waits until a file exists.
function helpers.gate(name)
  return ("until [ -e %s ]; do sleep 0.02; done"):format(name)
end

function helpers.freePort()
  local probe = require("luv").new_tcp()
  assert(probe:bind("127.0.0.1", 0))
  local port = probe:getsockname().port
  probe:close()
  return port
end

return helpers
