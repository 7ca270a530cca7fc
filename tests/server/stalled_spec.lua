local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local helpers = require("tests.server.helpers")

describe("a stalled", function()
  it("client is warned of a copy that it missed", function()
    local screen <close> = Screen.start()
    screen:expectText("$")
    screen:stopReading()
    local warning = screen.server:eval([[
      return lunette.await(function(wake)
        lunette.on("message", function(event) wake(event.text) end)
        lunette.client():copy(("x"):rep(8 << 20))
        lunette.client():copy("later")
      end)]])
    assert.matches("clipboard is unchanged", warning)
  end)

  it("client holds up nobody, and shows the end when it resumes", function()
    local server <close> = Server.start()
    helpers.session(
      server,
      "main",
      "echo ready; read x; for i in $(seq 30); do head -c 10000 /dev/urandom | base64; sleep 0.1; done; echo FIN; cat"
    )
    local stalled <close> = Screen.start({ server = server })
    local other <close> = Screen.start({ server = server })
    stalled:expectText("ready")
    other:expectText("ready")
    stalled:stopReading()
    helpers.expectFlat(server, 4, function()
      server:ok("send", "-t", "main", "\n")
      other:expectText("FIN")
      server:expectCapture("main", "FIN")
    end)
    server:ok("restart")
    stalled:resumeReading()
    stalled:expectText("FIN")
  end)

  for name, case in pairs({
    ["reader of output"] = {
      words = { "pipe", "-t", "main" },
      flood = "lunette.pane('main'):feed(('x'):rep(1 << 13) .. '\\r', { raw = true })",
      notice = "the reader fell behind and missed %d+ bytes",
    },
    ["reader of events"] = {
      words = { "events" },
      flood = "for i = 1, 4 do lunette.pane('main'):feed('\\27]2;' .. (i .. 'x'):rep(500) .. '\\a') end",
      notice = '"event":"missed","count":%d+',
    },
  }) do
    it(name .. " costs no more memory as a flood goes on, and is told what it missed", function()
      local server <close> = Server.start({ config = "require('lunette').opt.scrollback = 0" })
      helpers.session(server, "main")
      local reader = server:spawn(table.unpack(case.words))
      server:waitUntil(function()
        server:eval(case.flood)
        return reader.stdout ~= ""
      end)
      reader:stopReading()
      local flood = ("for _ = 1, 2000 do %s lunette.sleep(0) end"):format(case.flood)
      server:eval(flood)
      helpers.expectFlat(server, 12, function()
        server:eval(flood)
        server:eval(flood)
      end)
      reader:resumeReading()
      server:waitUntil(function()
        return reader.stdout:find(case.notice, -100000)
      end)
    end)
  end
end)
