local Screen = require("tests.support.screen")
local helpers = require("tests.layout.helpers")
local uv = require("luv")

local gate, holds, panes, up, world = helpers.gate, helpers.holds, helpers.panes, helpers.up, helpers.world

local function chain(first)
  return ([[return { split = "down", panes = {
    { name = "c", command = "touch c; cat", after = "b" },
    { name = "b", command = "touch b; cat", after = "a" },
    { name = "a", %s },
  } }]]):format(first)
end

local GATED = ("command = %q, ready = 'is up'"):format(gate("go") .. "; echo a is up; cat")

describe("the order of starting", function()
  it("shows what a pane waits for, and starts it then", function()
    local server <close> = world(chain(GATED))
    local screen <close> = Screen.start({ server = server, args = { "up", "app.lua" } })
    screen:expectText("waiting for a")
    screen:expectText("waiting for b")
    assert.is_false(server:exists("b"))
    server:write("go", "")
    server:expectFile("c")
    screen:expectGone("waiting for")
  end)

  it("is reported by up -d, which returns when all are ready", function()
    local server <close> = world(chain(GATED))
    local process = server:spawn("up", "-d", "app.lua")
    server:waitUntil(function()
      return process.stderr:find("c: waiting for b")
    end)
    assert.is_nil(process.status)
    server:write("go", "")
    assert.equal(0, process:wait().status)
    assert.matches(
      "a: started, waiting for the pattern 'is up'\n.*a: ready.*b: ready.*c: ready",
      process.stderr
    )
  end)

  it("waits for a clean exit, and keeps that pane", function()
    local server <close> = up(chain([[command = "sleep 0.1; test ! -e b", ready = { exit = true }]]))
    server:expectFile("c")
    assert.equal(0, panes(server).a.exitCode)
  end)

  it("goes on when a pane has closed on being ready", function()
    local server <close> = up(chain([[command = "true", ready = { exit = true }, keep = "never"]]))
    server:expectFile("c")
    assert.is_nil(panes(server).a)
  end)

  it("waits for a function, in the pane's folder", function()
    local server <close> = up(chain([[command = "sleep 0.1; touch flag; cat", ready = function(pane)
      return pane.name == "a" and io.open("flag") and not io.open("b")
    end]]))
    server:expectFile("c")
  end)

  for _, address in ipairs({ "127.0.0.1", "::1" }) do
    it("waits for a port on " .. address, function()
      local listener = uv.new_tcp()
      if not listener:bind(address, 0) then
        listener:close()
        return pending("this machine has no " .. address)
      end
      local server <close> = world(chain(("command = 'cat', ready = %d"):format(listener:getsockname().port)))
      local process = server:spawn("up", "-d", "app.lua")
      server:waitUntil(function()
        return process.stderr:find("waiting for port")
      end)
      assert.is_nil(panes(server).b.pid)
      listener:listen(8, function() end)
      assert.equal(0, process:wait().status)
      listener:close()
      server:expectFile("c")
    end)
  end

  for why, case in pairs({
    ["times out"] = {
      [[command = "seq 30; cat", ready = { pattern = "never", timeoutMs = 1500 }]],
      124,
      "was not ready after 1.5 s of waiting for the pattern 'never'; its last lines:\n  | 21\n",
    },
    exits = {
      [[command = "echo no disk; exit 3", ready = "up"]],
      1,
      "exited with status 3 before it was ready; its last lines:\n  | no disk\n",
    },
    ["has a function that raises"] = {
      [[command = "cat", ready = function() error("oops", 0) end]],
      1,
      "failed: oops",
    },
    ["uses up its restarts"] = {
      [[command = "exit 4", ready = "up", restart = { limit = 2, delayMs = 1 }]],
      1,
      "exited with status 4 before it was ready",
    },
  }) do
    it("names a pane that " .. why .. ", and starts nothing that needs it", function()
      local server <close> = world(chain(case[1]))
      for _ = 1, 2 do
        local result = server:cli("up", "-d", "app.lua")
        assert.equal(case[2], result.status)
        holds(result.stderr, "pane 'a' " .. case[3])
        holds(result.stderr, "not started: b, c")
      end
      assert.same({}, { panes(server).b.pid, panes(server).c.pid })
    end)
  end

  it("goes on when a failed pane is run again", function()
    local server <close> = world(chain([[command = "test -e fixed", ready = { exit = true }]]))
    assert.equal(1, server:cli("up", "-d", "app.lua").status)
    local screen <close> = Screen.start({ server = server, args = { "attach", panes(server).a.id } })
    screen:expectText("waiting for a, which has failed")
    server:write("fixed", "")
    screen:sendKeys("enter")
    server:expectFile("c")
  end)

  it("does not take the run before for this one", function()
    local server <close> = world(
      chain(
        ([[command = %q, ready = { pattern = "^up", timeoutMs = 300 }]]):format(
          "test -e again || { " .. gate("late") .. "; echo up; }; cat"
        )
      )
    )
    assert.equal(124, server:cli("up", "-d", "app.lua").status)
    server:write("late", "")
    local id = panes(server).a.id
    server:expectCapture(id, "up")
    server:write("again", "")
    server:eval(("lunette.pane(%q):respawn()"):format(id))
    assert.equal(124, server:cli("up", "-d", "app.lua").status)
    assert.is_false(server:exists("b"))
  end)

  it("follows a chain longer than any stack", function()
    local server <close> = up([[local windows = {}
      for i = 1, 250 do windows[i] = { name = i, command = { "cat" }, after = i < 250 and i + 1 or nil } end
      return { windows = windows }]])
    assert.is_number(panes(server)[1].pid)
  end)
end)

describe("restart", function()
  local function runs(server, count)
    return server:waitUntil(function()
      local _, found = (server:read("runs") or ""):gsub("\n", "")
      return found >= count and found
    end)
  end

  it("backs off, and gives up at its limit", function()
    local server <close> = world([[return { panes = {
      { command = "echo >>runs; exit 1", restart = { delayMs = 100, maxDelayMs = 300, limit = 3 } } } }]])
    local began = uv.hrtime()
    local screen <close> = Screen.start({ server = server, args = { "up", "app.lua" } })
    screen:expectText("exited with status 1; gave up after 3 restarts")
    assert.is_true((uv.hrtime() - began) / 1e6 >= 100 + 200 + 300)
    assert.equal(4, runs(server, 4))
  end)

  it("tells a clean exit from a failure", function()
    local server <close> = up([[return { panes = {
      { command = "echo >>runs", restart = { when = "always", delayMs = 10 } },
      { command = "echo >>once", restart = { when = "onFailure", delayMs = 1 } } } }]])
    runs(server, 5)
    assert.equal("\n", server:expectFile("once"))
  end)
end)

describe("supervision", function()
  local INTERRUPTIONS = {
    ["a reload"] = function(server)
      server:ok("reload")
    end,
    ["a restart"] = function(server)
      server:ok("restart")
    end,
    ["a crash"] = function(server)
      local pid = server:info().serverPid
      uv.kill(pid, "sigkill")
      server:waitUntil(function()
        local result = server:cli("info", "--json")
        return result.status == 0 and not result.stdout:find('"serverPid":' .. pid .. "%D")
      end)
    end,
  }

  for name, interrupt in pairs(INTERRUPTIONS) do
    it("carries on after " .. name, function()
      local server <close> = world(([[return {
        onStop = function(session) io.open("stopped", "w"):write(session.name):close() end,
        preset = "tiled",
        panes = {
          { name = "a", %s },
          { name = "f", command = "cat", ready = function() return io.open("go") end },
          { command = "echo >>b; cat", after = { "a", "f" } },
          { name = "worker", command = "echo $$ >>runs; exec cat", restart = "always" },
          { name = "held", command = "touch held; cat", hold = true },
          { keys = { "echo 1 >>typed; %s", "echo 2 >>typed" } },
        } }]]):format(GATED, gate("go")))
      server:eval("lunette.layout.up('app.lua')")
      server:expectFile("typed", "1")
      local before = server:expectFile("runs", "\n")
      interrupt(server)
      server:write("app.lua", "error('the file has changed since')")

      uv.kill(tonumber(before), "sigkill")
      server:waitUntil(function()
        return server:read("runs") ~= before
      end)
      assert.is_false(server:exists("b"))
      server:write("go", "")
      assert.equal("\n", server:expectFile("b", "\n"))
      assert.equal("1\n2\n", server:expectFile("typed", "2"))
      server:ok("send-keys", "-t", panes(server).held.id, "enter")
      server:expectFile("held")
      server:ok("down", "app")
      assert.equal("app", server:read("stopped"))
    end)
  end

  it("leaves no half-made session after a crash during onStart, and finishes a down", function()
    local server <close> =
      up(([[return { onStop = %q, panes = { {} } }]]):format("touch stopping; " .. gate("go")))
    server:write("late.lua", [[return { onStart = "touch starting; sleep 99", panes = { {} } }]])
    server:ok("new", "-d", "-s", "other")
    server:spawn("up", "-d", "late.lua")
    server:spawn("down", "app")
    server:expectFile("starting")
    server:expectFile("stopping")
    INTERRUPTIONS["a crash"](server)
    server:write("go", "")
    server:waitUntil(function()
      return #server:json("ls", "--json") == 1
    end)
    assert.equal("other", server:json("ls", "--json")[1].name)
  end)

  it("carries on when up -d is interrupted", function()
    local server <close> = world(chain(GATED))
    local process = server:spawn("up", "-d", "app.lua")
    server:waitUntil(function()
      return process.stderr:find("waiting")
    end)
    uv.kill(process.pid, "sigint")
    process:wait()
    server:write("go", "")
    server:expectFile("c")
  end)
end)
