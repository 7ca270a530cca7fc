local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local files = require("tests.support.files")
local helpers = require("tests.server.helpers")
local uv = require("luv")

local function limit(server, resource)
  local pid = tostring(server:info().serverPid)
  assert.equal(0, server:run({ files.which("prlimit"), resource, "--pid", pid }).status)
end

describe("memory stays flat, and later text shows, after", function()
  local MANY = [[head -c 50000000 /dev/zero | tr '\0' ]]
  for _, case in ipairs({
    { "a title that never ends", [[printf '\033]0;'; ]] .. MANY .. "x", 2 },
    { "a control sequence that never ends", [[printf '\033['; ]] .. MANY .. "1", 2 },
    { "a copy that never ends", [[printf '\033]52;c;'; ]] .. MANY .. "A", 24 },
    {
      "a cluster that never ends",
      [[printf e; yes "$(printf '\314\201')" | head -n 5000000 | tr -d '\n']],
      2,
    },
    {
      "a million different links",
      [[seq -f "$(printf '\033]8;;http://a/%%0100g\ax\r')" 1000000 | tr -d '\n']],
      24,
    },
    { "queries whose answers are not read", [[yes "$(printf '\033[c')" | head -n 5000000 | tr -d '\n']], 8 },
    { "a line that never ends", MANY .. "x", 32 },
  }) do
    it(case[1], function()
      local server <close> = Server.start({ config = "require('lunette').opt.scrollback = 100" })
      helpers.session(
        server,
        "main",
        "stty raw -echo; head -c 1; " .. case[2] .. [[; printf '\030\r\nlater'; sleep 300]]
      )
      helpers.expectFlat(server, case[3], function()
        server:ok("send", "-t", "main", "\n")
        server:ok("wait", "-t", "main", "--for", "^later", { timeoutMs = 200000 })
      end)
    end)
  end
end)

describe("history", function()
  it("is held once, in the file that the keeper shares, and what is dropped is given back", function()
    local server <close> = Server.start()
    helpers.session(server, "main", "read x; head -c 30000000 /dev/urandom | base64; echo the end; cat")
    local info = server:info()
    local before = helpers.status(info.serverPid, "RssAnon")
    server:ok("send", "-t", "main", "\n")
    helpers.expectCheckpoint(server, "the end")
    local own, kept = helpers.stores(info.serverPid, "pane")[1], helpers.stores(info.keeperPid, "pane")[1]
    assert.equal(uv.fs_stat(own).ino, uv.fs_stat(kept).ino)
    assert.is_true(uv.fs_stat(own).blocks * 512 < 50000 * 77)
    assert.is_true(helpers.status(info.serverPid, "RssAnon") - before < 1500 or helpers.sanitized)
  end)
end)

describe("past the limit", function()
  it("on unread input, a write is refused whole and the pane goes on", function()
    local server <close> = Server.start()
    helpers.session(server, "main", "stty raw -echo; echo ready; sleep 300")
    server:expectCapture("main", "ready")
    local result = server:cli(
      "eval",
      "local part = ('x'):rep(1 << 20) for _ = 1, 66 do lunette.pane('main'):write(part) lunette.sleep(0) end"
    )
    assert.matches("64 MiB of input unread; nothing more was sent", result.stderr)
    assert.is_true(server:value("lunette.pane('main').unread") <= 64 << 20)
  end)

  local enough = tonumber(files.read("/proc/self/limits"):match("open files +%d+ +(%d+)")) > 4100 and it
    or pending
  enough("on panes, one more is refused, and all of them survive a crash", function()
    local server <close> = Server.start({ config = "require('lunette').opt.saveSessions = false" })
    helpers.session(server, "main")
    server:eval([[for count = 2, 4000 do
      lunette.session("main"):newWindow { process = false, focus = false }
      if count % 100 == 0 then lunette.sleep(0) end
    end]])
    assert.matches("the limit is 4000 panes", server:cli("split", "-t", "%1").stderr)
    helpers.crash(server)
    assert.equal(4000, server:value("#lunette.panes()"))
    server:ok("kill", "-t", "%2")
    server:ok("split", "-t", "%1")
  end)
end)

describe("a server that is out of", function()
  it(
    "descriptors refuses that pane, and still answers, attaches, recovers and replaces its keeper",
    function()
      local server <close> = Server.start()
      helpers.under(server, "ulimit -n 80;", "new", "-d", "-s", "main", "--", "cat")
      local refused = server:waitUntil(function()
        local result = server:cli("window", "-t", "main", "--", "cat")
        return result.status ~= 0 and result
      end)
      assert.matches("^lunette: cannot open a pane: [Tt]oo many open files\n$", refused.stderr)
      local panes = helpers.panes(server)
      local screen <close> = Screen.start({ server = server })
      screen:expectText("main")
      local keeper = server:info().keeperPid
      uv.kill(keeper, "sigkill")
      server:waitUntil(function()
        local pid = server:info().keeperPid
        return pid ~= keeper and pid > 0
      end)
      helpers.crash(server)
      for id, pane in pairs(helpers.panes(server)) do
        assert.equal(panes[id].pid, pane.pid)
        panes[id] = nil
      end
      assert.same({}, panes)
      screen:type("alive\r")
      screen:expectText("alive")
      for id = 2, 4 do
        server:ok("kill", "-t", "%" .. id)
      end
      server:ok("window", "-t", "main", "--", "cat")
    end
  )

  it("every last descriptor still takes a caller", function()
    local server <close> = Server.start()
    helpers.under(server, "ulimit -n 80;", "new", "-d", "-s", "main", "--", "cat")
    server:eval(
      [[HELD = {}
      lunette.every(1, function() HELD[#HELD + 1] = HELD.full ~= false and io.open("/dev/null") or nil end)]]
    )
    local pid = server:info().serverPid
    server:waitUntil(function()
      return helpers.descriptors(pid) == 80
    end)
    assert.matches("^main\n", server:ok("ls"))
    assert.equal(1, server:cli("split", "-t", "main").status)
    server:eval("HELD.full = false for _, file in ipairs(HELD) do file:close() end")
    server:ok("split", "-t", "main")
  end)

  local private = io.popen("unshare --user --map-root-user --mount true 2>/dev/null"):close() and it
    or pending
  private("ptys or disk fails that one operation", function()
    local server <close> = Server.start({
      files = { [".local/state/x"] = "" },
      config = "require('lunette').on('message', function(event) TOLD = event.text end)",
    })
    helpers.under(
      server,
      [[exec unshare --user --map-root-user --mount sh -ec '
        mount -t devpts -o newinstance,max=2,ptmxmode=666 none /dev/pts
        mount --bind /dev/pts/ptmx /dev/ptmx
        mount -t tmpfs -o size=4k none .local/state
        echo >.local/state/full
        exec "$@"' sh]],
      "new",
      "-d",
      "-s",
      "main"
    )
    server:waitUntil(function()
      return server:eval("return TOLD"):find("cannot save the session 'main' for `lunette restore`: ENOSPC")
    end)
    server:ok("split", "-t", "main")
    assert.matches("cannot open a pty", server:cli("split", "-t", "main").stderr)
    server:ok("kill", "-t", "%2")
    server:waitUntil(function()
      return server:cli("split", "-t", "main").status == 0
    end)
  end)

  it("room for checkpoints keeps the history in its own memory", function()
    local server <close> = Server.start()
    helpers.session(server, "main", "stty -echo; read x; seq 40000; cat")
    limit(server, "--fsize=0:")
    server:ok("send", "-t", "main", "\n")
    server:expectCapture("main", "40000")
    server:eval("lunette.sleep(1500)")
    limit(server, "--fsize=unlimited:")
    server:ok("restart")
    assert.equal(40000, select(2, server:ok("capture", "-t", "main", "--history"):gsub("%d+", "")))
  end)
end)
