local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local helpers = require("tests.layout.helpers")
local uv = require("luv")

local holds, panes, up, world = helpers.holds, helpers.panes, helpers.up, helpers.world

local COUNTED = [[return { onStart = "sleep 0.2; echo >>hooks", panes = { "echo >>runs; cat" } }]]

local function sessions(server)
  return server:value(
    "local names = {} for i, s in ipairs(lunette.sessions()) do names[i] = s.name end return names"
  )
end

describe("up", function()
  it("starts nothing twice: at the same time, later, or after a rename", function()
    local server <close> = world(COUNTED)
    local first, second = server:spawn("up", "-d", "app.lua"), server:spawn("up", "-d", "app.lua")
    assert.same({ 0, 0 }, { first:wait().status, second:wait().status })
    server:eval("lunette.session('app'):rename('mine')")
    holds(server:cli("up", "-d", "./app.lua").stderr, "mine is running already")
    assert.same({ "\n", "\n" }, { server:read("hooks"), server:expectFile("runs", "\n") })
  end)

  it("knows its session after a restore", function()
    local server <close> = up(COUNTED)
    server:ok("kill-server")
    server:ok("restore")
    holds(server:cli("up", "-d", "app.lua").stderr, "app is running already")
  end)

  it("tells apart two files of one name", function()
    local server <close> = up(COUNTED, { files = { ["b/app.lua"] = COUNTED } })
    server:ok("up", "-d", "b/app.lua")
    server:ok("up", "-d", "b/app.lua")
    assert.same({ "app", "app-2" }, sessions(server))
    server:ok("down", "b/app.lua")
    assert.same({ "app" }, sessions(server))
  end)

  it("finds a name in layouts/, and starts it in the caller's folder", function()
    local server <close> = Server.start({
      files = { [".config/lunette/layouts/dev.lua"] = "return { panes = { {} } }", ["p/x"] = "" },
    })
    server:ok("up", "-d", "dev", { cwd = "p" })
    assert.equal(server:path("p"), panes(server)[1].cwd)
    assert.same({ "dev" }, server:value("lunette.layout.list()"))
    holds(server:cli("up", "-d", "dve").stderr, "unknown layout 'dve'; did you mean 'dev'?")
  end)

  it("switches the client from inside a pane, and is in the palette", function()
    local screen <close> = Screen.start({
      files = {
        [".config/lunette/layouts/one.lua"] = "return { panes = { 'echo first layout; cat' } }",
        [".config/lunette/layouts/two.lua"] = "return { panes = { 'echo second layout; cat' } }",
      },
    })
    screen:expectText("$")
    screen:type("lunette up one\r")
    screen:expectText("first layout")
    screen:sendKeys("ctrl+b", "space")
    screen:type("layout two")
    screen:expectText("Layout: two")
    screen:sendKeys("enter")
    screen:expectText("second layout")
  end)

  it("needs a terminal unless detached, and then starts nothing", function()
    local server <close> = world(COUNTED)
    holds(server:cli("up", "app.lua").stderr, "add -d")
    assert.is_false(server:exists("hooks"))
  end)

  it("runs onStart before any pane, with the session's folder and environment", function()
    local server <close> = up(
      [[return { cwd = "p", env = { A = "b" }, panes = { "cat made >seen; cat" },
      onStart = function(session) lunette.run("sleep 0.1; echo $A " .. session.name .. " >made") end }]],
      { files = { ["p/x"] = "" } }
    )
    server:expectFile("p/seen", "b app")
  end)

  it("leaves nothing when it is interrupted during onStart", function()
    local server <close> = world([[return { onStart = "echo $$ >pid; sleep 99", panes = { {} } }]])
    server:ok("new", "-d", "-s", "other")
    local process = server:spawn("up", "-d", "app.lua")
    local pid = tonumber(server:expectFile("pid", "\n"))
    uv.kill(process.pid, "sigint")
    server:waitUntil(function()
      return not Server.isRunning(pid)
    end)
    assert.same({ "other" }, sessions(server))
  end)
end)

describe("a project's file", function()
  local TEXT = [[io.open("evaluated", "w"):close() return { panes = { {} } }]]
  local FILES = { ["shop/.lunette.lua"] = TEXT, ["shop/src/deep/x"] = "", ["copy/.lunette.lua"] = TEXT }
  local DEEP = { cwd = "shop/src/deep" }

  it("runs only with the contents that were trusted, in that folder", function()
    local server <close> = Server.start({ files = FILES })
    holds(server:cli("up", "-d", DEEP).stderr, server:path("shop/.lunette.lua") .. " is not trusted")
    holds(server:cli("up", "-d", "shop/.lunette.lua").stderr, "is not trusted")
    holds(server:cli("eval", "lunette.layout.load('shop/.lunette.lua')").stderr, "is not trusted")
    assert.is_false(server:exists("shop/evaluated"))

    server:ok("trust", DEEP)
    server:ok("up", "-d", DEEP)
    assert.same({ "shop" }, sessions(server))
    assert.equal(server:path("shop"), panes(server)[1].cwd)
    holds(server:cli("up", "-d", "./copy").stderr, "is not trusted")
    server:write("shop/.lunette.lua", TEXT .. " ")
    holds(server:cli("up", "-d", DEEP).stderr, "has changed since you trusted it")
    server:write("shop/.lunette.lua", TEXT)
    server:ok("trust", "--revoke", "shop")
    holds(server:cli("up", "-d", DEEP).stderr, "is not trusted")
    server:ok("down", DEEP)
    assert.same({}, sessions(server))
  end)

  it("is shown on a terminal, with nothing hidden, and asked about", function()
    local server <close> = Server.start({ files = FILES })
    server:write("shop/.lunette.lua", "--[[\27[8m]]" .. TEXT)
    for _, answer in ipairs({ "", "y" }) do
      local screen <close> = Screen.start({ server = server, args = { "up" }, cwd = "shop" })
      screen:expectText("[y/N]")
      screen:expectText("--[[\u{fffd}[8m]]io.open")
      assert.is_false(server:exists("shop/evaluated"))
      screen:type(answer .. "\r")
      if answer == "y" then
        screen:expectText("$")
      else
        assert.equal(1, screen:waitExit())
      end
    end
    assert.is_true(server:exists("shop/evaluated"))
  end)

  it("does not run on entering its folder, even when trusted", function()
    local server <close> = Server.start({ files = FILES, shell = "bash" })
    server:ok("trust", "shop")
    server:ok("new", "-d", "-s", "main", "-c", "shop")
    server:ok("send", "-t", "main", "cd ../shop; echo $((1 + 1))\r")
    server:expectCapture("main", "\n2\n")
    assert.is_false(server:exists("shop/evaluated"))
  end)
end)

describe("a bad layout", function()
  local function second(window)
    return ([[return { windows = { "touch started", %s } }]]):format(window)
  end

  it("is refused with its file and place, and nothing starts", function()
    local server <close> = Server.start()
    server:ok("new", "-d", "-s", "other")
    for layout, message in pairs({
      [second([[{ panes = { {}, { name = "api", comand = "x" } } }]])] = ": windows[2].panes[2] (api): unknown field 'comand'; did you mean 'command'?",
      [second([[{ cwd = "nowhere" }]])] = ": windows[2]: the directory "
        .. server:path("nowhere")
        .. " does not exist",
      [second([[{ cwd = "app.lua" }]])] = ": windows[2]: " .. server:path("app.lua") .. " is not a directory",
      [second([[{ name = "db" }, { after = "bd" }]])] = ": windows[3]: after: unknown pane 'bd'; did you mean 'db'?",
      [second([[{ name = "a" }, { name = "a" }, { after = "a" }]])] = ": windows[4]: after: both windows[2] and windows[3] are named 'a'",
      [second([[{ after = "a" }, { name = "a", after = "b" }, { name = "b", after = "a" }]])] = ": windows[3] (a): after makes a cycle: a -> b -> a",
      [second([[{ panes = { { size = "70%" }, { size = "70%" } } }]])] = ": windows[2]: the sizes cannot fit: they add up to 140%",
      [second([[{ panes = { { size = 60 }, { size = 60 } } }]])] = ": windows[2]: the sizes of its panes cannot fit in 80 columns",
      [second([[{ panes = { {}, { split = "down", panes = { { size = 23 }, {} } } } }]])] = ": windows[2].panes[2]: the sizes of its panes cannot fit in 24 rows",
      [second([[{ panes = { { size = "big" } } }]])] = ": windows[2].panes[1]: size must be a number of cells",
      [second([[{ floats = { { cols = 300 } } }]])] = ": windows[2].floats[1]: 300 cols cannot fit",
      [second([[{ command = { "no-such-program" } }]])] = ": windows[2]: cannot run no-such-program",
      [second([[{ command = "x", panes = { {} } }]])] = ": windows[2]: 'command' has no meaning here, beside `panes`",
      [second([[{ "vim", "make" }]])] = ": windows[2]: it holds a list where fields are expected",
      [second([[{ panes = { command = "x" } }]])] = ": windows[2]: panes must be a list",
      [second([[{ panes = {} }]])] = ": windows[2]: panes is empty",
      [second([[{ ready = "(" }]])] = ": windows[2]: ready is a bad pattern",
      [second([[{ ready = { port = 1, pattern = "x" } }]])] = ": windows[2]: ready needs exactly one of",
      [second([[{ ready = 70000 }]])] = ": windows[2]: ready.port must be from 1 to 65535",
      [second([[{ command = "x", restart = "often" }]])] = ": windows[2]: restart must be one of",
      [second([[{ keys = "x", restart = "always" }]])] = ": windows[2]: restart needs a command",
      [second([[{ env = { A = {} } }]])] = ": windows[2]: env.A must be a string or number",
      [second([[{ panes = { { focus = true }, { focus = true } } }]])] = ": windows[2].panes[2]: windows[2].panes[1] has the focus",
      ["local w = {} for i = 1, 4001 do w[i] = {} end return { windows = w }"] = ": windows[4001]: the limit is 4000 panes",
      ["local s = {} s.panes = { s } return s"] = ": panes[1].panes[1].panes[1]",
      ["return { name = 'a:b', panes = { {} } }"] = ": a session's name cannot hold ':'",
      ["return { onStart = 'exit 3', panes = { 'touch started' } }"] = ": onStart failed: it ended with status 3",
      ["return { name = 'x' }"] = ": a layout needs windows or panes",
      ["return 3"] = " must return a table",
      ["\nreturn {"] = ":2: unexpected symbol",
      ["while true do end"] = ":1: stopped",
      ["\255\254r\0e\0"] = " is not UTF-8",
    }) do
      server:write("app.lua", layout)
      local result = server:cli("up", "-d", "app.lua")
      holds(result.stderr, "lunette: " .. server:path("app.lua") .. message)
      assert.equal(1, result.status)
    end
    assert.same({ "other" }, sessions(server))
    assert.is_false(server:exists("started"))
  end)
end)
