-- Results, arguments and callbacks, and how tasks meet the runtime's coroutines.
local files = require("tests.support.files")
local helpers = require("tests.proc.helpers")
local natives = require("lunette.natives")
local task = require("lunette.task")
local uv = require("luv")
local wait = require("tests.support.wait")

local failure = helpers.failure

---Runs `fn` as a task with this context, and returns what it returned.
local function within(context, fn)
  local results
  task.start({
    context = context,
    onDone = function(...)
      results = { ... }
    end,
  }, fn)
  wait(function()
    return results
  end)
  assert(results[1], results[2])
  return table.unpack(results, 2)
end

describe("lunette.natives", function()
  it("names every export that the core lacks", function()
    local host = helpers.lua([[
      package.loaded["lunette.natives"] = nil
      local core = package.loaded["lunette.core"]
      core.Shell, core.killTree, core.matchesLegacySequence = nil, nil, nil
      print(select(2, pcall(require, "lunette.natives")))]])
    assert.equal(
      "Native module is missing exports: Shell, killTree, matchesLegacySequence\n",
      host:wait().stdout
    )
  end)

  it("links neither curses nor Lua", function()
    local module = files.read(assert(package.searchpath("lunette.core", package.cpath)))
    assert.is_truthy(module:find("libuv", 1, true))
    assert.is_nil(module:find("libncurses", 1, true))
    assert.is_nil(module:find("liblua5.4.so", 1, true))
  end)

  it("lets a script end right after any kind of run", function()
    for _, source in ipairs({
      'natives.run { command = "echo a", timeoutMs = 30000 }',
      'natives.run { command = "sleep 0.3 &", timeoutMs = 30000 }',
      'natives.run { command = "sleep 30", timeoutMs = 10 }',
      'pcall(natives.run, { command = ":", cwd = "", timeoutMs = 30000 })',
      'natives.PtySession.new():start({ command = "sleep 30", timeoutMs = 10 }):wait()',
      'local shell = natives.Shell.new() shell:run { command = "sleep 30", timeoutMs = 30000 } shell:abort()',
    }) do
      local host = helpers.lua(source):wait()
      assert.same({ 0, "" }, { host.status, host.stderr }, source)
    end
  end)

  it("leaves the children of luv and of io.popen to them", function()
    local pipe = io.popen("exit 4")
    local process = helpers.lua("os.exit(5)")
    for _ = 1, 20 do
      assert.equal(6, natives.run("exit 6").exitCode)
    end
    assert.equal(5, process:wait().status)
    assert.equal(4, select(3, pipe:close()))
  end)
end)

describe("a task", function()
  local folder = helpers.folder()

  it("gives the same result or error on every wait", function()
    local done = natives.executeShell({ command = "exit 3" })
    assert.same({ exitCode = 3, cancelled = false, timedOut = false }, done:wait())
    assert.equal(done:wait(), done:wait())
    local failed = natives.executeShell({ command = ":", cwd = "/no/such" })
    assert.equal(failure(failed.wait, failed), failure(failed.wait, failed))
  end)

  it("has all the text as output from run", function()
    local seen = ""
    local result = natives.run("printf 'a\\0b\\xff\\xe2\\x82'", function(text)
      seen = seen .. text
    end)
    assert.equal("a\0b\u{fffd}\u{fffd}", result.output)
    assert.equal(result.output, seen)
    assert.equal("", natives.run(":").output)
  end)

  it("holds a character that is split across reads", function()
    local chunks = {}
    local command = "printf 'a\\xe2\\x82'; until [[ -e go ]]; do sleep 0.01; done; printf '\\xac'"
    natives.run({ command = command, cwd = folder.path }, function(text)
      chunks[#chunks + 1] = text
      files.write(folder.path .. "/go", "")
    end)
    assert.same({ "a", "€" }, chunks)
  end)

  it("raises at the call for a wrong argument, and names it", function()
    local pty, shell = natives.PtySession.new(), natives.Shell.new()
    for _, start in ipairs({
      natives.executeShell,
      function(...)
        shell:run(...)
      end,
      function(...)
        pty:start(...)
      end,
    }) do
      for message, options in pairs({
        ["^options must be a table"] = 1,
        ["^command must be a string, got nil"] = {},
        ["^command must be a string, got 1"] = { command = 1 },
        ["^command must not contain a NUL"] = { command = "a\0" },
        ["^cwd must be a string"] = { command = "", cwd = {} },
        ["^cwd must not contain a NUL"] = { command = "", cwd = "\0" },
        ["^env must be a table"] = { command = "", env = "A=1" },
        ["^env.A must be a string"] = { command = "", env = { A = 1 } },
        ["^env.A must not contain a NUL"] = { command = "", env = { A = "\0" } },
        ["^a name in env must be a string"] = { command = "", env = { "A=1" } },
        ["^a name in env must not contain a NUL"] = { command = "", env = { ["\0"] = "" } },
        ["^timeoutMs must be a number"] = { command = "", timeoutMs = "1" },
        ["^timeoutMs must be a number, got %-?nan"] = { command = "", timeoutMs = 0 / 0 },
        ["^timeoutMs must be 0 or more"] = { command = "", timeoutMs = -1 },
        ["^signal must be the signal"] = { command = "", signal = natives.AbortController.new() },
        ["^unknown option timeout;"] = { command = "", timeout = 1 },
      }) do
        assert.matches(message, failure(start, options))
      end
      assert.matches("^onChunk must be a function", failure(start, { command = "" }, "print"))
    end
    assert.matches("^sessionEnv must be a table", failure(natives.Shell.new, { sessionEnv = 1 }))
    assert.matches("^snapshotPath must be a string", failure(natives.Shell.new, { snapshotPath = 1 }))
    assert.matches("shell:run%(options%)", failure(shell.run, { command = "" }))
    assert.equal(0, pty:start({ command = ":" }):wait().exitCode)
  end)

  it("is not changed by later changes to its options", function()
    local shell, options = natives.Shell.new(), { command = "echo $A", env = { A = "1" } }
    shell:run({ command = ":" })
    local run = helpers.start(shell, options)
    options.command, options.env.A = "echo other", "2"
    run.task:wait()
    assert.equal("1\n", run.text)
  end)

  it("ends only itself when onChunk raises", function()
    local other =
      helpers.start(nil, { command = "until [[ -e go ]]; do sleep 0.01; done", cwd = folder.path })
    for owner, label in pairs({ [natives.Shell.new()] = "Shell", [natives.PtySession.new()] = "PTY" }) do
      local calls = 0
      local run = helpers.start(owner, "echo $$; while :; do echo more; sleep 0.01; done", function()
        calls = calls + 1
        error("oops", 0)
      end)
      assert.equal(label .. " execution task failed: oops", failure(run.task.wait, run.task))
      assert.equal(1, calls)
      assert.is_false(helpers.alive(run.text:match("%d+")))
      assert.equal(0, select(2, helpers.run(owner, ":")))
    end
    files.write(folder.path .. "/go", "")
    assert.equal(0, other.task:wait().exitCode)
  end)

  it("reads no further while onChunk waits, and loses nothing", function()
    for _, owner in ipairs({ natives.Shell.new(), natives.PtySession.new() }) do
      local command = "head -c 1000000 /dev/zero; touch done; printf '\\342'"
      local busy, held = false, nil
      local text = helpers.run(owner, { command = command, cwd = folder.path }, function()
        assert.is_false(busy)
        busy = true
        task.sleep(held and 0 or 100)
        held = held or files.list(folder.path)
        busy = false
      end)
      assert.same({}, held)
      assert.is_false(busy)
      assert.is_true(text == ("\0"):rep(1000000) .. "\u{fffd}")
      os.remove(folder.path .. "/done")
    end
  end)

  it("may start and wait for other commands in onChunk", function()
    local inner
    natives.run("echo outer", function(text)
      inner = text .. natives.run("echo inner").output
    end)
    assert.equal("outer\ninner\n", inner)
  end)

  describe("in a coroutine of the runtime", function()
    it("yields, and gives onChunk the same context", function()
      local context, seen, result = {}, nil, nil
      task.start({ context = context }, function()
        result = natives.run("echo a", function()
          seen = task.context()
        end)
      end)
      assert.is_nil(result)
      wait(function()
        return result
      end)
      assert.equal(context, seen)
    end)

    it("takes the context's directory and environment for the host's", function()
      files.makeFolder(folder.path .. "/sub")
      within({ cwd = folder.path, env = { PATH = os.getenv("PATH"), A = "1" } }, function()
        for _, owner in ipairs({ natives.Shell.new(), natives.PtySession.new() }) do
          local text = helpers.run(owner, 'printf "$(pwd) $A ${LUNETTE_BUILD-none}"')
          assert.equal(folder.path .. " 1 none", text)
          assert.equal(
            folder.path .. "/sub",
            (helpers.run(owner, { command = 'printf "$(pwd)"', cwd = "sub" }))
          )
        end
      end)
    end)

    it("needs the context's directory only if it is given no other", function()
      within({ cwd = folder.path .. "/gone" }, function()
        assert.matches("^Failed to set cwd: .*/gone: ", failure(natives.run, ":"))
        assert.equal("/usr\n", natives.run({ command = "pwd", cwd = "/usr" }).output)
      end)
    end)

    it("is cancelled with the coroutine that waits for it", function()
      local run
      local waiter = task.start({}, function()
        run = helpers.start(nil, "echo ready; sleep 30")
        run.task:wait()
      end)
      run.expect("ready")
      task.cancel(waiter)
      assert.is_true(run.task:wait().cancelled)
    end)

    it("is among the context's running commands until it settles", function()
      local context = { running = {} }
      local tasks = within(context, function()
        natives.run(":")
        assert.same({}, context.running)
        local shell, options = natives.Shell.new(), { command = "sleep 30" }
        return { shell:run(options), shell:run(options), natives.PtySession.new():start(options) }
      end)
      for cancel in pairs(context.running) do
        cancel()
      end
      for _, started in ipairs(tasks) do
        assert.is_true(started:wait().cancelled)
      end
      assert.same({}, context.running)
    end)
  end)

  it("leaves nothing that the next server cannot find, if its host is killed", function()
    local env = { LUNETTE_JOB = folder.path, TMPDIR = folder.path }
    local host = helpers.lua(
      [[
      natives.executeShell { command = "sleep 30" }
      natives.executeShell({ command = "setsid sleep 30 & echo shell; sleep 30" }, print)
      natives.PtySession.new():start({ command = "trap '' HUP; echo pty; sleep 30" }, print):wait()]],
      env
    )
    host:expectText("shell")
    host:expectText("pty")
    host:close()
    local native, query = require("tests.proc.native"), { token = "LUNETTE_JOB=" .. folder.path }
    assert.is_true(native.kill(9, query) >= 4)
    wait(function()
      return native.kill(0, query) == 0
    end)
    helpers.lua("natives.run ':'", env):wait()
    assert.same({}, files.list(folder.path))
  end)

  it("starts one process in a turn of the loop, however many are asked for", function()
    local function children()
      return #natives.listDescendants(uv.os_getpid())
    end
    local controller, tasks, before = natives.AbortController.new(), {}, children()
    for i = 1, 30 do
      tasks[i] = natives.executeShell({ command = "exec sleep 30", signal = controller.signal })
    end
    uv.run("nowait")
    assert.is_true(children() <= before + 2)
    controller:abort()
    for _, started in ipairs(tasks) do
      assert.is_true(started:wait().cancelled)
    end
  end)
end)
