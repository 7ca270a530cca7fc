local helpers = require("tests.defaults.helpers")

local start, press, expectValue = helpers.start, helpers.press, helpers.expectValue

local function threeWindows()
  local screen = start()
  for i, word in ipairs({ "one", "two", "three" }) do
    if i > 1 then press(screen, "c") end
    screen:expect({ "$" })
    screen:type(word)
    screen:expect({ "$ " .. word })
  end
  return screen
end

describe("windows", function()
  it("are reached in turn, by number and by going back", function()
    local screen <close> = threeWindows()
    for _, step in ipairs({ "n one", "n two", "tab one", "tab two", "3 three", "p two", "1 one", "p three" }) do
      local key, word = step:match("(%S+) (%S+)")
      press(screen, key)
      screen:expect({ "$ " .. word })
    end
  end)

  it("give way to the one used before when they close", function()
    local screen <close> = threeWindows()
    press(screen, "1", "3")
    screen:sendKeys("ctrl+u", "ctrl+d")
    screen:expect({ "$ one" })
  end)

  it("move within their session and to another", function()
    local screen <close> = threeWindows()
    screen.server:ok("new", "-d", "-s", "other")
    for _, step in ipairs({
      { "main:2", "move-window-left" },
      { "main:1", "move-window", "1" },
      { "main:2", "move-window-right" },
      { "main:3", "move-window", "99999999999999999999" },
      { "other:2", "move-window", "other" },
      { "main:1", "move-window", "main:1" },
    }) do
      assert.equal("", helpers.command(screen, "%3", table.unpack(step, 2)).stderr)
      expectValue(
        screen,
        [[lunette.pane("%3").session.name .. ":" .. lunette.pane("%3").window.index]],
        step[1]
      )
    end
    assert.matches("no session named 'nope'", helpers.command(screen, "%3", "move-window", "nope:1").stderr)
  end)
end)

describe("sessions", function()
  it("are reached in turn and by going back", function()
    local screen <close> = start()
    screen.server:ok("new", "-d", "-s", "b")
    screen.server:ok("new", "-d", "-s", "c")
    for _, step in ipairs({ ") b", ") c", ") main", "( c" }) do
      press(screen, step:sub(1, 1))
      expectValue(screen, "session.name", step:sub(3))
    end
    screen:type("lunette last-session\r")
    expectValue(screen, "session.name", "main")
  end)
end)

describe("a window's name", function()
  it("follows the program in its active pane", function()
    local screen <close> = start({ shell = "bash" })
    screen:expectText("1:bash")
    screen:type("sleep 600\r")
    screen:expectText("1:sleep")
    press(screen, "%")
    screen:expectText("1:bash")
    press(screen, "h")
    screen:expectText("1:sleep")
    screen:sendKeys("ctrl+c")
    screen:expectText("1:bash")
  end)
end)
