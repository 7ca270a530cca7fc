local Screen = require("tests.support.screen")
local Server = require("tests.support.server")

local function start(options)
  options = options or {}
  options.args, options.cols = { "keys" }, 60
  local screen = Screen.start(options)
  screen:expect({ [3] = "Key ID                  A shell reads" })
  return screen
end

local function expectNoProcesses(server)
  server:waitUntil(function()
    return #server:processes() == 0
  end, "its server to end")
end

describe("lunette keys", function()
  it("shows the ID of each key, the prefix too, and what a shell would read", function()
    local screen <close> = start()
    screen:type("a\2\27[1;5A\27x漢\xff\27[25~")
    screen:paste("\3\3")
    screen:expect({
      [4] = "a                       a",
      [5] = "ctrl+b                  ^B",
      [6] = "ctrl+up                 ^[[1;5A",
      [7] = "alt+x                   ^[x",
      [8] = "漢                      漢",
      [9] = "(none)                  \\xff",
      [10] = "(none)                  ^[[25~",
      [11] = "(paste of 2 bytes)",
    })
  end)

  it("tells keys apart under the kitty protocol", function()
    local screen <close> = start({ terminal = { kitty = true } })
    screen:sendKeys("ctrl+i", "tab", "shift+enter")
    screen:expect({ [4] = "ctrl+i                  ^I", [5] = "tab                     ^I" })
    screen:expectMatch("\nshift%+enter  ")
  end)

  it("leaves at the second ctrl+c in a row, and gives the terminal back", function()
    local screen <close> = start()
    screen:sendKeys("ctrl+c", "a", "ctrl+c")
    screen:expect({ [6] = "ctrl+c                  ^C" })
    screen:sendKeys("ctrl+c")
    assert.equal(0, screen:waitExit())
    assert.same({ false, true }, { screen:find("Key ID") ~= nil, screen:termios().icanon })
    expectNoProcesses(screen.server)
    assert.is_false(screen.server:exists(screen.server.socket))
  end)

  it("leaves nothing behind when the terminal closes", function()
    local screen <close> = start()
    screen:hangup()
    screen:waitExit()
    expectNoProcesses(screen.server)
  end)

  it("works inside a pane", function()
    local screen <close> = Screen.start()
    screen:expectText("$")
    screen:type("lunette keys\r")
    screen:expectText("Key ID")
    screen:sendKeys("f5")
    screen:expect({ [4] = "f5                      ^[[15~" })
  end)

  it("needs a terminal", function()
    local server <close> = Server.start()
    local refusal = "lunette: standard input and output are not a terminal\n"
    assert.same({ status = 1, stdout = "", stderr = refusal }, server:cli("keys"))
  end)
end)
