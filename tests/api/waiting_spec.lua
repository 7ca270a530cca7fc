local H = require("tests.api.helpers")
local files = require("tests.support.files")

local server

setup(function()
  server = H.start({ shell = "bash" })
end)

teardown(function()
  server:close()
end)

---Runs Lua with `pane`, a new 20x5 pane that runs `script`.
local function withPane(script, code)
  local head =
    "local pane = lunette.newSession { command = { 'sh', '-c', %q }, cols = 20, rows = 5, keep = 'always' }.pane "
  return server:value(head:format("stty -echo; echo ready; " .. script) .. "pane:waitFor('ready') " .. code)
end

describe("waitFor", function()
  it("matches across reads, colours and wrapped rows, and returns the groups", function()
    local script =
      [[read x; printf 'the server is list'; read x; printf 'ening on \033[1mport\033[m 80'; read x; echo 80; cat]]
    local code = [[
      local waiting = lunette.spawn(function() return { pane:waitFor("is listening on port (\\d{4})(x)?") } end)
      for _, part in ipairs { "list", "80", "8080" } do pane:write("\n") pane:waitFor(part) end
      return { waiting:wait(), { pane:waitFor("server.*port (\\d+)") } }]]
    assert.same(
      { { "is listening on port 8080", "8080", false }, { "server is listening on port 8080", "8080" } },
      withPane(script, code)
    )
  end)

  it("sees what has scrolled away, the latest first, unless it is to be fresh", function()
    local code = [[pane:waitFor("^end$")
      local old, fresh = pane:waitFor("^n\\d$"), { pane:waitFor("^n\\d$", { fresh = true, timeoutMs = 20 }) }
      pane:write("\n")
      return { old, fresh[1] == nil and fresh[2], (pane:waitFor("^n\\d$", { fresh = true })) }]]
    assert.same(
      { "n2", "timeout", "n3" },
      withPane("echo n1; echo n2; seq 30000; echo end; read x; echo n3; cat", code)
    )
  end)

  it("sees a prompt that has no line feed, and text placed by the cursor", function()
    local code = [[pane:write("\n") local first = pane:waitFor("Name: $") pane:write("\n")
      return { first, (pane:waitFor("top left")) }]]
    assert.same(
      { "Name: ", "top left" },
      withPane(
        [[read x; printf 'Name: '; read x; printf '\033[?1049h\033[1;5Hleft\033[1;1Htop \033[4;1H'; cat]],
        code
      )
    )
  end)

  it("gets a program's last words, and then says that it exited", function()
    local code = [[pane:write("\n")
      return { pane:waitFor("bye\\w*", { fresh = true }), select(2, pane:waitFor("never")), pane:wait().exitCode }]]
    assert.same({ "bye", "exited", 5 }, withPane("read x; printf bye; exit 5", code))
  end)

  it("ends when the pane is closed, as does wait", function()
    local code =
      [[local text, program = lunette.spawn(pane.waitFor, pane, "never"), lunette.spawn(pane.wait, pane)
      pane:close() return { select(2, text:wait()), program:wait() }]]
    assert.same({ "exited", { cancelled = true, timedOut = false } }, withPane("cat", code))
  end)

  it("finds one line in a flood that history does not keep", function()
    local code = [[pane:setScrollback(0) pane:write("\n") return (pane:waitFor("^123456$"))]]
    assert.equal("123456", withPane("read x; seq 300000; cat", code))
  end)

  it("leaves nothing behind", function()
    server:waitUntil(function() -- the first save loads modules, which would count
      return table.concat(files.list((server:info().log:gsub("log$", "sessions"))), " "):find("%.json%f[ %z]")
    end, "the first save")
    local code = [[local function used() collectgarbage() collectgarbage() return collectgarbage("count") end
      local function run() for _ = 1, 1000 do pane:waitFor("ready") pane:waitFor("no", { timeoutMs = 0 }) end lunette.sleep(1) end
      run() local before = used() run() return used() - before]]
    assert.is_true(withPane("cat", code) < 20)
  end)
end)

describe("onMatch", function()
  it("misses no line of a flood, and keeps their order", function()
    local code = [[local count, ordered = 0, true
      pane:onMatch("^line (\\d+) of a text that wraps$", function(_, n) count = count + 1 ordered = ordered and tonumber(n) == count end)
      pane:write("\n") pane:wait() return { count, ordered }]]
    local script = [[read x; seq 30000 | sed "s/.*/$(printf 'line \033[31m&\033[m') of a text that wraps/"]]
    assert.same({ 30000, true }, withPane(script, code))
  end)

  it("sees only new text, until it is cancelled", function()
    local code = [[local seen = {}
      local handle = pane:onMatch("ready|n\\d", function(match) seen[#seen + 1] = match end)
      pane:write("n1 n2\n") pane:waitFor("n2", { fresh = true }) lunette.sleep(0)
      handle:cancel()
      pane:write("n3\n") pane:waitFor("n3") lunette.sleep(0)
      return seen]]
    assert.same({ "n1", "n2" }, withPane("cat", code))
  end)
end)

describe("onOutput", function()
  it("gets the raw bytes", function()
    local code = [[local parts = {} pane:onOutput(function(bytes) parts[#parts + 1] = bytes end)
      pane:write("\n") pane:wait() return table.concat(parts)]]
    assert.equal("\27[1mż\r\n", withPane([[read x; printf '\033[1mż\n']], code))
  end)
end)

describe("commands", function()
  it("lists each with its output, status and duration, and fires their events", function()
    local commands = server:value(
      [[
      local pane, events = lunette.newSession { cols = 20, rows = 5 }.pane, {}
      lunette.on("commandStarted", function(event) events[#events + 1] = event.command end)
      for _, line in ipairs { "seq 8; printf '%030d' 0", "sleep 0.1; (exit 3)" } do
        lunette.await(function(wake)
          lunette.on("commandFinished", function(event) wake() end)
          pane:write(line .. "\r")
        end)
      end
      return { list = pane:commands(), last = pane:commands { last = 1, output = false }, events = events }]]
    )
    local first, second = table.unpack(commands.list)
    assert.same({ first.command, second.command }, commands.events)
    assert.same(
      { "seq 8; printf '%030d' 0", "1\n2\n3\n4\n5\n6\n7\n8\n" .. ("0"):rep(30), 0 },
      { first.command, first.output, first.exitCode }
    )
    assert.same({ "", 3, true }, { second.output, second.exitCode, second.durationMs >= 90 })
    assert.same({ 1, 3 }, { #commands.last, commands.last[1].exitCode, commands.last[1].output })
  end)
end)

describe("commands with long output", function()
  it("are whole", function()
    local code = [[local pane = lunette.newSession().pane
      lunette.await(function(wake) lunette.on("commandFinished", wake) pane:write("seq 20000\r") end)
      return pane:commands()[1].output]]
    assert.is_true(server:run({ "seq", "20000" }).stdout == server:value(code))
  end)
end)

describe("tasks", function()
  it("run beside each other, return values, and raise in whoever waits", function()
    assert.same(
      { "b", "a", 1, 2, false, "failed" },
      server:value([[local order = {}
        local a = lunette.spawn(function(x) lunette.sleep(20) order[#order + 1] = "a" return x, 2 end, 1)
        lunette.spawn(function() order[#order + 1] = "b" end)
        local x, y = a:wait()
        local bad = lunette.spawn(function() lunette.sleep(1) error("failed", 0) end)
        return { order[1], order[2], x, y, pcall(bad.wait, bad) }]])
    )
  end)

  it("may wait inside the user's own coroutines, which a cancel closes", function()
    assert.same(
      { 1, 2, "closed" },
      server:value([[local seen = {}
        local task = lunette.spawn(function()
          for n in coroutine.wrap(function()
            local _ <close> = setmetatable({}, { __close = function() seen[#seen + 1] = "closed" end })
            for i = 1, 2 do lunette.sleep(1) coroutine.yield(i) end
            lunette.sleep(1e9)
          end) do seen[#seen + 1] = n end
        end)
        repeat lunette.sleep(1) until seen[2]
        task:cancel()
        return seen]])
    )
  end)

  it("may wait in a callback of luv", function()
    local code =
      "lunette.await(function(wake) lunette.uv.fs_stat('/', function() lunette.sleep(1) wake('waited') end) end)"
    assert.equal("waited", server:eval(code))
  end)

  it("every never overlaps itself, and stops when cancelled", function()
    assert.same(
      { 3, 1 },
      server:value([[local calls, inside, most, timer = 0, 0, 0
        lunette.await(function(wake)
          timer = lunette.every(1, function()
            calls, inside = calls + 1, inside + 1 most = math.max(most, inside)
            lunette.sleep(5) inside = inside - 1
            if calls == 3 then timer:cancel() wake() end
          end)
        end)
        lunette.sleep(20) return { calls, most }]])
    )
  end)
end)
