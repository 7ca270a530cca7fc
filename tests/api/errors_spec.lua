local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")

describe("bad Lua", function()
  local server
  H.survivingServer(function(started)
    server = started
  end)

  it("gives a traceback to the caller and to the log, without lunette's own frames", function()
    server:write("bad.lua", "local function inner()\n  error('boom')\nend\ninner()")
    local result = server:cli("run", "bad.lua")
    H.fails(result, 1, "bad.lua:2: boom", "stack traceback:", "bad.lua:4:")
    H.lacks(result.stderr, "lunette/")
    H.holds(H.log(server), "bad.lua:2: boom\nstack traceback:")
    result = server:cli("eval", "lunette.opt.prefix = 'nope'")
    H.fails(result, 1, "stack traceback:\n\teval:1:")
    H.lacks(result.stderr, "lunette/")
    H.lacks(server:cli("theme", "nope").stderr, "traceback")
  end)

  for code, message in pairs({
    ["local function f() return 1 + f() end f()"] = "stack overflow",
    ["local t = setmetatable({}, {}) getmetatable(t).__index = function(t, k) return t[k] .. '' end return t.x"] = "stack overflow",
    ["error()"] = "nil",
    ["local function f() lunette.spawn(f):wait() end f()"] = "tasks keep starting each other without waiting",
    ["local _ <close> = setmetatable({}, { __close = function() lunette.sleep(1) error('cleaned') end }) error()"] = "cleaned",
    ["error(setmetatable({}, { __tostring = error }))"] = "an error that cannot be shown",
    ["coroutine.yield()"] = "attempt to yield from outside a coroutine",
    ["('x'):gsub('.', function() lunette.sleep(1) end)"] = "cannot wait here",
    ["lunette.uv.run()"] = "the server runs the loop",
    ["local t = {} t[1] = t return t"] = "holds itself",
    ["return return"] = "eval:1:",
  }) do
    it("fails alone: " .. code, function()
      H.fails(server:cli("eval", code), 1, message)
    end)
  end

  for code, message in pairs({
    ["lunette.opt.scrolback = 1"] = "unknown option 'scrolback'; did you mean 'scrollback'?",
    ["lunette.opt.scrollback = 'many'"] = "scrollback must be an integer, not string",
    ["lunette.opt = {}"] = "cannot assign to lunette.opt",
    ["lunette.on('paneExit', print)"] = "unknown event 'paneExit'; did you mean 'paneExited'?",
    ["lunette.bind('ctrl+entr', print)"] = "unknown key 'ctrl+entr'; did you mean 'ctrl+enter'?",
    ["lunette.bind('a', print, { descr = '' })"] = "unknown field 'descr'; did you mean 'desc'?",
    ["lunette.bind('a', print, { when = '(' })"] = "bad pattern",
    ["lunette.sesions()"] = "unknown field 'sesions'; did you mean 'sessions'?",
    ["lunette.pane('main'):spilt()"] = "unknown pane field 'spilt'; did you mean 'split'?",
    ["lunette.pane('main'):split { comand = 'x' }"] = "unknown field 'comand'; did you mean 'command'?",
    ["lunette.pane('main').write('x')"] = "expected a pane, not string (methods are called with a colon)",
    ["lunette.pane('main').cols = 3"] = "cannot assign to the field 'cols' of a pane",
    ["lunette.pane('main'):waitFor('(')"] = "bad pattern",
    ["lunette.pane('main'):setBanner { 'x', colour = 1 }"] = "unknown style field 'colour'",
    ["lunette.pane('main'):sendMouse {}"] = "x must be an integer, not nil",
    ["lunette.pane('main').window:paneAt(1)"] = "y must be an integer, not nil",
    ["lunette.json.decode('{')"] = "Expected object key",
    ["require 'absent'"] = "module 'absent' not found",
  }) do
    it("names file, line and cause: " .. code, function()
      server:write("mistake.lua", "\n" .. code)
      H.fails(server:cli("run", "mistake.lua"), 1, "lunette: mistake.lua:2: " .. message)
    end)
  end

  it("raises clearly for a closed pane", function()
    local code = "local p = lunette.pane('main'):split { command = { 'cat' } } p:close() p:write('x')"
    local result = server:cli("eval", code)
    assert.matches("eval:1: pane %%%d+ is closed", result.stderr)
  end)

  it("ends only its script with os.exit, past pcall and coroutines, and closes its variables", function()
    local result = server:cli(
      "eval",
      [[local _ <close> = setmetatable({}, { __close = function() print("closed") end })
        pcall(coroutine.wrap(function() pcall(os.exit, 7) print("inner") end)) print("outer")]]
    )
    assert.same({ 7, "closed\n" }, { result.status, result.stdout })
    assert.equal(1, server:cli("eval", "os.exit(false)").status)
    assert.equal("on", server:eval("lunette.spawn(os.exit, 3) return 'on'"))
  end)

  it("survives an error or os.exit in a callback of luv", function()
    server:eval([[require("luv").new_timer():start(0, 0, function() os.exit(1) end)
      require("luv").new_timer():start(0, 0, function() error("in a timer") end)]])
    H.expectLog(server, "eval:2: in a timer")
  end)

  it("cannot break the server by assigning to globals", function()
    server:eval([[string.format, table.concat, type, pairs, io.write = nil
      setmetatable(_G, { __index = error, __newindex = error })]])
    H.holds(server:ok("ls", "--json"), '"name":"main"')
    server:ok("reload")
    assert.equal("function", server:eval("type(string.format)"))
  end)

  it("tells the caller of a task that failed and that nobody waits for", function()
    local result = server:cli("eval", "lunette.spawn(function() error('beside') end) lunette.sleep(20)")
    H.fails(result, 0, "eval:1: beside")
    assert.equal(
      "",
      server:cli("eval", "local t = lunette.spawn(error) pcall(t.wait, t) lunette.sleep(20)").stderr
    )
  end)

  it("takes back what a failed script had registered", function()
    H.fails(server:cli("eval", "lunette.command('left', print) error('late')"), 1, "late")
    H.fails(server:cli("left"), 2, "unknown command")
  end)

  it("lets a long chain of tasks wake each other", function()
    assert.equal(
      500,
      server:value([[
        local wakes, woken = {}, 0
        for i = 1, 500 do
          lunette.spawn(function()
            lunette.await(function(wake) wakes[i] = wake end)
            woken = woken + 1
            wakes[i + 1]()
          end)
        end
        lunette.await(function(wake) wakes[501] = wake wakes[1]() end)
        return woken]])
    )
  end)
end)

describe("a handler that keeps failing", function()
  for kind, code in pairs({
    ["a handler of bell"] = "lunette.on('bell', fail) for _ = 1, 20 do pane:feed('\\a') lunette.sleep(5) end",
    ["a timer"] = "lunette.every(1, fail)",
    ["a callback"] = "lunette.uv.new_timer():start(1, 1, fail)",
    ["the onMatch handler of %1"] = "pane:onMatch('x', fail) pane:write(('x\\n'):rep(20))",
  }) do
    it("is switched off with one message: " .. kind, function()
      local server <close> = H.start()
      server:eval([[calls = 0 local pane = lunette.pane("main")
        local function fail() calls = calls + 1 error("again") end ]] .. code)
      local log = H.expectLog(server, kind .. " keeps failing and is switched off")
      assert.equal(5, server:value("lunette.sleep(30) return calls"))
      assert.equal(1, H.count(log, "switched off"))
      assert.equal(2, H.count(log, "again"))
    end)
  end
end)

describe("an error in a binding", function()
  it("shows on screen with a traceback, and the pane lives on", function()
    local config = H.lua("lunette.bind('f5', function()\n error('pressed') end)")
    local screen <close> = Screen.start({ config = config, cols = 120 })
    screen:expectText("$")
    screen:sendKeys("f5")
    screen:expectText("init.lua:2: pressed")
    screen:expectText("init.lua:2: in function")
    screen:sendKeys("escape")
    screen:expectGone("pressed")
    screen:type("echo a$((1 + 1))\r")
    screen:expectText("a2")
  end)
end)
