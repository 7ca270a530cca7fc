local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local helpers = require("tests.layout.helpers")

local up, places, panes = helpers.up, helpers.places, helpers.panes

describe("a layout", function()
  it("nests splits, with sizes in cells and percent", function()
    local server <close> = up([[return { windows = { { split = "right", panes = {
      { size = "25%" },
      { split = "down", panes = { {}, { size = 5 } } },
    } } } }]])
    assert.same({ "1,1 20x24", "22,1 59x18", "22,20 59x5" }, places(server))
  end)

  for preset, expected in pairs({
    even = { "1,1 26x24", "28,1 26x24", "55,1 26x24" },
    evenDown = { "1,1 80x8", "1,10 80x7", "1,18 80x7" },
    main = { "1,1 47x24", "49,1 32x12", "49,14 32x11" },
    mainTop = { "1,1 80x14", "1,16 40x9", "42,16 39x9" },
    tiled = { "1,1 40x12", "42,1 39x12", "1,14 80x11" },
  }) do
    it("has the preset " .. preset .. ", which also rearranges a window", function()
      local server <close> = up(("return { preset = %q, panes = { {}, {}, {} } }"):format(preset))
      assert.same(expected, places(server))
      server:eval(([[local window = lunette.session("app").window
        window:panes()[1]:resize(10, 3)
        window:resize(80, 24)
        window:setLayout(lunette.layout.preset(%q, window:panes()))]]):format(preset))
      assert.same(expected, places(server))
    end)
  end

  it("starts each program at its final size", function()
    local server <close> = up([[return { panes = { { size = 30, command = "stty size >size; cat" }, {} } }]])
    server:expectFile("size", "24 30")
  end)

  it("has floats, and gives the focus", function()
    local server <close> = up([[return { windows = {
      { name = "one" },
      { name = "two", panes = { {}, { name = "here", focus = true } },
        floats = { { name = "over", cols = 20, rows = "50%", x = 5, y = 3 }, { hidden = true } } },
    } }]])
    local found = panes(server)
    assert.same({ true, true, true }, { found.here.active, found.here.window.active, found.over.floating })
    assert.equal("5,3 20x12", places(server)[4])
    assert.is_true(server:value("lunette.session('app'):panes()[5].hidden"))
  end)

  it("hands cwd and env down, from the file's own folder", function()
    local server <close> = Server.start({ files = { ["p/src/api/x"] = "" }, env = { GONE = "here" } })
    server:write(
      "p/app.lua",
      [[local function tell(name) return ('echo "$PWD $A $B $GONE." >~/%s; cat'):format(name) end
      return { cwd = "src", env = { A = 1, B = "top", GONE = false }, windows = {
        { env = { B = "window" }, panes = {
          tell("a"),
          { cwd = "api", panes = { { command = tell("b"), env = { A = "pane" } }, { command = tell("c"), cwd = "~" } } },
        } },
      } }]]
    )
    server:ok("up", "-d", "p/app.lua")
    server:expectFile("a", server:path("p/src") .. " 1 window .")
    server:expectFile("b", server:path("p/src/api") .. " pane window .")
    server:expectFile("c", server.home .. " 1 window .")
  end)

  it("runs an array with no shell", function()
    local server <close> = up([[return { panes = { { command = { "touch", "a b; $c" } }, {} } }]])
    server:expectFile("a b; $c")
  end)

  it("may be a function of the arguments, and leave entries out", function()
    local server <close> = helpers.world([[return function(name, extra)
      return { name = name, panes = { {}, extra == "more" and {}, nil, {} } }
    end]])
    server:ok("up", "-d", "app.lua", "a")
    server:ok("up", "-d", "app.lua", "b", "more")
    assert.same({ 2, 3 }, { #places(server, "a"), #places(server, "b") })
    assert.same(
      { server:path("app.lua"), { "b", "more" } },
      server:value("{ lunette.layout.origin(lunette.session('b')) }")
    )
  end)

  it("reads the same with CRLF, a byte-order mark and unusual names", function()
    local text = [[return { name = 2024, windows = {
      { name = "it's \"one\"", panes = { { name = 7, command = "echo up; cat", ready = "up" },
        { name = "日本語 ü", after = 7, keys = [=[
echo a >out
echo b >>out
]=] } } } } }]]
    local server <close> = up("\u{feff}" .. text:gsub("\n", "\r\n"))
    assert.equal("a\nb\n", server:expectFile("out", "b"))
    assert.equal([[it's "one"]], panes(server)["日本語 ü"].window.name)
    server:ok("down", "2024")
  end)

  it("holds a command until enter, or gives a shell on escape", function()
    local server <close> = up([[return { panes = {
      { name = "a", command = "touch ran-a; cat", hold = true }, { name = "b", keys = "touch ran-b", hold = true },
    } }]])
    local screen <close> = Screen.start({ server = server, args = { "attach" } })
    screen:expect({ "touch ran-a; cat                        │touch ran-b" })
    screen:expectText("enter runs this")
    screen:type("x")
    assert.is_nil(panes(server).a.pid)
    screen:sendKeys("enter")
    server:expectFile("ran-a")
    server:ok("send-keys", "-t", panes(server).b.id, "escape")
    server:expectCapture(panes(server).b.id, "$")
    assert.is_false(server:exists("ran-b"))
  end)

  it("names a window after the line that it holds", function()
    local server <close> = up([[return { windows = { {}, { keys = "/usr/bin/vim a.c", hold = true } } }]])
    local screen <close> = Screen.start({ server = server, args = { "attach" } })
    screen:expectText("2:vim")
  end)

  it("comes from newSession too", function()
    local server <close> = Server.start()
    server:eval([[lunette.newSession { name = "app", split = "down", panes = { "cat", "cat" } }]])
    assert.same({ "1,1 80x12", "1,14 80x11" }, places(server))
  end)
end)
