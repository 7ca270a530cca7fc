local files = require("tests.support.files")
local helpers = require("tests.proc.helpers")
local natives = require("lunette.natives")
local task = require("lunette.task")
local uv = require("luv")
local wait = require("tests.support.wait")

local failure = helpers.failure

describe("a PtySession", function()
  local folder = helpers.folder()
  local pty
  before_each(function()
    pty = natives.PtySession.new()
  end)

  local function start(command, options, onChunk)
    options = options or {}
    options.command, options.env = command, options.env or {}
    options.env.HOME = folder.path -- away from the profile of whoever runs the specs
    return helpers.start(pty, options, onChunk)
  end

  local function run(...)
    local started = start(...)
    local result = started.task:wait()
    return started.text, result.exitCode
  end

  it("runs a login shell as the leader of a session on a terminal", function()
    files.write(folder.path .. "/.profile", "export FROM_PROFILE=yes")
    local text, code =
      run("[ -t 0 -a -t 1 -a -t 2 ] && : </dev/tty && echo $FROM_PROFILE $$ $(ps -o pgid= -p $$); exit 3")
    assert.matches("^yes (%d+) %1\r\n$", text)
    assert.equal(3, code)
    assert.equal(128 + 15, select(2, run("kill $$")))
  end)

  it("takes cwd, and lays env over the host's with no skip list", function()
    local text =
      run('echo "$(pwd) $HISTFILE $LUNETTE_BUILD"', { cwd = "/usr", env = { HISTFILE = "h", PATH = "" } })
    assert.matches("/usr h " .. os.getenv("LUNETTE_BUILD") .. "\r\n", text, 1, true)
    assert.equal(uv.cwd() .. "\r\n", (run("pwd")))
    assert.matches("cannot be a name", failure(start, ":", { env = { ["a=b"] = "" } }))
  end)

  it("clamps its size", function()
    assert.equal("40 120\r\n", (run("stty size")))
    assert.equal("5 20\r\n", (run("stty size", { cols = -1, rows = 0 })))
    assert.equal("200 400\r\n", (run("stty size", { cols = math.huge, rows = 201 })))
    assert.equal("24 80\r\n", (run("stty size", { cols = 80.5, rows = 24 })))
  end)

  it("resizes with SIGWINCH", function()
    local started = start("trap 'stty size; exit' WINCH; echo ready; while :; do sleep 0.01; done")
    started.expect("ready")
    assert.matches("^rows must be a number", failure(pty.resize, pty, 80))
    pty:resize(1000, 30)
    started.task:wait()
    assert.equal("ready\r\n30 400\r\n", started.text)
  end)

  it("sends any bytes unchanged, and queues them", function()
    local bytes = {}
    for i = 0, 255 do
      bytes[i + 1] = string.char(i)
    end
    local data = table.concat(bytes):rep(4096)
    local started = start(
      "stty raw -echo; echo ready; until [ -e go ]; do sleep 0.01; done; head -c 1048576 >got",
      { cwd = folder.path }
    )
    started.expect("ready")
    assert.matches("^data must be a string", failure(pty.write, pty, 1))
    pty:write(data:sub(1, 100000))
    pty:write("")
    pty:write(data:sub(100001))
    files.write(folder.path .. "/go", "")
    started.task:wait()
    assert.is_true(data == files.read(folder.path .. "/got"))
  end)

  it("refuses input past its limit, and times out with a full queue", function()
    local started = start("stty raw -echo; sleep 30", { timeoutMs = 200 })
    pty:write(("x"):rep(1 << 20))
    assert.matches("^PTY input queue is full", failure(pty.write, pty, ("x"):rep(64 << 20)))
    assert.same({ cancelled = false, timedOut = true }, started.task:wait())
  end)

  it("kills the tree, the group and the foreground group", function()
    local started = start([[
      trap '' HUP TERM; setsid sleep 30 & echo $!; (sleep 30 & echo $!)
      set -m; sh -c '(sleep 30 & echo $!); echo $$ ready; sleep 30'; :]])
    started.expect("ready")
    pty:kill()
    pty:kill()
    assert.same({ cancelled = true, timedOut = false }, started.task:wait())
    local count = 0
    for pid in started.text:gmatch("%d+") do
      assert.is_false(helpers.alive(pid))
      count = count + 1
    end
    assert.equal(4, count)
  end)

  it("kills what is left of the group after the exit", function()
    local started = start("trap '' HUP; sleep 30 & echo $$ $!", {}, function()
      task.await(function() end)
    end)
    local leader, job = started.expect("(%d+) (%d+)")
    wait(function()
      return not helpers.state(leader)
    end)
    pty:kill()
    assert.is_true(started.task:wait().cancelled)
    assert.is_false(helpers.alive(job))
  end)

  it("stops reading 300 ms after the exit, though a job holds the terminal", function()
    local text, code = run("trap '' HUP; sleep 30 & echo $!")
    assert.equal(0, code)
    assert.equal(1, natives.killTree(tonumber(text), 9))
    assert.equal(0, select(2, run("trap '' HUP; while echo more; do :; done &")))
  end)

  it("never cuts off what the child wrote", function()
    local text = run("trap '' HUP; head -c 7000 /dev/zero; sleep 30 & echo $!", {}, function()
      uv.sleep(100)
      task.sleep(250)
    end)
    assert.equal(1, natives.killTree(tonumber(text:sub(7001)), 9))
    assert.equal(("\0"):rep(7000), text:sub(1, 7000))
  end)

  it("repairs UTF-8", function()
    assert.equal("é\u{fffd}a\u{fffd}", (run([[printf '\303\251\377a\360\237']])))
  end)

  it("fails for a bad cwd or a command too long to run, and is idle again", function()
    assert.equal(
      "Failed to spawn PTY command: /no/such: no such file or directory",
      failure(run, ":", { cwd = "/no/such" })
    )
    assert.matches("^Failed to spawn PTY command: .*too long", failure(run, ("#"):rep(4 << 20)))
    assert.equal("ok\r\n", (run("echo ok")))
  end)

  it("ends its program and fails when onChunk raises, and is idle again", function()
    local started = start("echo pid $$.; exec sleep 60", nil, function(text)
      if text:find(".", 1, true) then error("no more", 0) end
    end)
    assert.equal("PTY execution task failed: no more", failure(started.task.wait, started.task))
    assert.is_false(helpers.alive(started.text:match("pid (%d+)")))
    assert.equal("ok\r\n", (run("echo ok")))
  end)

  it("fails if other code reaps its program, as a shell does", function()
    local host = helpers.lua([[
      for _, owner in ipairs { natives.PtySession.new(), natives.Shell.new() } do
        local task = (owner.start or owner.run)(owner, { command = "exit 3" })
        assert(require("tests.proc.native").reapAny() > 0)
        print(select(2, pcall(task.wait, task)))
      end]])
    assert.equal(
      "Failed waiting PTY process: something else reaped it\nShell execution failed: something else reaped bash\n",
      host:wait().stdout
    )
  end)

  describe("by state", function()
    local function expectRefusal(message)
      assert.equal(message, failure(pty.write, pty, "a"))
      assert.equal(message, failure(pty.resize, pty, 80, 24))
      assert.equal(message, failure(pty.kill, pty))
    end

    it("is not running before a start and after the end", function()
      expectRefusal("PTY session is not running")
      run(":")
      expectRefusal("PTY session is not running")
    end)

    it("applies calls in order from the moment it is started", function()
      for ahead = 0, 3, 3 do
        for _ = 1, ahead do
          natives.executeShell({ command = ":" }) -- so that the spawn has to wait its turn
        end
        local started = start("read a; echo got $a; stty size")
        assert.equal("PTY session already running", failure(start, ":"))
        pty:resize(50, 10)
        pty:write("x")
        pty:resize(60, 11)
        pty:write("y\n")
        started.task:wait()
        assert.matches("got xy\r\n11 60\r\n$", started.text)

        started = start("sleep 30")
        pty:kill()
        assert.is_true(started.task:wait().cancelled)
      end
    end)

    it("is no longer available between the end of reading and the end of the task", function()
      local finish
      -- An unfinished character is delivered only when reading has ended.
      local started = start([[printf '\342']], {}, function()
        task.await(function(wake)
          finish = wake
        end)
      end)
      wait(function()
        return finish
      end)
      expectRefusal("PTY session is no longer available")
      assert.equal("PTY session already running", failure(start, ":"))
      finish()
      assert.equal(0, started.task:wait().exitCode)
    end)
  end)
end)
