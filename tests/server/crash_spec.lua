local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local helpers = require("tests.server.helpers")
local uv = require("luv")

local STATE = [[
  local state = {}
  for _, session in ipairs(lunette.sessions()) do
    for _, window in ipairs(session:windows()) do
      for _, pane in ipairs(window:panes()) do
        state[#state + 1] = {
          session.name, session.id, session.window.id, window.id, window.named and window.name, window.synchronized,
          pane.id, pane.name or false, pane.pid, pane.x, pane.y, pane.cols, pane.rows, pane.active, pane.zoomed,
          pane.floating, pane.hidden, pane.title, pane.scrollback, pane:get("note") or false, pane.screen,
          pane:capture { history = true, ansi = true },
        }
      end
    end
  end
  return state]]

describe("after a crash", function()
  for _, signal in ipairs({ "sigkill", "sigsegv", "sigabrt", "sigterm" }) do
    it("by " .. signal .. ", programs, layout, names, modes, screens and history are as they were", function()
      local server <close> = Server.start({ config = "require('lunette').opt.scrollback = 30000" })
      helpers.session(
        server,
        "main",
        [[seq 20000; printf '\033]2;title\a\033[?2004h\033[?1000h\033[?25l\033[1;31mred 漢'; read x; echo "got $x"; cat]]
      )
      server:expectCapture("main", "red 漢")
      server:eval([[
        local first = lunette.pane("%1")
        first:rename("first")
        first:set("note", { 1, "two" })
        first:split { command = { "cat" }, size = 9 }:split { command = { "cat" }, direction = "down" }:setScrollback(7)
        local window = first.session:newWindow { name = "other", command = { "cat" } }
        window:float { command = { "cat" }, cols = 5, rows = 2 }:hide()
        window.pane:split { command = { "cat" } }:zoom()
        window:synchronize(true)
        lunette.newSession { name = "second", command = { "cat" } }
        for _, pane in ipairs(lunette.panes()) do pane:feed("<" .. pane.id .. ">") end]])
      local before, old = server:value(STATE), server:info()
      for id = 1, 7 do
        helpers.expectCheckpoint(server, "<%" .. id .. ">")
      end

      local new = helpers.crash(server, signal)
      assert.same(before, server:value(STATE))
      assert.equal(old.keeperPid, new.keeperPid)
      server:ok("send", "-t", "%1", "hi\n")
      server:expectCapture("%1", "got hi")
      assert.equal("%8", server:ok("window", "-t", "main"))
    end)
  end

  it("a client reconnects by itself, to its own window", function()
    local screen <close> = Screen.start({ rows = 6, cols = 40, args = { "new", "-s", "main" } })
    screen:expectText("$")
    screen.server:ok("window", "-t", "main", "--", "sh", "-c", "echo second; cat")
    screen:expectText("second")
    helpers.expectCheckpoint(screen.server, "second")
    helpers.crash(screen.server)
    screen:type("typed\r")
    screen:expect({ "second", "typed", "typed" })
    assert.equal(1, screen.server:value("#lunette.clients()"))
  end)

  it("a full-screen program redraws what the checkpoint lacks, at its own size", function()
    local server <close> = Server.start({ config = "require('lunette').opt.checkpointMs = 3600000" })
    server:write("text", "only on the screen\n")
    helpers.session(server, "main", "exec less text")
    server:expectCapture("main", "only on the screen")
    server:ok("restart")
    server:eval([[lunette.pane("main"):feed("\27[2J")]])
    server:ok("restart")
    assert.not_matches("only", server:ok("capture", "-t", "main"))
    helpers.crash(server)
    server:expectCapture("main", "only on the screen")
    server:waitUntil(function()
      local tty = uv.fs_readlink(("/proc/%d/fd/0"):format(helpers.panes(server)["%1"].pid))
      return server:run({ "/bin/stty", "-F", tty, "size" }).stdout == "6 40\n"
    end, "the size from before")
  end)

  it("a sequence whose end was lost swallows no later text", function()
    local server <close> = Server.start()
    helpers.session(server, "main", [[stty -echo; printf '\033]2;unfinished'; read x; echo later; cat]])
    helpers.expectCheckpoint(server, "unfinished")
    helpers.crash(server)
    server:ok("send", "-t", "main", "\n")
    server:expectCapture("main", "later")
  end)

  it("exit statuses arrive, whether a program ends before, between or after two servers", function()
    local server <close> = Server.start()
    for status = 3, 5 do
      helpers.session(
        server,
        "s" .. status,
        ("trap 'exit %d' USR1; echo ready; while sleep 0.05; do :; done"):format(status)
      )
      server:expectCapture("s" .. status, "ready")
    end
    local panes, info = helpers.panes(server), server:info()
    uv.kill(panes["%1"].pid, "sigusr1")
    assert.equal(3, server:cli("wait", "-t", "%1", "--exit").status)
    uv.kill(info.serverPid, "sigstop")
    uv.kill(panes["%2"].pid, "sigusr1")
    helpers.expectGone(server, panes["%2"].pid)
    uv.kill(info.serverPid, "sigkill")
    helpers.expectGone(server, info.serverPid)
    helpers.crash(server)
    uv.kill(panes["%3"].pid, "sigusr1")
    for id = 1, 3 do
      local result = server:cli("wait", "-t", "%" .. id, "--exit")
      local unknown = helpers.portable and id > 1
      assert.same(
        { unknown and 1 or id + 2, unknown },
        { result.status, result.stderr:find("unknown") ~= nil }
      )
    end
  end)

  it("a command that had not begun goes to the next server, once", function()
    local server <close> = Server.start()
    helpers.session(server, "main")
    local pid = server:info().serverPid
    uv.kill(pid, "sigstop")
    local split = server:spawn("split", "-t", "main")
    server:waitUntil(function()
      return helpers.descriptors(split.pid) > 4
        and server:read(("/proc/%d/stat"):format(split.pid)):find("%) S")
    end, "the client to wait for its answer")
    uv.kill(pid, "sigkill")
    assert.same({ 0, "%2\n" }, { split:wait().status, split.stdout })
    assert.equal(2, server:value("#lunette.panes()"))
  end)

  it("serverRestored fires, and serverStarted does not fire again", function()
    local server <close> = Server.start({
      config = [[for _, name in ipairs { "serverStarted", "serverRestored" } do
        require("lunette").on(name, function() io.open(os.getenv("HOME") .. "/fired", "a"):write(name, " "):close() end)
      end]],
    })
    helpers.session(server, "main")
    helpers.crash(server)
    server:ok("restart")
    assert.equal("serverStarted serverRestored serverRestored ", server:read("fired"))
  end)

  it("faults sent from outside, however many, set nothing aside", function()
    local server <close> = Server.start({ config = "require('lunette').opt.repeatMs = 5" })
    helpers.session(server, "main")
    for _ = 1, 12 do
      helpers.crash(server, "sigsegv")
    end
    assert.same({ 5, "main" }, server:value("{ lunette.opt.repeatMs, lunette.sessions()[1].name }"))
  end)
end)

describe("when the keeper dies", function()
  local function replaceKeeper(server)
    local old = server:info()
    uv.kill(old.keeperPid, "sigkill")
    server:waitUntil(function()
      local pid = server:info().keeperPid
      return pid ~= old.keeperPid and pid > 0
    end, "a new keeper")
    assert.equal(old.serverPid, server:info().serverPid)
  end

  it("the server starts another, which holds everything through the next crash", function()
    local server <close> = Server.start()
    helpers.session(server, "main", "seq 5000; echo shown; cat")
    helpers.expectCheckpoint(server, "shown")
    local before = server:value(STATE)
    for _ = 1, 3 do
      replaceKeeper(server)
      helpers.crash(server)
    end
    assert.same(before, server:value(STATE))
    server:ok("send", "-t", "main", "alive\n")
    server:expectCapture("main", "alive\nalive")
  end)

  it("a status that went with it is reported as unknown", function()
    local server <close> = Server.start()
    helpers.session(server, "main", "read x; exit 3")
    replaceKeeper(server)
    helpers.crash(server)
    server:ok("send", "-t", "main", "\n")
    local result = server:cli("wait", "-t", "main", "--exit")
    assert.equal(1, result.status)
    assert.matches("its status is unknown", result.stderr)
  end)

  it("and the server too, a client says what is left", function()
    local screen <close> = Screen.start({ cols = 100 })
    screen:expectText("$")
    local info = screen.server:info()
    uv.kill(info.serverPid, "sigstop")
    uv.kill(info.keeperPid, "sigkill")
    helpers.expectGone(screen.server, info.keeperPid)
    uv.kill(info.serverPid, "sigkill")
    screen:expectText("`lunette restore` brings back what was saved")
    assert.equal(1, screen:waitExit())
    assert.is_true(screen:termios().icanon)
  end)
end)

describe("an idle server", function()
  it("and its keeper do not wake", function()
    local server <close> = Server.start()
    helpers.session(server, "main", "seq 100000; cat")
    helpers.expectCheckpoint(server, "100000")
    local info = server:info()
    local function wakes()
      return helpers.status(info.serverPid, "voluntary_ctxt_switches")
        + helpers.status(info.keeperPid, "voluntary_ctxt_switches")
    end
    local count, since = wakes(), uv.hrtime()
    server:waitUntil(function()
      if wakes() ~= count then
        count, since = wakes(), uv.hrtime()
      end
      return uv.hrtime() - since > 3e9
    end, "three seconds without a wake-up")
  end)
end)
