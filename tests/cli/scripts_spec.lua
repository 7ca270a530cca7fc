local H = require("tests.api.helpers")
local Server = require("tests.support.server")

describe("eval and run", function()
  local server

  setup(function()
    server = H.start({ files = { ["sub/data"] = "in sub" } })
  end)

  teardown(function()
    server:close()
  end)

  for code, printed in pairs({
    ["1 + 1"] = "2\n",
    ["local x = 1"] = "",
    ["print({ a = { 1 } }, setmetatable({}, { __tostring = function() return 'own' end }))"] = '{"a":[1]}\town\n',
    ["lunette.bind('f5', print), lunette.spawn(type, 1)"] = "",
    ["print('a', 1) io.write('b') return 'c', nil, false, 1.5"] = "a\t1\nbc\nnil\nfalse\n1.5\n",
    ["'a\\0\\255\\n'"] = "a\0\255\n",
    ["{ b = { 1, 2.5, false }, a = 'x\\n/\"\\1', c = {} }"] = '{"a":"x\\n/\\"\\u0001","b":[1,2.5,false],"c":[]}\n',
    ["{ math.maxinteger, 0.1, 1 / 3, 0 / 0, '\\255ż', nil, 2 ^ 53 }"] = '[9223372036854775807,0.1,0.33333333333333331,null,"\u{fffd}ż",null,9007199254740992]\n',
    ["{ [1000] = 1 }"] = '{"1000":1}\n',
    ["lunette.pane('main'), { lunette.session('main') }"] = '%1\n["main"]\n',
    ["'n' .. lunette.json.decode('{\"n\": [3]}').n[1], lunette.json.decode('null') == lunette.json.null"] = "n3\ntrue\n",
    ["lunette.sleep(1) return 'waited'"] = "waited\n",
    ["io.output():write('x') io.stdout:write('y'):flush()"] = "xy",
  }) do
    it("print: " .. code, function()
      assert.same({ status = 0, stdout = printed, stderr = "" }, server:cli("eval", code))
    end)
  end

  it("keep standard error apart, and give 1 for an error", function()
    local result = server:cli("eval", "print('out') io.stderr:write('err\\n') error('\\27[2Jfailed')")
    H.fails(result, 1, "err\nlunette: eval:1: ?[2Jfailed")
    assert.equal("out\n", result.stdout)
  end)

  it("pass arguments as text", function()
    server:write("args.lua", "return { arg[0], #arg, ... }")
    local words = { "]] error() --", "", "--help", "a b", "$(x)", "--" }
    assert.same({ "args.lua", 6, table.unpack(words) }, server:json("run", "args.lua", table.unpack(words)))
    assert.equal("'", server:ok("eval", "...", "'"))
  end)

  it("refuse what is no regular file, and name a stray character", function()
    server:run({ "mkfifo", "fifo" })
    for _, command in ipairs({ "run", "check" }) do
      H.fails(server:cli(command, "fifo"), 1, "fifo: not a regular file")
      H.fails(server:cli(command, "/dev/fd/3"), 1, "/dev/fd/3: not a regular file")
      H.fails(
        server:cli(command, server:write("pasted.lua", "\nlocal\u{a0}x")),
        1,
        "pasted.lua:2:",
        "no-break space"
      )
    end
  end)

  it("read standard input, as code or as data", function()
    assert.equal("3", server:ok("eval", "-", { stdin = "return 1 + 2" }))
    assert.equal("x", server:ok("run", "-", "x", { stdin = "#!lunette\nreturn ..." }))
    local code =
      "{ io.read('n', 'n', 'l'), io.read(0), io.read(2), io.read('L'), io.stdin:read('a'), io.read() == nil }"
    assert.same(
      { 1, "", "ab", "c\n", "rest", true },
      server:json("eval", code, { stdin = "1\n\n 2\nabc\nrest" })
    )
    assert.equal(
      "100000",
      server:ok(
        "eval",
        "local n = 0 for _ in io.lines() do n = n + 1 end return n",
        { stdin = ("line\n"):rep(100000) }
      )
    )
  end)

  it("work in the caller's directory and environment, after waits too", function()
    local code = [[
      local pty = ""
      lunette.PtySession.new():start({ command = "cat data" }, function(text) pty = pty .. text end):wait()
      local shell = ""
      lunette.Shell.new():run({ command = "cat data" }, function(text) shell = shell .. text end):wait()
      local handler = lunette.await(function(wake) lunette.every(1, function() wake(io.open("data"):read("a")) end) end)
      return { lunette.run("cat data").output, shell, pty, io.popen("cat data"):read("a"), io.open("data"):read("a"), handler,
        os.getenv("MINE"), lunette.run("printenv MINE").output:sub(1, -2), io.popen("printenv MINE"):read() }]]
    local result = server:json("eval", code, { cwd = "sub", env = { MINE = "in sub" } })
    assert.equal(("in sub,"):rep(9), table.concat(result, ",") .. ",")
  end)

  it("keep their choice of io.output and io.input to themselves", function()
    local code =
      "io.output('chosen') io.write('a') io.close() io.input('chosen') return io.read('a'), io.close(io.popen('true'))"
    assert.equal("a\ntrue\nexit\n0", server:eval(code))
    assert.equal("b", server:ok("eval", "io.write(io.read()) os.exit()", { stdin = "b" }))
  end)

  it("open their caller's streams by name, and no FIFO", function()
    local code = "for line in io.lines('/dev/stdin') do io.open('/dev/stderr', 'w'):write(line) end"
    assert.equal("ab", server:cli("eval", code, { stdin = "a\nb\n" }).stderr)
    server:run({ "mkfifo", "blocker" })
    H.fails(server:cli("eval", "assert(io.open('blocker'))"), 1, "blocker: a FIFO would block the server")
    H.fails(server:cli("eval", "io.lines('blocker')"), 1, "blocker: a FIFO would block the server")
  end)

  it("have written a file that they left open", function()
    server:eval("held = io.open('unclosed', 'w'):write('all of it')")
    assert.equal("all of it", server:read("unclosed"))
  end)

  it("keep a file's globals to itself", function()
    server:write("globals.lua", "mine = ... lunette.sleep(100) return mine")
    local first, second = server:spawn("run", "globals.lua", "a"), server:spawn("run", "globals.lua", "b")
    assert.same({ "a\n", "b\n" }, { first:wait().stdout, second:wait().stdout })
  end)

  it("let handlers print to the caller", function()
    local code = [[local pane = lunette.pane("main")
      local _ <close> = pane:onMatch("ping\\d", print) pane:feed("ping1\n") pane:write("end\n") pane:waitFor("end")]]
    assert.equal("ping1", server:eval(code))
  end)

  it("have os.execute and io.popen as in Lua, without stalling the server", function()
    assert.equal("out\nerr\nnil\nexit\n3", server:eval("os.execute('echo out; echo err >&2; exit 3')"))
    assert.equal("nil\nsignal\n9", server:eval("io.popen('kill -9 $$'):close()"))
    assert.equal("true\nexit\n0", server:eval("io.popen('cat > piped', 'w'):write('a', 1):close()"))
    assert.equal("a1", server:read("piped"))
    assert.equal(300000, #server:cli("eval", "os.execute('head -c 300000 /dev/zero') os.exit()").stdout)
    assert.equal("true", server:eval("(os.execute('sleep 1000 &'))"))
    H.fails(server:cli("eval", "io.popen('true', 'x')"), 1, "mode must be one of")
    local waiting = {}
    for i, call in ipairs({ "os.execute(%q)", "io.popen(%q):read('a')" }) do
      waiting[i] =
        server:spawn("eval", call:format("touch began" .. i .. "; until [ -e go ]; do sleep 0.02; done"))
      server:expectFile("began" .. i)
    end
    server:eval("io.open('go', 'w'):close()")
    assert.same({ 0, 0 }, { waiting[1]:wait().status, waiting[2]:wait().status })
  end)

  for _, signal in ipairs({ "sigint", "sigkill" }) do
    it("end with their caller on " .. signal .. ", with all that they started", function()
      local script = server:spawn(
        "eval",
        [[local name = ...
        local function job(i) return ("echo $$ > %s%d; exec sleep 1000"):format(name, i) end
        local _ <close> = setmetatable({}, { __close = function() lunette.log(name .. " closed") end })
        lunette.command(name, print)
        lunette.every(1, function() ticks = (ticks or 0) + 1 end)
        lunette.uv.new_timer():start(1, 1, function() ticks = (ticks or 0) + 1 end)
        lunette.executeShell { command = job(1) }
        lunette.PtySession.new():start { command = job(2) }
        lunette.spawn(os.execute, job(3))
        local pipe = io.popen(job(4))
        coroutine.wrap(function() pcall(lunette.run, job(5)) lunette.log("went on") end)()]],
        signal
      )
      local pids = {}
      for i = 1, 5 do
        pids[i] = server:expectFile(signal .. i, "\n")
      end
      script:kill(signal)
      for _, pid in ipairs(pids) do
        H.waitGone(server, pid)
      end
      H.lacks(H.expectLog(server, signal .. " closed"), "went on")
      H.fails(server:cli(signal), 2, "unknown command")
      assert.equal(0, server:value("ticks = 0 lunette.sleep(30) return ticks"))
    end)
  end

  it("leave what they registered when they end well", function()
    server:eval("lunette.command('kept', function(ctx, ...) return { io.open('data'):read('a'), ... } end)")
    assert.same({ "in sub", "--flag" }, server:json("kept", "--flag", { cwd = "sub" }))
  end)
end)

describe("a running script", function()
  it("keeps a server that has no session", function()
    local server <close> = Server.start()
    local script = server:spawn("eval", "print(lunette.info().serverPid) io.read()", { stdin = true })
    script:expectText("\n")
    assert.equal("[]", server:ok("ls", "--json"))
    script:write("\n")
    H.waitGone(server, script:wait().stdout)
  end)
end)
