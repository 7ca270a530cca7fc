local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")

-- Keeps the latest event of each name, as it was when it came.
local CONFIG = [[seen, order = {}, {}
  lunette.on("*", function(event) seen[event.event], order[#order + 1] = lunette.json.encode(event), event.event end)]]

local function expectEvent(server, name, fields)
  local last
  local ok = pcall(server.waitUntil, server, function()
    last = server:value(("seen.%s and lunette.json.decode(seen.%s)"):format(name, name)) or {}
    for field, value in pairs(fields) do
      if last[field] ~= value then return false end
    end
    return last.event == name
  end)
  if not ok then assert.same(fields, last, name) end
end

describe("events", function()
  it("tell of sessions, windows and panes, outermost first", function()
    local server <close> = H.start({ config = CONFIG })
    assert.matches(
      "^serverStarted .*sessionCreated windowCreated paneCreated ",
      server:eval("table.concat(order, ' ')")
    )
    server:ok("new", "-d", "-s", "job", "--", "sh", "-c", "read x; exit 4")
    expectEvent(server, "sessionCreated", { session = "job" })
    expectEvent(server, "windowCreated", { session = "job", window = 2 })
    expectEvent(server, "paneCreated", { session = "job", window = 2, pane = "%2" })
    server:ok("split", "-t", "job", "--down", "--size", "3", "--", "cat")
    expectEvent(server, "paneFocused", { pane = "%3" })
    expectEvent(server, "paneResized", { pane = "%2", cols = 80, rows = 20 })
    server:ok("send", "-t", "%2", "\n")
    expectEvent(server, "paneExited", { pane = "%2", exitCode = 4 })
    server:ok("kill", "-t", "job")
    expectEvent(server, "windowClosed", { session = "job", window = 2 })
    expectEvent(server, "sessionClosed", { session = "job" })
    assert.equal("", H.log(server))
  end)

  it("tell of clients, shells and programs", function()
    local screen <close> =
      Screen.start({ config = H.lua(CONFIG), shell = "bash", files = { ["sub/keep"] = "" } })
    local server = screen.server
    screen:expectText("$")
    expectEvent(server, "clientAttached", { client = 1, session = "main" })
    local line = [[cd sub; printf '\a\033]2;mine\007'; false]]
    screen:type(line .. "\r")
    expectEvent(server, "commandStarted", { pane = "%1", command = line })
    expectEvent(server, "commandFinished", { pane = "%1", command = line, exitCode = 1 })
    expectEvent(server, "cwdChanged", { pane = "%1", cwd = server:path("sub") })
    expectEvent(server, "bell", { pane = "%1" })
    screen:type([[printf '\033]2;again\007'; cat]] .. "\r")
    expectEvent(server, "titleChanged", { pane = "%1", title = "again" })
    expectEvent(server, "foregroundChanged", { pane = "%1", foreground = "cat" })
    screen:resize(30, 90)
    expectEvent(server, "clientResized", { cols = 90, rows = 30 })
    screen:hangup()
    expectEvent(server, "clientDetached", { client = 1 })
    assert.equal("", H.log(server))
  end)

  it("reach each handler in order, whatever those before it do", function()
    local server <close> = H.start()
    assert.same(
      { "waits", "fails", "last", "waited" },
      server:value([[local seen, third = {}
        lunette.await(function(wake)
          lunette.on("bell", function() seen[1] = "waits" lunette.sleep(5) seen[#seen + 1] = "waited" wake() end)
          lunette.on("bell", function() seen[2] = "fails" third:cancel() error("x") end)
          third = lunette.on("bell", function() seen[#seen + 1] = "cancelled" end)
          lunette.on("bell", function() seen[#seen + 1] = "last" end)
          lunette.pane("main"):feed("\a")
        end)
        return seen]])
    )
  end)

  it("that handlers keep causing leave the server answering", function()
    local server <close> =
      H.start({ config = [[lunette.on("renamed", function(event) event.session:rename("main") end)]] })
    server:eval("lunette.session('main'):rename('main')")
    server:ok("send", "-t", "main", "alive")
    server:expectCapture("main", "alive")
    server:ok("kill-server")
  end)
end)
