local H = require("tests.api.helpers")

local STOPPED = "stopped: ran for a second without waiting"

describe("code that does not wait", function()
  local server
  H.survivingServer(function(started)
    server = started
  end)

  for name, code in pairs({
    ["a loop"] = "while true do end",
    ["pcall"] = "while true do pcall(function() while true do end end) end",
    ["xpcall and its handler"] = "local function f() while true do end end while true do xpcall(f, f) end",
    ["coroutines"] = "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    ["a callback of sort"] = "table.sort({ 1, 2, 3 }, function() while true do end end)",
    ["a pattern that backtracks"] = "return (('a'):rep(1e5):find('.-.-.-.-b'))",
    ["a pattern in pcall"] = "while true do pcall(string.gsub, (' '):rep(1e7) .. 'x', '%s+$', '') end",
    ["tasks that start tasks"] = "local function f() lunette.spawn(f) lunette.spawn(f) end f() while true do end",
    ["a to-be-closed variable of a runaway"] = "local function f() while true do end end "
      .. "local _ <close> = setmetatable({}, { __close = f }) f()",
    ["a loop that removed the hook"] = "debug.sethook() while true do end",
  }) do
    it("is stopped in " .. name, function()
      H.fails(server:cli("eval", code, { timeoutMs = 120000 }), 1, STOPPED)
    end)
  end

  it("is stopped in a finalizer and in a callback of luv, and the script goes on", function()
    server:write(
      "spin.lua",
      [[setmetatable({}, { __gc = function() while true do end end }) collectgarbage()
      lunette.uv.new_timer():start(0, 0, function() while true do end end) lunette.sleep(1)
      return "went on"]]
    )
    assert.equal("went on", server:ok("run", "spin.lua"))
    H.expectLog(server, "spin.lua:1: " .. STOPPED)
    H.expectLog(server, "spin.lua:2: " .. STOPPED)
  end)

  it("leaves the values of a long library call whole", function()
    local code = [[
      local began = os.clock()
      table.move({}, 1, 20000000, 1, {})
      moved = {}
      table.move({}, 1, math.floor(20000000 * 2.5 / (os.clock() - began)), 1, moved)
      while true do end]]
    H.fails(server:cli("eval", code, { timeoutMs = 120000 }), 1, STOPPED)
    assert.is_true(server:value("next(moved) == nil"))
  end)

  it("leaves lunette's own tables whole", function()
    H.fails(server:cli("eval", "while true do lunette.bind('f5', print):cancel() end"), 1, STOPPED)
    assert.is_true(server:value("#lunette.bindings() > 0"))
  end)

  it("counts each stretch between waits by itself", function()
    assert.equal(
      "done",
      server:eval([[
        for _ = 1, 4 do
          local began = os.clock()
          while os.clock() - began < 0.35 do end
          lunette.sleep(0)
        end
        return "done"]])
    )
  end)
end)

describe("a loop that nothing can stop", function()
  it("costs the server, but no session", function()
    local server <close> = H.start()
    local before = server:value("lunette.pane('main').pid")
    H.fails(server:cli("eval", "table.move({}, 1, 1 << 60, 2)", { timeoutMs = 240000 }), 1, "server was lost")
    assert.equal(before, server:value("lunette.pane('main').pid"))
    server:ok("send", "-t", "main", "alive")
    server:expectCapture("main", "alive")
  end)
end)

describe("Lua's memory", function()
  local FILL =
    "local piece = ('x'):rep(1 << 10):rep(1 << 13) while true do hoard[#hoard + 1] = piece .. #hoard lunette.sleep(0) end"

  it("is capped, and comes back when the script has gone", function()
    local server <close> = H.start()
    H.fails(server:cli("eval", "return #('x'):rep(1 << 30)"), 1, "not enough memory")
    H.fails(server:cli("eval", "local hoard = {} " .. FILL), 1, "not enough memory")
    assert.is_true(server:value("collectgarbage('count') < 4096"))
  end)

  it("keeps a reserve for commands beside a leak, and restarts the server if that goes too", function()
    local server <close> = H.start()
    local pid, pane = server:info().serverPid, server:value("lunette.pane('main').pid")
    H.fails(server:cli("eval", "hoard = {} " .. FILL), 1, "not enough memory")
    assert.is_true(server:value("#hoard > 50 and #hoard < 64"))
    assert.equal(pid, server:info().serverPid)
    server:cli("eval", (FILL:gsub("13", "10")))
    server:waitUntil(function()
      return server:info().serverPid ~= pid
    end)
    assert.equal(pane, server:value("lunette.pane('main').pid"))
  end)
end)
