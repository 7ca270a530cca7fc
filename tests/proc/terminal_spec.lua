-- Ptys and system calls as panes and the daemons use them, from C.
local files = require("tests.support.files")
local helpers = require("tests.proc.helpers")
local native = require("tests.proc.native")
local task = require("lunette.task")
local uv = require("luv")
local wait = require("tests.support.wait")

local folder = helpers.folder()
local opened = {}

after_each(function()
  for _, terminal in ipairs(opened) do
    terminal.pty:close()
  end
  opened = {}
end)

---The result has the `text` so far, and each other event's latest value under its name.
local function open(options, onEvent)
  if type(options) == "string" then options = { argv = { "sh", "-c", options } } end
  options.env, options.cwd = options.env or { "PATH=" .. os.getenv("PATH") }, options.cwd or folder.path
  local terminal = { text = "" }
  local pty, code, step = native.open(function(event, value)
    if event == "data" then terminal.text = terminal.text .. value end
    terminal[event] = value or true
    if onEvent then onEvent(event, value) end
  end, options)
  if not pty then return nil, code, step end
  terminal.pty, opened[#opened + 1] = pty, terminal
  function terminal.expect(pattern)
    return wait(function()
      return terminal.text:match(pattern)
    end, function()
      return ("%q in %q"):format(pattern, terminal.text)
    end)
  end
  function terminal.wait()
    return wait(function()
      return terminal["end"]
    end)
  end
  return terminal
end

---How often the loop turns in a tenth of a second.
local function idleTurns()
  local turns, check = 0, uv.new_check()
  check:start(function()
    turns = turns + 1
  end)
  task.sleep(100)
  check:close()
  return turns
end

describe("a pty", function()
  it("has its exact size, IUTF8 and raw bytes, and no other descriptor", function()
    local extra = uv.fs_open("/dev/null", "r", 0)
    local terminal =
      open([[stty size; stty -a | grep -o '.iutf8'; printf '\377'; ls -1 /dev/fd | wc -l; exit 3]])
    uv.fs_close(extra)
    assert.equal(3, terminal.wait())
    assert.matches("^3 7\r\n iutf8\r\n\255 *4\r\n$", terminal.text) -- the fourth is ls's own
  end)

  it("gives its program default signals", function()
    local script = files.write(
      folder.path .. "/script.lua",
      ("package.path, package.cpath = %q, %q "):format(package.path, package.cpath)
        .. 'print(require("lunette.natives").PtySession.new():start({ command = "kill -INT $$" }):wait().exitCode)'
    )
    local host = helpers.lua(([[os.execute("trap '' INT; exec $LUNETTE_LUA %s")]]):format(script))
    assert.equal("130\n", host:wait().stdout)
  end)

  it("looks its program up in the PATH that it is given, and runs a script with no #!", function()
    files.write(folder.path .. "/bin/tool", "echo ran $1")
    assert.same({ nil, "EACCES", "exec" }, { open({ argv = { "tool" }, env = { "PATH=/no/such:bin" } }) })
    uv.fs_chmod(folder.path .. "/bin/tool", tonumber("755", 8))
    open({ argv = { "tool", "it" }, env = { "PATH=/no/such:bin" } }).expect("ran it")
    assert.same({ nil, "ENOENT", "exec" }, { open({ argv = { "sh" }, env = { "PATH=bin" } }) })
    assert.same({ nil, "ENOENT", "cwd" }, { open({ argv = { "sh" }, cwd = "/no/such" }) })
  end)

  it("costs one descriptor, and no wake-ups", function()
    open(":").wait()
    local before = helpers.descriptors()
    for _ = 1, 10 do
      open("echo ready; exec cat").expect("ready")
    end
    assert.equal(before + 10, helpers.descriptors())
    assert.is_true(idleTurns() <= 4)
  end)

  it("tells of the exit before it reaps, and reaps after a close too", function()
    local terminal, state
    terminal = open("exit 2", function(event)
      if event == "exit" then state = helpers.state(terminal.pty:info().pid) end
    end)
    assert.same({ 2, 2, "Z" }, { terminal.wait(), terminal.exit, state })

    terminal = open("echo ready; exec cat")
    terminal.expect("ready")
    local pid = terminal.pty:info().pid
    terminal.pty:close()
    wait(function()
      return not helpers.state(pid)
    end)
    assert.is_nil(terminal.exit)
  end)

  for _, event in ipairs({ "data", "batch", "written", "exit", "end" }) do
    it("may be closed from its " .. event .. " callback", function()
      local terminal, after
      terminal = open("stty raw -echo; head -c 100000", function(name)
        after = after and after + 1
        if name == event and not after then
          terminal.pty:close()
          after = 0
        end
      end)
      terminal.pty:write(("abc\n"):rep(100000))
      wait(function()
        return after
      end)
      task.sleep(20)
      assert.equal(0, after)
    end)
  end

  it("rests while a program that closed its terminal runs on, and hears it again", function()
    local terminal = open(
      [[
      exec <&- >&- 2>&-; touch closed; until [ -e go ]; do sleep 0.01; done; echo back >/dev/tty; exit 4]]
    )
    wait(function()
      return files.read(folder.path .. "/closed")
    end)
    terminal.pty:write(("a"):rep(200000))
    wait(function()
      return idleTurns() <= 4
    end)
    assert.is_nil(terminal["end"])
    files.write(folder.path .. "/go", "")
    assert.equal(4, terminal.wait())
    assert.matches("back", terminal.text)
  end)

  it("holds its output and its end while paused", function()
    local terminal = open("echo last")
    terminal.pty:pause(true)
    wait(function()
      return terminal.exit
    end)
    task.sleep(350)
    assert.same({ "" }, { terminal.text, terminal["end"] })
    terminal.pty:pause(false)
    assert.same({ 0, "last\r\n" }, { terminal.wait(), terminal.text })
  end)

  it("shares a budget for each turn among floods, and starves none", function()
    local inTurn, totals = 0, {}
    for i = 1, 20 do
      totals[i] = 0
      open("exec cat /dev/zero", function(event, bytes)
        if event ~= "data" then return end
        inTurn, totals[i], opened[i].text = inTurn + #bytes, totals[i] + #bytes, ""
      end)
    end
    local turns = {}
    while math.min(table.unpack(totals)) < 200000 do
      uv.sleep(#turns < 50 and 2 or 0) -- so that every pty is full
      inTurn = 0
      uv.run("once")
      turns[#turns + 1] = inTurn
    end
    table.sort(turns)
    -- A pty's first large read is outside the budget, so only the usual turn is within it.
    assert.is_true(turns[#turns * 3 // 4] <= 36 * 1024)
  end)

  it("knows its foreground program and whether it echoes", function()
    local terminal =
      open("cd /usr; echo ready; read a; stty -echo; set -m; sh -c 'echo $$ job; exec sleep 30'; :")
    terminal.expect("ready")
    local info = terminal.pty:info()
    assert.same({ info.pid, 1 }, { info.foreground, info.echoes })
    terminal.pty:write("\n")
    local job = tonumber((terminal.expect("(%d+) job")))
    info = terminal.pty:info()
    assert.same({ job, 0 }, { info.foreground, info.echoes })
    wait(function()
      return native.describe(job) == "sleep"
    end)
    wait(function()
      return select(3, native.describe(job)) == "sleep\00030\0"
    end)
    assert.equal("/usr", (select(2, native.describe(job))))
    native.kill(9, { pid = info.pid })
  end)

  describe("that is adopted", function()
    local function adopt(command)
      local original = open(command)
      original.pty:pause(true)
      local info = original.pty:info()
      local terminal = open({ fd = info.fd, pid = info.pid })
      original.pty:close()
      return terminal, info.pid
    end

    it("works, and ends with the status that is reported", function()
      local terminal, pid = adopt("read a; echo got $a")
      terminal.pty:write("x\n")
      helpers.expectGone(pid)
      terminal.pty:reportExit(7)
      assert.is_nil(terminal.exit)
      assert.same({ 7, 7 }, { terminal.wait(), terminal.exit })
      assert.matches("got x", terminal.text)
    end)

    it("ends with an unknown status if none comes", function()
      assert.equal(-1, adopt("sleep 0.1").wait())
    end)

    it("notices that when typed into, if a job holds the terminal", function()
      local terminal, pid = adopt("trap '' HUP; sleep 30 & echo $! ready; read a")
      local job = terminal.expect("(%d+) ready")
      terminal.pty:write("\n")
      wait(function()
        return not helpers.state(pid)
      end)
      terminal.pty:write("a")
      assert.equal(-1, terminal.wait())
      native.kill(9, { pid = tonumber(job) })
    end)
  end)
end)

describe("the system", function()
  it("names the peer of a socket", function()
    local ends = assert(uv.socketpair())
    assert.same({ uv.getuid(), math.tointeger(uv.os_getpid()) }, { native.peer(ends[1]) })
    uv.fs_close(ends[1])
    uv.fs_close(ends[2])
  end)

  it("makes a file with no name, and gives back part of it", function()
    local fd = native.memoryFile()
    uv.fs_write(fd, ("a"):rep(3 * 65536), 0)
    local full = uv.fs_fstat(fd)
    native.releaseRange(fd, 65536, 65536)
    assert.equal(0, full.nlink)
    assert.is_true(uv.fs_fstat(fd).blocks < full.blocks)
    assert.equal("a\0", uv.fs_read(fd, 2, 65535))
    assert.equal("\0a", uv.fs_read(fd, 2, 2 * 65536 - 1))
    uv.fs_close(fd)
  end)

  it("raises our limit on descriptors, and not our children's", function()
    local host = helpers.lua([[
      local native = require "tests.proc.native"
      native.fileLimit(100)
      native.fileLimit("raise")
      print(native.fileLimit() > 100)
      native.open(function(event, text)
        if event == "data" then io.write(text) end
      end, { argv = { "/bin/sh", "-c", "ulimit -n" }, env = {} })
      collectgarbage("stop")
      uv.run()]])
    assert.equal("true\n100\r\n", host:wait().stdout)
  end)
end)
