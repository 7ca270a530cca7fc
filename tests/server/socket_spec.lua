local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local Wire = require("tests.server.wire")
local files = require("tests.support.files")
local helpers = require("tests.server.helpers")
local uv = require("luv")

local NOBODY = 65534
local asRoot = uv.getuid() == 0 and it or pending

local function chmod(path, mode)
  assert(uv.fs_chmod(path, tonumber(mode, 8)))
end

local function modeOf(path)
  return ("%o"):format(uv.fs_stat(path).mode & 511)
end

describe("the socket", function()
  it("and its folder are private, whatever the umask", function()
    local server <close> = Server.start()
    helpers.under(server, "umask 0;", "new", "-d")
    assert.same({ "600", "700" }, { modeOf(server.socket), modeOf(server.socket .. ".d") })
  end)

  it("comes back when it is removed", function()
    local server <close> = Server.start()
    helpers.session(server, "main")
    local before = server:info()
    for _ = 1, 2 do
      assert(os.remove(server.socket))
      assert.matches("^main\n", server:ok("ls"))
    end
    assert.same(before, server:info())
  end)

  it("comes back with the folders around it, and with its lock", function()
    local server <close> = Server.start()
    server.socket = server.root .. "/folder/socket"
    server.env.LUNETTE_SOCKET = server.socket
    helpers.session(server, "main")
    local before = server:info()
    for _, path in ipairs({ server.root .. "/folder", server.socket .. ".d/lock" }) do
      files.remove(path)
      server:waitUntil(function()
        return server:exists(server.socket) and server:exists(server.socket .. ".d/lock")
      end)
      assert.same(before, server:info())
    end
    helpers.crash(server)
    assert.matches("^main\n", server:ok("ls"))
  end)

  it("of a server that is gone is replaced", function()
    local server <close> = Server.start()
    helpers.session(server, "old")
    helpers.powerCut(server)
    assert.equal("lunette: no server is running\n", server:cli("ls").stderr)
    helpers.session(server, "new")
    assert.matches("^new\n", server:ok("ls"))
  end)

  it("gets one server however many start at once", function()
    local server <close> = Server.start()
    local starts = {}
    for i = 1, 20 do
      starts[i] = server:spawn("new", "-d", "-s", "s" .. i, "--", "cat")
    end
    for _, start in ipairs(starts) do
      assert.equal("", start:wait().stderr)
    end
    assert.equal(20, #server:json("ls", "--json"))
  end)

  it("loses no command that comes while an empty server ends", function()
    local server <close> = Server.start()
    local loops = {}
    for i = 1, 3 do
      loops[i] =
        helpers.spawn(server, "/bin/sh", "-c", "for i in $(seq 40); do lunette eval 'return 1' || exit; done")
    end
    for _, loop in ipairs(loops) do
      assert.same({ "", ("1\n"):rep(40) }, { loop:wait().stderr, loop.stdout })
    end
  end)

  it("goes with the last session, and so do both daemons", function()
    local server <close> = Server.start()
    helpers.session(server, "main")
    local info = server:info()
    server:ok("kill", "-t", "main")
    helpers.expectGone(server, info.serverPid)
    helpers.expectGone(server, info.keeperPid)
    assert.is_false(server:exists(server.socket))
  end)
end)

describe("a place for the socket", function()
  local function expectRefusal(server, message, ...)
    for _, words in ipairs({ { "ls" }, { "new", "-d" } }) do
      local result = server:cli(table.unpack(... and { "-S", ..., table.unpack(words) } or words))
      assert.equal(1, result.status)
      assert.matches(message, result.stderr)
    end
  end

  it("is refused if others could change it", function()
    local server <close> = Server.start()
    chmod(server.root, "777")
    expectRefusal(server, "is open to other users %(mode 777%)")
    chmod(server.root, "700")
    files.makeFolder(server.socket .. ".d")
    chmod(server.socket .. ".d", "750")
    expectRefusal(server, "socket%.d is open to other users %(mode 750%)")
    uv.fs_rmdir(server.socket .. ".d")
    uv.fs_symlink(server.home, server.socket .. ".d")
    expectRefusal(server, "is not a directory")
  end)

  asRoot("is refused if it is another user's", function()
    local server <close> = Server.start()
    assert(uv.fs_chown(server.root, NOBODY, NOBODY))
    expectRefusal(server, "belongs to another user")
  end)

  it("is refused if a file is there, which is kept", function()
    local server <close> = Server.start()
    expectRefusal(server, "exists and is not a socket", server:write("notes", "mine"))
    assert.equal("mine", server:read("notes"))
  end)

  it("is refused if its path is too long", function()
    local server <close> = Server.start()
    expectRefusal(server, "path is too long", server:path(("x"):rep(200)))
  end)
end)

describe("another user", function()
  local function asNobody(server, ...)
    return server:run({
      files.which("setpriv"),
      "--reuid",
      tostring(NOBODY),
      "--regid",
      tostring(NOBODY),
      "--clear-groups",
      ...,
    }, { cwd = "/" })
  end

  asRoot("is turned away, even from a socket that has been opened to all", function()
    local server <close> = Server.start()
    helpers.session(server, "main")
    chmod(server.root, "755")
    chmod(server.socket, "666")
    local script = [[
      local uv = require "luv"
      local pipe = uv.new_pipe()
      pipe:connect(os.getenv "LUNETTE_SOCKET", function(problem)
        io.write(problem or "connected")
        pipe:read_start(function(_, bytes) io.write(bytes or ", closed") pipe:close() end)
      end)
      uv.run()]]
    assert.equal("connected, closed", asNobody(server, files.which("lua5.4"), "-e", script).stdout)
  end)

  asRoot("who listens in a shared folder is told nothing", function()
    local server <close> = Server.start()
    chmod(server.root, "1777")
    local script = [[
      local uv = require "luv"
      local listener, pipe = uv.new_pipe(), uv.new_pipe()
      listener:bind(os.getenv "LUNETTE_SOCKET")
      listener:listen(1, function()
        listener:accept(pipe)
        pipe:read_start(function(_, bytes) io.write(bytes or "nothing") pipe:close() listener:close() end)
      end)
      uv.run()]]
    server:run({ "/bin/sh", "-c", "(until lunette ls 2>&1 | grep another; do sleep 0.1; done) >ls 2>&1 &" })
    assert.equal("nothing", asNobody(server, files.which("lua5.4"), "-e", script).stdout)
    server:expectFile("ls", "belongs to another user")
  end)
end)

describe("a read-only client", function()
  it("cannot type, paste, click or run a binding, after a crash either", function()
    local server <close> = Server.start({
      config = [[local lunette = require "lunette"
        lunette.bind("f5", function() RAN = true end)
        lunette.bind("f6", function() lunette.pane("main"):feed("mark") end, { readOnly = true })]],
    })
    helpers.session(server, "main", [[stty raw -echo; printf '\033[?1000hready'; exec cat >got]])
    local screen <close> = Screen.start({ server = server, args = { "attach", "--read-only" } })
    screen:expectText("ready")
    for round = 1, 2 do
      screen:type("typed\r\27[<0;2;2M\27[<0;2;2m")
      screen:paste("pasted")
      screen:sendKeys("f5", "ctrl+b", "c", "ctrl+b", ":")
      screen:type("RAN = true\r")
      screen:sendKeys("f6")
      screen:expectText(("mark"):rep(round))
      assert.same({ 1, false }, server:value("{ #lunette.panes(), RAN or false }"))
      helpers.expectCheckpoint(server, ("mark"):rep(round))
      helpers.crash(server)
    end
    server:ok("send", "-t", "main", "end")
    assert.equal("end", server:expectFile("got", "end"))
  end)
end)

describe("rubbish on the socket", function()
  it("costs only that connection", function()
    local server <close> = Server.start()
    helpers.session(server, "main")
    local before = server:info()
    local huge <close> = Wire.connect(server)
    huge.pipe:write(string.pack("<I4B", (128 << 20) + 1, Wire.HELLO))
    huge:expectEnd()
    local hello <close> = Wire.connect(server)
    hello:send(Wire.HELLO, "\255\255")
    assert.equal(1, (hello:expectExit()))
    local restart <close> = Wire.connect(server)
    restart:send(Wire.RESTART, "\1\100/bin")
    assert.matches("the request is damaged", (select(2, restart:expectExit())))
    local silent <close> = Wire.connect(server)
    for kind = 2, 255 do
      silent:send(kind, "\255\255\255")
    end
    assert.same(before, server:info())
  end)
end)
