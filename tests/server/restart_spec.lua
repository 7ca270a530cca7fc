local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local Wire = require("tests.server.wire")
local files = require("tests.support.files")
local helpers = require("tests.server.helpers")
local uv = require("luv")

describe("lunette restart", function()
  it("loses no byte in the middle of a flood", function()
    local server <close> = Server.start({ config = "require('lunette').opt.scrollback = 10000000" })
    server:write(
      "flood.lua",
      [[local n = 0
      repeat
        for _ = 1, 500 do
          n = n + 1
          io.write("\27[3", n % 8, "m漢é", n, "\27[m\n")
        end
      until io.open("stop") or n == 2000000
      io.write("total ", n, ".")
      io.flush()
      io.read()]]
    )
    server:ok("new", "-d", "-s", "main", "--", os.getenv("LUNETTE_LUA"), "flood.lua")
    server:ok("wait", "-t", "main", "--for", "é1000$")
    for _ = 1, 8 do
      server:ok("restart")
    end
    server:write("stop", "")
    local total = tonumber(server:ok("wait", "-t", "main", "--for", [[total \d+\.]]):match("%d+"))
    server:run({ "/bin/sh", "-c", "lunette capture -t main --history >captured" })
    local count = 0
    for line in server:read("captured"):gmatch("(.-)\n") do
      if line:find("^total") then break end
      count = count + 1
      if line ~= "漢é" .. count then assert.equal("漢é" .. count, line) end
    end
    assert.equal(total, count)
  end)

  it("goes on at every byte of a sequence", function()
    local server <close> = Server.start()
    local text = "\27[1;38;2;1;2;3m漢e\u{301}\27]2;title\27\\\27(0q\27(B\27[m!"
    helpers.session(server, "main", "stty raw -echo; echo ready; exec cat")
    helpers.session(server, "control", "stty raw -echo; echo ready; exec cat")
    server:expectCapture("main", "ready")
    server:expectCapture("control", "ready")
    for byte in text:gmatch(".") do
      server:eval(([[
        local pane = lunette.pane("main")
        lunette.await(function(wake) pane:onOutput(wake) pane:write("\%d") end)]]):format(byte:byte()))
      server:ok("restart")
    end
    server:ok("send", "-t", "control", text)
    server:expectCapture("control", "漢e\u{301}─!")
    assert.equal(
      server:ok("capture", "-t", "control", "--ansi"),
      server:ok("capture", "-t", "main", "--ansi")
    )
    assert.equal("title", server:eval("return lunette.pane('main').title"))
  end)

  it("keeps input that a program has not read, and a crash does not repeat it", function()
    local server <close> = Server.start()
    helpers.session(
      server,
      "main",
      "stty raw -echo; echo ready; until [ -e go ]; do sleep 0.05; done; exec cat >got"
    )
    server:expectCapture("main", "ready")
    server:eval([[lunette.pane("main"):write(("0123456789"):rep(100000))]])
    server:ok("restart")
    server:write("go", "")
    server:ok("send", "-t", "main", "A")
    server:expectFile("got", "A")
    helpers.crash(server)
    server:ok("send", "-t", "main", "B")
    assert.is_true(("0123456789"):rep(100000) .. "AB" == server:expectFile("got", "B"))
  end)

  it("keeps screens and history with checkpoints off", function()
    local server <close> = Server.start({ config = "require('lunette').opt.checkpointMs = 0" })
    helpers.session(server, "main", "seq 30000; cat")
    server:expectCapture("main", "30000")
    local before = server:ok("capture", "-t", "main", "--history")
    server:ok("restart")
    assert.is_true(before == server:ok("capture", "-t", "main", "--history"))
  end)

  it("works from inside a pane, under an attached client", function()
    local screen <close> = Screen.start({ rows = 6, cols = 40 })
    screen:expectText("$")
    local before = screen.server:info()
    screen:type("lunette restart; echo status $?\r")
    screen:expectText("status 0")
    assert.not_equal(before.serverPid, screen.server:info().serverPid)
  end)

  it("does not cut a paste in two", function()
    local screen <close> = Screen.start({ args = { "new", "--", "sh", "-c", "echo ready; cat" } })
    screen:expectText("ready")
    local pasted = screen.server:waitUntil(function()
      screen:type("\27[200~begun")
      local result = screen.server:cli("restart")
      return result.status == 1 and result
    end)
    assert.matches("nothing was lost: a paste is under way", pasted.stderr)
    screen:type("\27[201~ended")
    screen:expectText("ended")
    screen.server:ok("restart")
  end)

  it("wakes a keeper that was stopped", function()
    local server <close> = Server.start()
    helpers.session(server, "main")
    uv.kill(server:info().keeperPid, "sigstop")
    server:ok("split", "-t", "main")
    local before = helpers.panes(server)
    server:ok("restart")
    assert.equal(before["%2"].pid, helpers.panes(server)["%2"].pid)
  end)

  it("says so when there is no server, and starts none", function()
    local server <close> = Server.start()
    for _, words in ipairs({ { "restart" }, { "restart", "--force" } }) do
      assert.same(
        { status = 1, stdout = "", stderr = "lunette: no server is running\n" },
        server:cli(table.unpack(words))
      )
    end
    assert.is_false(server:exists(server.socket))
  end)

  it("--force replaces a server that is stuck", function()
    local screen <close> = Screen.start({ rows = 6, cols = 40, args = { "new", "-s", "main" } })
    local server = screen.server
    screen:expectText("$")
    local panes, stuck = helpers.panes(server), server:info().serverPid
    uv.kill(stuck, "sigstop")
    assert.matches("does not answer; `lunette restart %-%-force`", server:cli("restart").stderr)
    server:ok("restart", "--force")
    assert.is_false(Server.isRunning(stuck))
    assert.equal(panes["%1"].pid, helpers.panes(server)["%1"].pid)
    screen:type("echo o''k\r")
    screen:expectText("ok")
  end)
end)

describe("another version", function()
  ---Installs a copy of the binary at bin/lunette, as a package manager does, with this version number in it.
  local function install(server, version)
    local own = server:ok("--version"):match("%d+%.%d+%.%d+")
    version = version or own
    local binary = files.read(Server.binary):gsub(own:gsub("%.", "%%."), (version .. "999"):sub(1, #own))
    assert(uv.fs_chmod(server:write("bin/draft", binary), tonumber("755", 8)))
    assert(uv.fs_rename(server:path("bin/draft"), server:path("bin/lunette")))
    return server:path("bin/lunette"), own
  end

  it("is refused by name until a restart, which takes attached clients along", function()
    local server <close> = Server.start()
    local binary, old = install(server)
    local screen <close> =
      Screen.start({ server = server, rows = 6, command = { binary, "new", "-s", "main" } })
    screen:expectText("$")
    local pid = helpers.panes(server)["%1"].pid
    install(server, "9.9.9")

    local refused = server:run({ binary, "ls" })
    assert.equal(1, refused.status)
    assert.matches(
      "the server is version " .. old .. " and this client is version 9.9.9",
      refused.stderr,
      1,
      true
    )
    assert.matches("`lunette restart`", refused.stderr, 1, true)

    assert.equal("", server:run({ binary, "restart" }).stderr)
    assert.matches("version +9%.9%.9", server:run({ binary, "info" }).stdout)
    assert.matches("the server is version 9.9.9", server:cli("ls").stderr, 1, true)
    screen:waitUntil(function()
      return server:run({ binary, "ls" }).stdout:find("attached")
    end, "the client")
    screen:type("echo pid $$\r")
    screen:expectText("pid " .. pid)
    assert.equal(binary, uv.fs_readlink(("/proc/%d/exe"):format(screen.pid)))
    server:ok("restart")
  end)

  it("that could not read the checkpoints is not moved to", function()
    local server <close> = Server.start()
    helpers.session(server, "main")
    local before = server:info()
    local wire <close> = Wire.connect(server)
    wire:send(Wire.RESTART, "\0" .. Wire.string(Server.binary))
    assert.matches("nothing was lost: this binary is too old", (select(2, wire:expectExit())))
    assert.same(before, server:info())
  end)

  it("is not needed for a recovery: the keeper's own does, if the binary is gone", function()
    local server <close> = Server.start()
    local binary = install(server)
    server:run({ binary, "new", "-d", "-s", "main" })
    os.remove(binary)
    helpers.crash(server)
    assert.equal("main", helpers.panes(server)["%1"].session)
  end)
end)
