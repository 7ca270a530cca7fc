local H = require("tests.api.helpers")
local Server = require("tests.support.server")

local function sh(script)
  return { "sh", "-c", script }
end

local function place(server, id)
  return server:value(("local p = lunette.pane(%q) return { p.x, p.y, p.cols, p.rows, p.active }"):format(id))
end

describe("window, split and float", function()
  it("open a pane and print its id", function()
    local server <close> = H.start({ cols = 41, rows = 21 })
    assert.equal("%2", server:ok("split", "-t", "main", "--", "cat"))
    assert.same({ 22, 1, 20, 21, true }, place(server, "%2"))
    assert.equal("%3", server:ok("split", "-t", "%1", "--down", "--no-focus", "--size", "5", "--", "cat"))
    assert.same({ 1, 17, 20, 5, false }, place(server, "%3"))
    assert.equal("%4", server:ok("float", "-t", "main", "-x", "21", "-y", "50%", "--", "cat"))
    assert.same({ 11, 6, 21, 11, true }, place(server, "%4"))
    assert.equal("%5", server:ok("window", "-t", "main", "-n", "logs", "--", "cat"))
    assert.same(
      { "%5", "%5", "%5", "%4" },
      server:value(
        "{ lunette.pane 'main', lunette.pane 'main:logs', lunette.pane 'main:2', (lunette.pane 'main:1') }"
      )
    )
  end)

  it("refuse a pane that is too small", function()
    local server <close> = H.start({ cols = 2, rows = 2 })
    H.fails(server:cli("split", "-t", "main"), 1, "pane %1 is too small to split")
  end)

  it("act on the caller's own pane, and keep its directory", function()
    local server <close> = H.start({ argv = { "sh" }, cols = 120, files = { ["sub/keep"] = "" } })
    server:ok("new", "-d", "-s", "other", "--", "cat")
    server:ok(
      "send",
      "-t",
      "main",
      "cd sub; lunette split -- cat; lunette window -- cat; lunette send 'echo own$((1))\n'\n"
    )
    server:expectCapture("%1", "own1")
    assert.same(
      { "main", server:path("sub"), server:path("sub") },
      server:value("{ lunette.pane('%3').session, lunette.pane('%3').cwd, lunette.pane('%4').cwd }")
    )
  end)

  it("do not take a pane of another server for their own", function()
    local server <close> = H.start()
    local env = { LUNETTE_SOCKET = server:path("other"), LUNETTE_PANE = "%1" }
    H.fails(server:cli("-S", server.socket, "kill", { env = env }), 2, "a target must be given")
  end)
end)

describe("send and send-keys", function()
  local RAW = sh("stty raw -echo; echo ready; cat > got")

  it("send text exactly, whatever it looks like", function()
    local server <close> = H.start({ argv = RAW })
    server:expectCapture("main", "ready")
    local texts = { "enter", "]] os.exit() --", "$(touch x) `y` '\"\\n", "ż\255\27[A", "", "-t", "--help" }
    for _, text in ipairs(texts) do
      server:ok("send", "-t", "main", "--", text)
    end
    server:ok("send", "-t", "main", "-", { stdin = "a\0b\r\nend" })
    assert.equal(table.concat(texts) .. "a\0b\r\nend", server:expectFile("got", "end"))
  end)

  it("wait for a standard input that does not block", function()
    local server <close> = H.start({ argv = RAW })
    server:expectCapture("main", "ready")
    -- dd leaves the pipe non-blocking, and the writer holds back the end until the start has arrived.
    local sent = server:run({
      "sh",
      "-c",
      [[{ printf start; until lunette eval 'return drained' | grep -q true; do :; done; printf end; } |
        { dd iflag=nonblock count=0 2>/dev/null; lunette eval 'io.read(5) drained = true return io.read("a")'; }]],
    })
    assert.equal("end\n", sent.stdout, sent.stderr)
  end)

  it("fail on a closed standard input or output, and take no socket for it", function()
    local server <close> = H.start()
    H.fails(
      server:run({ "sh", "-c", "lunette send -t main - <&-" }),
      1,
      "standard input: Bad file descriptor"
    )
    H.fails(server:run({ "sh", "-c", "lunette ls >&-" }), 1, "cannot write: Bad file descriptor")
  end)

  it("send all of a large input to a slow reader", function()
    local server <close> = H.start({ argv = RAW })
    server:expectCapture("main", "ready")
    local text = ("0123456789abcdef"):rep(400000) .. "end"
    server:ok("send", "-t", "main", "-", { stdin = text })
    assert.is_true(text == server:expectFile("got", "end"))
  end)

  it("encode keys as the program asked, and send none if one is unknown", function()
    local server <close> = H.start({ argv = sh([[stty raw -echo; printf '\033[?1hready'; cat > got]]) })
    server:expectCapture("main", "ready")
    H.fails(server:cli("send-keys", "-t", "main", "x", "nokey"), 2, "unknown key 'nokey'")
    server:ok("send-keys", "-t", "main", "ctrl+c", "up", "alt+x", "-", "A", " ", "ż", "enter", "z")
    assert.equal("\3\27OA\27x-A ż\rz", server:expectFile("got", "z"))
  end)

  it("fail once the program has ended", function()
    local server <close> = H.start({ argv = { "false" } })
    server:cli("wait", "-t", "main", "--exit")
    H.fails(server:cli("send", "-t", "main", "x"), 1, "the program in pane %1 has ended")
  end)
end)

describe("capture", function()
  it("prints a line for every row, with history, joined or with styles", function()
    local server <close> =
      H.start({ cols = 6, rows = 4, argv = sh([[printf 'old\nabcdefgh\n\033[31mred\033[m\n'; cat]]) })
    server:expectCapture("main", "red")
    assert.equal("abcdef\ngh\nred\n\n", server:cli("capture", "-t", "main").stdout)
    assert.equal("old\nabcdefgh\nred\n\n", server:cli("capture", "-t", "main", "--history", "--join").stdout)
    assert.matches("\27%[[%d;]*31mred\27%[0?m", server:ok("capture", "-t", "main", "--ansi"))
  end)
end)

describe("wait", function()
  it("--for prints the match, old or new", function()
    local server <close> = H.start()
    server:ok("send", "-t", "main", "port 1")
    assert.equal("port 1", server:ok("wait", "-t", "main", "--for", "port \\d"))
    H.fails(server:cli("wait", "-t", "main", "--for", "port", "--fresh", "--timeout", "20"), 124, "timed out")
    local waiting = server:spawn("wait", "-t", "main", "--for", "later|never")
    server:ok("send", "-t", "main", " later")
    assert.equal("later\n", waiting:wait().stdout)
  end)

  it("--for fails when the program ends first", function()
    local server <close> = H.start()
    local waiting = server:spawn("wait", "-t", "%1", "--for", "never")
    server:ok("new", "-d")
    server:ok("send-keys", "-t", "main", "ctrl+d")
    H.fails(waiting:wait(), 1, "exited before 'never' appeared")
  end)

  it("--exit ends with the program's status", function()
    local server <close> = H.start()
    H.fails(server:cli("wait", "-t", "main", "--exit", "--timeout", "0"), 124, "timed out")
    for script, status in pairs({ ["exit 0"] = 0, ["exit 42"] = 42, ["kill -TERM $$"] = 143 }) do
      local id = server:ok("window", "-t", "main", "--", table.unpack(sh(script)))
      assert.same({ status = status, stdout = "", stderr = "" }, server:cli("wait", "-t", id, "--exit"))
    end
  end)

  it("reads a pane that has closed, by its id or its session's name", function()
    local server <close> = H.start()
    server:ok("new", "-d", "-s", "job", "--", "echo", "last words")
    H.eventually(server, "not lunette.session('job')")
    for _, target in ipairs({ "%2", "job" }) do
      server:ok("wait", "-t", target, "--exit")
      server:ok("wait", "-t", target, "--for", "last")
      H.holds(server:ok("capture", "-t", target), "last words")
    end
    H.fails(server:cli("send", "-t", "%2", "x"), 1, "pane %2 is closed")
  end)
end)

describe("resize", function()
  it("resizes a window that no client shows, and tells the program", function()
    local server <close> =
      H.start({ argv = sh("trap 'stty size' WINCH; echo ready; while :; do sleep 0.02; done") })
    server:expectCapture("main", "ready")
    server:ok("resize", "-t", "main", "-x", "100", "-y", "30")
    server:expectCapture("main", "30 100")
  end)

  it("resizes a pane, and its neighbour makes room", function()
    local server <close> = H.start({ cols = 41 })
    server:ok("split", "-t", "main", "--", "cat")
    server:ok("resize", "-t", "%2", "-x", "30")
    assert.same({ 1, 1, 10, 10, false }, place(server, "%1"))
    server:ok("resize", "-t", "%2", "-x", "60", "-y", "12")
    assert.same({ 60, 12 }, { table.unpack(place(server, "%2"), 3, 4) })
  end)
end)

describe("kill", function()
  local FAMILY = sh(
    [[nohup sleep 1000 >/dev/null 2>&1 & echo $! > nohup.pid
    (setsid sh -c 'trap "" TERM; echo $$ > daemon.pid; while :; do sleep 1; done' &); echo $$ > own.pid; exec cat]]
  )

  local function family(server)
    server:ok("new", "-d", "-s", "family", "--", table.unpack(FAMILY))
    local pids = {}
    for i, name in ipairs({ "own", "nohup", "daemon" }) do
      pids[i] = tonumber(server:expectFile(name .. ".pid", "\n"))
    end
    server:waitUntil(function()
      return server:read(("/proc/%d/comm"):format(pids[2])) == "sleep\n"
    end)
    return table.unpack(pids)
  end

  it("hangs up, and spares what was started with nohup", function()
    local server <close> = H.start()
    local own, nohup, daemon = family(server)
    server:ok("kill", "-t", "family")
    H.waitGone(server, own)
    assert.is_true(Server.isRunning(nohup) and Server.isRunning(daemon))
  end)

  it("--tree has ended all that was ever started there when it returns", function()
    local server <close> = H.start()
    local pids = { family(server) }
    server:ok("kill", "-t", "family", "--tree")
    for _, pid in ipairs(pids) do
      assert.is_false(Server.isRunning(pid))
    end
    assert.same({ "main" }, server:value("lunette.sessions()"))
  end)

  it("closes a pane, a window or a session, and the server ends with the last", function()
    local server <close> = H.start()
    for _, command in ipairs({ "split", "window", "split", "split" }) do
      server:ok(command, "-t", "main", "--", "cat")
    end
    server:ok("kill", "-t", "%5")
    assert.same({ "%1", "%2", "%3", "%4" }, server:value("lunette.panes()"))
    server:ok("kill", "-t", "main:1")
    assert.same({ "%3", "%4" }, server:value("lunette.panes()"))
    local pid = server:info().serverPid
    server:ok("kill", "-t", "main", "--tree")
    H.waitGone(server, pid)
  end)
end)

describe("a habit from tmux", function()
  it("is refused with what to type here, and changes nothing", function()
    local server <close> = H.start()
    for advice, words in pairs({
      ["-h is --right"] = { "split", "-h", "-t", "main" },
      ["-v is --down"] = { "split", "-t", "main", "-v" },
      ["`lunette kill`"] = { "kill-session", "-t", "main" },
      ["did you mean 'ctrl+c'"] = { "send-keys", "-t", "main", "C-c" },
      ["did you mean 'alt+enter'"] = { "send-keys", "-t", "main", "M-Enter" },
      ["put -- before a program"] = { "new", "-d", "top" },
    }) do
      H.fails(server:cli(table.unpack(words)), 2, advice)
    end
    assert.same({ "%1" }, server:value("lunette.panes()"))
  end)

  it("works where the meaning is the same", function()
    local server <close> = H.start()
    H.holds(server:ok("a", "--help"), "Usage: lunette attach")
    for _, words in ipairs({ { "rename-window", "logs" }, { "rename-session", "work" } }) do
      assert.equal(0, server:cli(words[1], words[2], { env = { LUNETTE_PANE = "%1" } }).status)
    end
    assert.equal("%1", server:value("lunette.pane('work:logs')"))
    server:ok("rename-window", "-t", "work:logs", "--", "-x")
    assert.equal("%1", server:value("lunette.pane('work:-x')"))
    H.fails(server:cli("new-session", "-d", "-s", "b", { env = { LUNETTE_PANE = "%1" } }), 1, "option '-d'")
    H.holds(server:ok("close-session", "--help"), "Close the session")
    assert.same({ "work" }, server:value("lunette.sessions()"))
    assert.equal("", server:ok("messages"))
  end)
end)
