-- Timeouts, aborts and the drain of a shell's output.
local files = require("tests.support.files")
local helpers = require("tests.proc.helpers")
local natives = require("lunette.natives")
local task = require("lunette.task")
local uv = require("luv")
local wait = require("tests.support.wait")

local CANCELLED, TIMED_OUT = { cancelled = true, timedOut = false }, { cancelled = false, timedOut = true }

local folder = helpers.folder()
local shell, controller
before_each(function()
  shell, controller = natives.Shell.new(), natives.AbortController.new()
end)

local function start(command, options, onChunk)
  options = options or {}
  options.command, options.cwd = command, folder.path
  return helpers.start(shell, options, onChunk)
end

local function sessionKept()
  return helpers.run(shell, 'echo -n "$marker"') == "kept"
end

describe("cancelling", function()
  it("by timeout drops the session", function()
    start("marker=kept").task:wait()
    assert.same(TIMED_OUT, start("sleep 30", { timeoutMs = 20 }).task:wait())
    assert.is_false(sessionKept())
    assert.equal(0, start(":", { timeoutMs = math.huge }).task:wait().exitCode)
  end)

  it("by a signal ends every task that holds it", function()
    local options = { command = "echo ready; sleep 30", signal = controller.signal }
    local runs = { helpers.start(shell, options), helpers.start(nil, options) }
    runs[3] = helpers.start(natives.PtySession.new(), options)
    runs[3].expect("ready")
    controller:abort()
    controller:abort()
    for _, run in ipairs(runs) do
      assert.same(CANCELLED, run.task:wait())
    end
  end)

  it("starts nothing with a signal that is aborted", function()
    start("marker=kept").task:wait()
    controller:abort()
    local options = { command = "touch ran", cwd = folder.path, signal = controller.signal }
    assert.same(CANCELLED, shell:run(options):wait())
    assert.same(CANCELLED, natives.executeShell(options):wait())
    assert.same(CANCELLED, natives.PtySession.new():start(options):wait())
    assert.is_true(sessionKept())
    assert.same({}, files.list(folder.path))
  end)

  it("a queued run leaves the session, the running one and abort alone", function()
    start("marker=kept; until [[ -e go ]]; do sleep 0.01; done")
    local timed, aborted =
      start("touch ran", { timeoutMs = 1 }), start("touch ran", { signal = controller.signal })
    controller:abort()
    assert.same({ TIMED_OUT, CANCELLED }, { timed.task:wait(), aborted.task:wait() })
    files.write(folder.path .. "/go", "")
    assert.is_true(sessionKept())
    assert.same({ "go" }, files.list(folder.path))

    local running = start("sleep 30")
    assert.same(TIMED_OUT, start(":", { timeoutMs = 1 }).task:wait())
    shell:abort()
    assert.same(CANCELLED, running.task:wait())
  end)

  it("by abort spares queued runs, and does nothing when idle", function()
    shell:abort()
    start("marker=kept").task:wait()
    shell:abort()
    assert.is_true(sessionKept())
    local running, queued = start("sleep 30"), start("echo next")
    shell:abort()
    assert.same(CANCELLED, running.task:wait())
    assert.same({ 0, "next\n" }, { queued.task:wait().exitCode, queued.text })
  end)

  it("ends descendants, earlier jobs, orphans and other groups before it settles", function()
    local earlier = start("sleep 30 >/dev/null 2>&1 & echo $!")
    local run =
      start("(sleep 30 & echo $!); setsid sleep 30 & echo $!; set -m; sleep 30 & echo $! $$ ready; wait")
    run.expect("ready")
    shell:abort()
    run.task:wait()
    local count = 0
    for pid in (earlier.text .. run.text:match("^.*ready")):gmatch("%d+") do
      assert.is_false(helpers.alive(pid))
      count = count + 1
    end
    assert.equal(5, count)
  end)

  it("sends SIGTERM first, and passes on what its handlers print", function()
    local run = start([[bash -c 'trap "echo handled; exit" TERM; echo ready; while :; do sleep 0.01; done']])
    run.expect("ready")
    shell:abort()
    assert.same(CANCELLED, run.task:wait())
    assert.matches("handled", run.text)
  end)

  it("sends SIGKILL after 2 s, also to what has left the tree, and reports the first cause", function()
    local deaf = [[setsid bash -c 'trap "" TERM; echo $$ ready; exec sleep 30' & wait]]
    local late =
      [[trap 'trap "" TERM; sleep 30 & echo $! late; exit' TERM; echo ready; while :; do sleep 0.01; done]]
    local first = helpers.start(nil, { command = deaf, signal = controller.signal })
    local second = helpers.start(nil, { command = late, signal = controller.signal })
    first.expect("ready")
    second.expect("ready")
    assert.is_true(helpers.elapsedMs(function()
      controller:abort()
      assert.same({ CANCELLED, CANCELLED }, { first.task:wait(), second.task:wait() })
    end) >= 1990)
    assert.is_false(helpers.alive(first.expect("(%d+) ready")))
    assert.is_false(helpers.alive(second.expect("(%d+) late")))
  end)

  it("reports only the first cause", function()
    local aborted = start("sleep 30", { signal = controller.signal, timeoutMs = 0 })
    controller:abort()
    assert.same(CANCELLED, aborted.task:wait())

    local timed = start("sleep 30", { timeoutMs = 0 })
    task.after(0, function()
      shell:abort()
    end)
    assert.same(TIMED_OUT, timed.task:wait())
  end)

  it("comes too late for a command that has ended", function()
    local run = start("marker=kept; (while :; do echo $BASHPID; sleep 0.02; done) & sleep 0.05")
    local job = run.expect("%d+")
    run.expect(("%d+\n"):rep(15))
    shell:abort()
    assert.equal(0, run.task:wait().exitCode)
    assert.is_true(sessionKept())
    assert.is_true(natives.killTree(tonumber(job), 9) >= 1)
  end)

  it("is not held up by an onChunk that never returns", function()
    for _, command in ipairs({ "echo a", "yes" }) do
      for _, owner in ipairs({ shell, natives.PtySession.new() }) do
        controller = natives.AbortController.new()
        local run = helpers.start(owner, { command = command, signal = controller.signal }, function()
          task.await(function() end)
        end)
        run.expect(".")
        controller:abort()
        assert.same(CANCELLED, run.task:wait())
      end
    end
  end)

  it("ends a bash that never answers", function()
    assert.same(TIMED_OUT, start("set -n", { timeoutMs = 100 }).task:wait())
  end)

  it("works without descriptors", function()
    local host = helpers.lua([[
      local shell, held = natives.Shell.new(), {}
      require("tests.proc.native").fileLimit(64)
      print(shell:run({ command = "echo $$; sleep 30" }, function(pid)
        io.write(pid)
        repeat
          local file = io.open("/dev/null")
          held[#held + 1] = file
        until not file
        shell:abort()
      end):wait().cancelled)
      for _, file in ipairs(held) do file:close() end]])
    assert.is_false(helpers.alive(assert(host:wait().stdout:match("^(%d+)\n.*true\n$"))))
  end)
end)

describe("the drain", function()
  it("ends after 250 ms of quiet; the job lives on, and its later output reaches no run", function()
    local run =
      start("(until [[ -e go ]]; do sleep 0.01; done; head -c 500000 /dev/zero && touch done) & echo a")
    assert.is_true(helpers.elapsedMs(function()
      run.task:wait()
    end) >= 249)
    local later = start("touch go; until [[ -e done ]]; do sleep 0.01; done; echo b; exit")
    later.task:wait()
    assert.same({ "a\n", "b\n" }, { run.text, later.text })
  end)

  it("ends after 2 s of steady output", function()
    local run
    local ms = helpers.elapsedMs(function()
      run = start("yes &", {}, function()
        run.text = ""
        task.sleep(5)
      end)
      assert.equal(0, run.task:wait().exitCode)
    end)
    start("kill %1").task:wait()
    assert.is_true(ms >= 1990)
  end)

  it("takes in a job's output up to the end of file", function()
    assert.equal("job\n", natives.run("{ while kill -0 $$; do :; done 2>/dev/null; echo job; } &").output)
  end)

  it("never cuts off the command's own output, however slow the callback", function()
    local run = start("sleep 30 & head -c 40000 /dev/zero", {}, function()
      uv.sleep(150)
      task.sleep(150)
    end)
    run.task:wait()
    start("kill %1").task:wait()
    assert.equal(40000, #run.text)
  end)

  it("lets a job outlive its session, and closes its pipe when it ends", function()
    local pid = natives.run("sleep 30 & echo $!").output
    assert.is_true(helpers.alive(pid))
    local open = helpers.descriptors()
    natives.killTree(tonumber(pid), 9)
    wait(function()
      return helpers.descriptors() < open
    end)
  end)
end)
