-- Pastes, the mouse and the focus, from the user's terminal to a real pane's program.
local Puppet = require("tests.terminal.puppet")
local Screen = require("tests.support.screen")

describe("a paste", function()
  it("reaches a slow reader whole, and before the keys typed after it", function()
    local reader = [[
      stty raw -echo; printf '\033[?2004hready'
      until [ -e go ]; do sleep 0.05; done
      for i in $(seq 20); do dd bs=64k count=1 2>/dev/null; sleep 0.01; done >got; exec cat >>got
    ]]
    local screen <close> = Screen.start({ args = { "new", "-s", "main", "--", "sh", "-c", reader } })
    screen:expectText("ready")
    local text = ("\2d é " .. ("x"):rep(90) .. "\r"):rep(400000)
    screen:paste(text)
    screen:type("after")
    screen:waitUntil(function()
      return screen.server:value('lunette.pane("main").unread') > 32 << 20
    end, "the paste to back up")
    screen.server:write("go", "")
    local expected = "\27[200~" .. text .. "\27[201~after"
    screen:waitUntil(function()
      return (require("luv").fs_stat(screen.server:path("got")) or { size = 0 }).size >= #expected
    end, "the program to read it")
    assert.is_true(expected == screen.server:read("got"))
  end)

  it("is cut, with a warning, by a program that never reads, and then keys work again", function()
    local command = { "new", "--", "sh", "-c", "stty raw -echo; echo ready; exec sleep 600" }
    local screen <close> = Screen.start({ args = command })
    screen:expectText("ready")
    screen:paste(("x"):rep(33 << 20))
    screen:expectText("the rest of the paste was dropped")
    screen:sendKeys("ctrl+b", "d")
    assert.equal(0, screen:waitExit())
  end)

  it("ends a key sequence that was begun, and fires nothing", function()
    local pane <close> = Puppet.start()
    pane.screen:sendKeys("ctrl+b")
    pane.screen:paste("d")
    pane.screen:type("d")
    pane:expectInput("dd")
  end)
end)

describe("the mouse", function()
  for modes, expected in pairs({
    ["9"] = '\27[M #"',
    ["1000"] = '\27[M #"\27[M#%$',
    ["1002;1015"] = "\27[32;3;2M\27[64;5;4M\27[35;5;4M",
    ["1003;1006"] = "\27[<35;2;2M\27[<0;3;2M\27[<32;5;4M\27[<0;5;4m",
  }) do
    it("is reported as modes " .. modes .. " ask, from the pane's own corner", function()
      local left <close> = Puppet.start({ cols = 41 })
      local right = left:open("second", "split", "--right")
      right:ask("\27[?" .. modes .. "h")
      left.screen:mouse("move", 23, 2)
      left.screen:drag(24, 2, 26, 4)
      left.screen:type(".")
      right:expectInput(expected .. ".")
    end)
  end

  it("is tracked without a button only while a pane wants that", function()
    local pane <close> = Puppet.start()
    pane:print("\27[?1003hon")
    pane:expect({ "on" })
    assert.is_true(pane.screen.terminal.modes[1003])
    pane:print("\27[?1003l off")
    pane:expect({ "on off" })
    assert.is_nil(pane.screen.terminal.modes[1003])
  end)
end)

describe("the focus", function()
  it("is reported as it moves between panes, and when the client leaves", function()
    local first <close> = Puppet.start()
    first:ask("\27[?1004h")
    local second = first:open("second", "split", "--down")
    first:expectInput("\27[O")
    first.server:ok("kill", "-t", second.id)
    first:expectInput("\27[I")
    first.screen:sendKeys("ctrl+b", "d")
    first:expectInput("\27[O")
  end)
end)

describe("a key", function()
  it("is Escape at once under the kitty protocol, for a program that knows nothing of it", function()
    local pane <close> = Puppet.start({ terminal = { kitty = true } })
    pane.screen:type("\27[27u\27[99;5u\27[13;2u\27[97;3u")
    pane:expectInput("\27\3\r\27a")
  end)

  it("is translated from the kitty protocol to modifyOtherKeys", function()
    local pane <close> = Puppet.start({ terminal = { kitty = true } })
    pane:ask("\27[>4;2m")
    pane.screen:type("\27[13;2u\27[105;5u")
    pane:expectInput("\27[27;2;13~\27[27;5;105~")
  end)

  it("keeps its UTF-8 with no locale and an unknown TERM", function()
    local pane <close> = Puppet.start({ term = "nosuch", env = { LANG = false } })
    pane.screen:type("é漢")
    pane:expectInput("é漢")
    pane:print("é漢")
    pane:expect({ "é漢" })
  end)
end)
