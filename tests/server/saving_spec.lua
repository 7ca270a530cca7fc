local Server = require("tests.support.server")
local files = require("tests.support.files")
local helpers = require("tests.server.helpers")
local json = require("dkjson")
local saves = require("tests.server.saves")
local uv = require("luv")

describe("a save", function()
  it("is private, has a version, and keeps the one before it", function()
    local server <close> = Server.start()
    helpers.under(server, "umask 0;", "new", "-d", "-s", "before")
    local path = saves.expect(server, "before")
    server:eval("lunette.session('before'):rename('after')")
    assert.equal(1, select(2, saves.expect(server, "after")).version)
    assert.matches('"before"', files.read(path .. ".old"))
    local open = server:run({ files.which("find"), server.stateDir, "-perm", "/077" })
    assert.same({ 0, "" }, { open.status, open.stdout })
  end)

  it("is not written again while nothing in it changes", function()
    local server <close> = Server.start()
    helpers.session(server, "still", "while :; do date; sleep 0.01; done")
    local path = saves.expect(server, "still")
    local inode = uv.fs_stat(path).ino
    server:ok("restart")
    server:ok("reload")
    helpers.session(server, "other")
    saves.expect(server, "other")
    server:ok("kill-server")
    assert.equal(inode, uv.fs_stat(path).ino)
  end)

  it("holds no text and no inherited variable", function()
    local server <close> = Server.start({ env = { TOKEN = "hush-hush" } })
    helpers.session(server, "work", "echo $TOKEN; cat")
    helpers.expectCheckpoint(server, "hush-hush")
    server:ok("restart")
    server:ok("kill-server")
    saves.expect(server, "work")
    assert.is_false(saves.onDisk(server, "hush-hush"))
  end)

  it("holds the text with saveScreens, until that is switched off", function()
    local server <close> = Server.start({ config = "require('lunette').opt.saveScreens = true" })
    helpers.session(server, "work", [[read x; seq 3000; printf '\033[31mred%s' text; cat]])
    saves.expect(server, "work")
    server:ok("send", "-t", "work", "\n")
    saves.expect(server, "redtext")
    helpers.powerCut(server)
    server:ok("restore")
    assert.matches(
      "^2002\n.*\n3000\n\27%[[%d;]*31mredtext",
      server:ok("capture", "-t", "work", "--history", "--ansi")
    )
    server:eval("lunette.session('work'):rename('renamed')")
    saves.expect(server, "renamed")
    server:eval("lunette.opt.saveScreens = false")
    saves.expect(server, '"optedIn":""')
    assert.is_false(saves.onDisk(server, "redtext"))
  end)

  it("is not made without saveSessions, even by a config that takes its time", function()
    local server <close> = Server.start({
      config = [[local lunette = require "lunette"
        lunette.newSession { name = "early" }
        lunette.sleep(800)
        LISTED = lunette.run("ls ~/.local/state/lunette/*/sessions").exitCode
        lunette.opt.saveSessions = false]],
    })
    assert.not_equal(0, server:value("LISTED"))
    server:ok("kill-server")
    assert.same({}, saves.list(server, "."))
  end)

  it("is made beside a config that waits for ever", function()
    local server <close> = Server.start({ config = "require('lunette').await(function() end)" })
    helpers.session(server, "work")
    saves.expect(server, "work")
  end)

  it("that fails is reported once, costs nothing else, and is made up for", function()
    local server <close> = Server.start()
    helpers.session(server, "work")
    local path, log = saves.expect(server, "work"), server:info().log
    local good = files.read(path)
    server:run({ files.which("prlimit"), "--fsize=2000:", "--pid", tostring(server:info().serverPid) })
    for round = 1, 2 do
      server:eval(("lunette.pane('work'):respawn { command = 'cat #%s' }"):format(("x"):rep(3000 + round)))
      helpers.session(server, "small" .. round)
      server:expectFile(log, "cannot save the session 'work' for `lunette restore`: EFBIG")
    end
    assert.same({ good, {} }, { files.read(path), saves.list(server, "%.new$") })
    assert.matches("cannot restart, and nothing was lost", server:cli("restart").stderr)
    server:run({ files.which("prlimit"), "--fsize=unlimited:", "--pid", tostring(server:info().serverPid) })
    server:ok("kill-server")
    saves.expect(server, ("x"):rep(3002))
  end)

  it("is always whole, at whatever moment the server is killed", function()
    local server <close> = Server.start()
    helpers.session(server, "work")
    local path = saves.expect(server, "work")
    local interrupted = 0
    for round = 1, 60 do
      local pid = server:info().serverPid
      server:eval(([[lunette.persist(function()
        local session = lunette.session("work")
        for count = 1, math.huge do
          session.pane:rename("%d-" .. count)
          require("lunette.saved").saveNow(session)
        end
      end)]]):format(round))
      uv.sleep(math.random(0, 10))
      uv.kill(pid, "sigkill")
      helpers.expectGone(server, pid)
      interrupted = interrupted + #saves.list(server, "%.new$")
      assert.equal("work", json.decode(files.read(path) or files.read(path .. ".old")).layout.name)
      assert.equal("work", json.decode(files.read(path .. ".old") or files.read(path)).layout.name)
    end
    assert.is_true(interrupted > 0)
    helpers.powerCut(server)
    assert.same({ status = 0, stdout = "work\n", stderr = "" }, server:cli("restore"))
  end)
end)

describe("a session", function()
  for name, close in pairs({
    ["by kill"] = { "kill", "-t", "work" },
    ["by kill --tree"] = { "kill", "-t", "work", "--tree" },
    ["by down"] = { "down", "work" },
    ["by exit"] = { "send", "-t", "work", "exit 1\n" },
  }) do
    it("that is closed " .. name .. " does not return", function()
      local server <close> = Server.start()
      server:ok("new", "-d", "-s", "first")
      saves.expect(server, "first")
      server:eval("lunette.session('first'):rename('work')")
      saves.expect(server, "work")
      -- There a restart makes the exit status unknown, and that may be a shutdown.
      if not (helpers.portable and name == "by exit") then server:ok("restart") end
      local info = server:info()
      server:ok(table.unpack(close))
      helpers.expectGone(server, info.serverPid)
      assert.same({}, saves.list(server, "."))
    end)
  end

  it("returns whole if a shutdown reaches its programs before the server", function()
    local server <close> = Server.start()
    server:ok("new", "-d", "-s", "work")
    server:ok("split", "-t", "work")
    saves.expect(server, '"split"')
    local panes = helpers.panes(server)
    uv.kill(panes["%1"].pid, "sighup")
    server:cli("wait", "-t", "%1", "--exit")
    local info = helpers.crash(server, "sigterm")
    server:eval("lunette.sleep(700)")
    uv.kill(panes["%2"].pid, "sigkill")
    helpers.expectGone(server, info.serverPid)
    server:ok("restore")
    assert.equal(2, server:value("#lunette.panes()"))
  end)

  it("returns whole after a shutdown that signals every process, in any order", function()
    local server <close> = Server.start({ shell = "bash" })
    server:ok("new", "-d", "-s", "work")
    server:ok("split", "-t", "work")
    saves.expect(server, '"split"')
    for _ = 1, 8 do
      server:waitUntil(function()
        local pids = server:processes()
        for left = #pids, 1, -1 do
          local pid = table.remove(pids, math.random(left))
          uv.kill(pid, "sigterm")
          uv.kill(pid, "sighup")
        end
        -- A server that is between fork and exec has no environment to be found by.
        return #server:processes() == 0 and server:cli("ls").stderr:find("no server is running")
      end, "the end of every process")
      assert.equal("work", server:ok("restore"))
      assert.equal(2, server:value("#lunette.panes()"))
    end
  end)

  it("returns if its shell takes a shutdown's hang-up for an exit", function()
    local server <close> = Server.start({ shell = "zsh" })
    server:ok("new", "-d", "-s", "work")
    server:expectCapture("work", "$")
    local info = helpers.crash(server, "sigterm")
    uv.kill(helpers.panes(server)["%1"].pid, "sighup")
    helpers.expectGone(server, info.serverPid)
    assert.equal("work", server:ok("restore"))
  end)

  it("whose shell was killed is forgotten once no shutdown has followed", function()
    local server <close> = Server.start()
    server:ok("new", "-d", "-s", "work")
    helpers.session(server, "other")
    local path = saves.expect(server, "work")
    uv.kill(helpers.panes(server)["%1"].pid, "sigkill")
    server:waitUntil(function()
      return not server:exists(path)
    end)
  end)
end)
