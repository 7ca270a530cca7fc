local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")
local Server = require("tests.support.server")

describe("the primitives", function()
  it("work the same in a config, a binding, run and eval", function()
    local use = H.lua(
      [[
      local shell, text = lunette.Shell.new(), ""
      local function add(chunk) text = text .. chunk end
      shell:run { command = "x=kept" }
      shell:run({ command = "echo $x" }, add):wait()
      lunette.natives.PtySession.new():start({ command = "stty size", cols = 30, rows = 6 }, add):wait()
      local late = lunette.executeShell { command = "sleep 1000", timeoutMs = 1 }:wait()
      return lunette.json.encode { text, late.timedOut, lunette.run("exit 3").exitCode, lunette.parseKey("\3") }]]
    )
    local screen <close> = Screen.start({
      files = { ["use.lua"] = use },
      config = H.lua([[local use = loadfile(os.getenv("HOME") .. "/use.lua")
        inConfig = use() lunette.bind("f5", function() inBinding = use() end)]]),
    })
    local server, expected = screen.server, '["kept\\n6 30\\r\\n",true,3,"ctrl+c"]'
    screen:expectText("$")
    screen:sendKeys("f5")
    assert.equal(expected, H.eventually(server, "inBinding"))
    assert.equal(expected, server:eval("inConfig"))
    assert.equal(expected, server:ok("run", "use.lua"))
    assert.equal(expected, server:eval(use))
  end)

  it("end only their own task when a callback raises", function()
    local server <close> = H.start()
    local code = [[local other = lunette.executeShell { command = "sleep 0.05" }
      local ok, problem = pcall(lunette.run, "echo; sleep 1000", function() error("mine", 0) end)
      return { ok, problem, other:wait().exitCode }]]
    assert.same({ false, "Shell execution task failed: mine", 0 }, server:value(code))
  end)

  it("leave typing and other commands working while 200 run", function()
    local screen <close> = Screen.start({ args = { "new", "--", "cat" } })
    H.eventually(screen.server, "lunette.client() ~= nil")
    screen.server:run({ "mkfifo", "fifo" })
    local script = screen.server:spawn(
      "eval",
      [[local tasks, began, sum = {}, 0, 0
      for i = 1, 200 do
        tasks[i] = lunette.executeShell({ command = "echo; read x <> fifo; exit 1" }, function() began = began + 1 print(began) end)
      end
      for _, task in ipairs(tasks) do sum = sum + task:wait().exitCode end
      return "sum " .. sum]]
    )
    script:expectText("1\n")
    screen:type("while they start")
    screen:expectText("while they start")
    script:expectText("200\n")
    screen:type(", and run")
    screen:expectText("while they start, and run")
    screen.server:run({ "sh", "-c", "yes '' | head -n 200 > fifo" })
    H.holds(script:wait().stdout, "sum 200")
  end)
end)

describe("a pane with no process", function()
  it("shows a Shell run live", function()
    local screen <close> = Screen.start({ rows = 6, cols = 21 })
    screen:expectText("$")
    local script = screen.server:spawn(
      "eval",
      [[local pane = lunette.client().pane:split { process = false }
      return lunette.Shell.new():run({ command = "echo a; echo b; until [ -e go ]; do sleep 0.02; done; echo c" },
        function(text) pane:feed(text) end):wait().exitCode]]
    )
    screen:expect({ "$         │a", "          │b", "          │" })
    screen.server:write("go", "")
    screen:expect({ [3] = "          │c" })
    assert.equal("0\n", script:wait().stdout)
  end)

  it("returns the cursor at a line feed, unless it is raw", function()
    local server <close> = H.start()
    local code = [[local pane = lunette.pane("main"):split { process = false }
      pane:feed("a\nb") pane:feed("\nc", { raw = true }) return pane:capture()]]
    assert.matches("^a\nb\n c\n", server:eval(code))
  end)

  it("can be waited on as it is fed", function()
    local server <close> = H.start()
    local code = [[local pane = lunette.pane("main"):split { process = false }
      lunette.spawn(function() lunette.sleep(1) pane:feed("fed> ") end) return (pane:waitFor("fed> "))]]
    assert.equal("fed> ", server:eval(code))
  end)

  it("hosts a PtySession that is typed into, across a reload", function()
    local config = H.lua([[lunette.bind("f5", function(ctx)
      local pane, pty = ctx.pane:split { process = false }, lunette.PtySession.new()
      local task = pty:start({ command = "sh", cols = pane.cols, rows = pane.rows }, function(text) pane:feed(text, { raw = true }) end)
      pane:onInput(function(bytes) pty:write(bytes) end)
      local status = task:wait().exitCode
      pane:close()
      ctx.pane:feed("ended with " .. status)
    end)]])
    local screen <close> = Screen.start({ config = config })
    screen:expectText("$")
    screen:sendKeys("f5")
    screen:expectText("│$")
    screen.server:ok("reload")
    screen:type("stty size\r")
    screen:expectText("│23 39")
    screen:type("exit 6\r")
    screen:expectText("ended with 6")
  end)
end)

describe("pane:killTree", function()
  it("ends the pane's processes, daemons too, and no others", function()
    local server <close> = H.start()
    local result = server:value([[
      local pane = lunette.pane("main"):split { command = "(setsid sh -c 'echo pid $$.; exec sleep 1000' &); sleep 1000" }
      local pids = { pane.pid, tonumber((select(2, pane:waitFor("pid (\\d+)\\.")))) }
      return { pids = pids, count = pane:killTree(), other = lunette.pane("%1").pid }]])
    assert.is_true(result.count >= 2)
    assert.is_false(Server.isRunning(result.pids[1]) or Server.isRunning(result.pids[2]))
    assert.is_true(Server.isRunning(result.other))
  end)
end)
