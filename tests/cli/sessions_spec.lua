local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")
local Server = require("tests.support.server")

describe("with no server", function()
  it("--help lists every command, and each has its own", function()
    local server <close> = Server.start()
    local names = {}
    for name in server:ok("--help"):gmatch("\n  (%l[%l-]*)  ") do
      names[#names + 1] = name
      H.holds(server:ok(name, "--help"), "Usage: lunette " .. name)
    end
    assert.is_true(#names >= 30)
    assert.equal(server:ok("send", "--help"), server:ok("help", "send"))
    assert.matches("^lunette %d+%.%d+%.%d+$", server:ok("--version"))
  end)

  it("commands that need one fail and start none", function()
    local server <close> = Server.start()
    for _, words in ipairs({
      { "ls" },
      { "info" },
      { "attach" },
      { "reload" },
      { "events" },
      { "kill-server" },
      { "send", "-t", "a", "b" },
    }) do
      H.fails(server:cli(table.unpack(words)), 1, "no server is running")
      assert.is_false(server:exists(server.socket))
    end
  end)

  it("eval starts one, which ends with the script", function()
    local server <close> = Server.start()
    H.waitGone(server, server:eval("lunette.info().serverPid"))
    H.fails(server:cli("ls"), 1, "no server is running")
  end)

  it("racing starts give one server", function()
    local server <close> = Server.start()
    local starts = {}
    for i = 1, 6 do
      starts[i] = server:spawn("new", "-d", "-s", "s" .. i, "--", "cat")
    end
    for _, start in ipairs(starts) do
      H.fails(start:wait(), 0)
    end
    assert.equal(6, #server:json("ls", "--json"))
  end)
end)

describe("bad usage", function()
  local server

  setup(function()
    server = H.start()
  end)

  teardown(function()
    server:close()
  end)

  for _, case in ipairs({
    { "unknown command 'spilt'; did you mean 'split'?", "spilt" },
    { "unknown option '--nope'", "--nope" },
    { "the command is empty", "" },
    { "-S needs the path of a socket", "-S" },
    { "unknown option '--nope'", "ls", "--nope" },
    { "too many arguments", "new", "-d", "vim" },
    { "'0' is not a number from 1 to 2000", "new", "-d", "-x", "0" },
    { "a target must be given with -t", "send", "x" },
    { "the target is empty", "kill", "-t", "" },
    { "missing argument 'text'", "send", "-t", "main" },
    { "did you mean 'enter'?", "send-keys", "-t", "main", "entre" },
    { "can not be used together", "split", "-t", "main", "--right", "--down" },
    { "'big' is not", "split", "-t", "main", "--size", "big" },
    { "wait needs --for REGEX or --exit", "wait", "-t", "main" },
    { "lunette: bad pattern: missing closing", "wait", "-t", "main", "--for", "(" },
    { "'1s' is not a number", "wait", "-t", "main", "--exit", "--timeout", "1s" },
    { "resize needs -x COLS or -y ROWS", "resize", "-t", "main" },
    { "cannot be given with --output", "pipe", "-t", "main", "-o", "f", "--", "cat" },
    { "Usage: lunette eval", "eval" },
    { "Usage: lunette run", "run" },
    { "unknown command 'nope'", "help", "nope" },
  }) do
    it("gives 2: " .. table.concat(case, " ", 2), function()
      local result = server:cli(table.unpack(case, 2))
      H.fails(result, 2, case[1])
      assert.equal("", result.stdout)
    end)
  end

  for _, case in ipairs({
    { "no session named 'mai'", "send", "-t", "mai", "x" },
    { "session 'main' has no window '2'", "send", "-t", "main:2", "x" },
    { "session 'main' has no window ''", "kill", "-t", "main:" },
    { "no pane %99", "capture", "-t", "%99" },
    { "a session named 'main' exists already", "new", "-d", "-s", "main" },
    { "cannot hold ':'", "new", "-d", "-s", "a:b" },
    { "without control characters", "new", "-d", "-s", "a\27[2J" },
    { "cannot run no-such-program: No such file", "new", "-d", "--", "no-such-program" },
    { "cannot run no-such-program: No such file", "split", "-t", "main", "--", "no-such-program" },
    { "cannot run no-such-program: No such file", "window", "-t", "main", "--", "no-such-program" },
    { "cannot run no-such-program: No such file", "float", "-t", "main", "--", "no-such-program" },
    { "cannot enter /no/where", "new", "-d", "-c", "/no/where" },
    { "too small to give up 40 cells", "split", "-t", "main", "--size", "40" },
    { "not a terminal", "new" },
    { "not a terminal", "attach" },
    { "not a terminal" },
    { "no client is attached to session 'main'", "detach", "-t", "main" },
    { "cannot read", "run", "absent.lua" },
    { "Is a directory", "run", "." },
  }) do
    it("gives 1 and changes nothing: " .. table.concat(case, " ", 2):gsub("%c", "?"), function()
      local before = server:ok("ls", "--json")
      H.fails(server:cli(table.unpack(case, 2)), 1, case[1])
      assert.equal(before, server:ok("ls", "--json"))
    end)
  end
end)

describe("new", function()
  it("-d gives the pane exactly that size, and runs its words with no shell", function()
    local server <close> = Server.start({ files = { ["sub dir/keep"] = "" } })
    local script =
      'stty size; pwd; echo "$1" $TERM $COLORTERM $LUNETTE_PANE $FROM; test -S "$LUNETTE_SOCKET" && echo ok; cat'
    local words = {
      "new",
      "-d",
      "-s",
      "a b",
      "-c",
      "sub dir",
      "-x",
      97,
      "-y",
      7,
      "--",
      "sh",
      "-c",
      script,
      "sh",
      "$(x);'",
    }
    words[#words + 1] = { env = { FROM = "caller" } }
    assert.equal("", server:ok(table.unpack(words)))
    server:expectCapture(
      "a b",
      ("7 97\n%s/sub dir\n$(x);' xterm-256color truecolor %%1 caller\nok\n"):format(server.home)
    )
  end)

  it("numbers sessions that have no name", function()
    local server <close> = Server.start()
    server:ok("new", "-d")
    server:ok("new", "-d")
    assert.same({ "main", "main-2" }, server:value("lunette.sessions()"))
  end)
end)

describe("ls and info", function()
  it("describe every session, window and pane", function()
    local server <close> = H.start()
    server:ok("window", "-t", "main", "-n", 'b"\\ż', "--", "sh", "-c", "exit 3")
    assert.equal(3, server:cli("wait", "-t", "%2", "--exit").status)
    local session = server:json("ls", "--json")[1]
    local first, second = session.windows[1].panes[1], session.windows[2].panes[1]
    assert.same(
      { "main", "cat", 'b"\\ż' },
      { session.name, session.windows[1].name, session.windows[2].name }
    )
    assert.same(
      { "%1", 40, 10, server.home },
      { first.id, first.cols, first.rows, first.cwd, first.exitCode }
    )
    assert.is_true(Server.isRunning(first.pid))
    assert.same({ "%2", 3 }, { second.id, second.exitCode })
    assert.matches("^main\n  1:cat\n    %%1 +40x10 +cat .*exited 3", server:ok("ls"))
  end)

  it("name the server's processes and socket", function()
    local server <close> = H.start()
    local info = server:info()
    assert.same({ server.socket, server:ok("--version") }, { info.socket, "lunette " .. info.version })
    assert.is_true(Server.isRunning(info.serverPid) and Server.isRunning(info.keeperPid))
    assert.matches("serverPid +" .. info.serverPid, server:ok("info"))
  end)
end)

describe("kill-server", function()
  it("ends the server, the keeper, the panes and other callers", function()
    local server <close> = H.start()
    local info, pid = server:info(), server:value("lunette.pane('main').pid")
    local other = server:spawn("eval", "print('here') lunette.sleep(1e9)")
    other:expectText("here")
    server:ok("kill-server")
    H.fails(other:wait(), 1, "the server ended")
    for _, gone in ipairs({ info.serverPid, info.keeperPid, pid }) do
      H.waitGone(server, gone)
    end
  end)
end)

describe("attach and detach", function()
  it("with no command, attaches to the last session", function()
    local server <close> = H.start()
    server:ok("new", "-d", "-s", "later", "--", "sh", "-c", "echo the later one; cat")
    local screen <close> = Screen.start({ server = server })
    screen:expectText("the later one")
    server:ok("detach", "-t", "later")
    assert.equal(0, (screen:waitExit()))
    screen:expectText("[detached from later]")
    assert.equal(2, #server:json("ls", "--json"))
  end)

  it("from inside a pane, switch and detach that client", function()
    local screen <close> = Screen.start({ args = { "new", "-s", "first" } })
    screen:expectText("$")
    screen.server:ok("new", "-d", "-s", "second")
    screen:type("lunette; lunette attach second\r")
    H.eventually(screen.server, "#lunette.clients() == 1 and lunette.clients()[1].session.name == 'second'")
    screen.server:expectCapture("first", "this is a pane of lunette already")
    screen:type("lunette detach\r")
    assert.equal(0, (screen:waitExit()))
  end)

  it("--read-only shows, and types nothing", function()
    local server <close> = H.start()
    local screen <close> = Screen.start({ server = server, args = { "attach", "main", "--read-only" } })
    server:ok("send", "-t", "main", "shown")
    screen:expectText("shown")
    screen:sendKeys("x", "ctrl+b", "c", "ctrl+b", "d")
    screen:waitExit()
    assert.matches("^shown\n", server:ok("capture", "-t", "main"))
    assert.equal(1, server:value("#lunette.panes()"))
  end)

  it("fails for an unknown session, and leaves the terminal alone", function()
    local server <close> = H.start()
    local screen <close> = Screen.start({ server = server, args = { "attach", "nope" } })
    assert.equal(1, (screen:waitExit()))
    screen:expect({ "lunette: no session named 'nope'" })
  end)
end)
