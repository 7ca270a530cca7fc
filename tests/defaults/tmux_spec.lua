local helpers = require("tests.defaults.helpers")

local press, expectPanes, expectValue = helpers.press, helpers.expectPanes, helpers.expectValue

-- The prefix table of tmux 3.6a, less the five keys that pan. Those after the bar repeat.
local KEYS = [[space ! " # $ % & ' ( ) , - . / 0 1 2 3 4 5 6 7 8 9 : ; < = > ? C D E L M [ ]
  c d f i l m n o p q r s t w x z { } ~ pageUp alt+1 alt+2 alt+3 alt+4 alt+5 alt+6 alt+7 alt+n alt+o alt+p prefix ctrl+o
  ctrl+z | up down left right alt+up alt+down alt+left alt+right ctrl+up ctrl+down ctrl+left ctrl+right]]

local function start()
  return helpers.start({ rows = 24, config = [[require "lunette.config.tmux"]] })
end

local function threePanes()
  return helpers.threePanes(start())
end

describe("the tmux preset", function()
  it("has tmux's keys after the prefix and no others, after a reload too", function()
    local screen <close> = start()
    local expected, repeats = {}, false
    for key in KEYS:gmatch("%S+") do
      repeats = repeats or key == "|"
      if key ~= "|" then expected[key] = repeats end
    end
    for _ = 1, 2 do
      assert.same(
        expected,
        screen.server:value([[
        local keys = {}
        for _, binding in ipairs(require("lunette").bindings()) do
          local key = binding.mode == "normal" and binding.keys:match("^prefix (.*)")
          if key then keys[key] = binding.repeats == true end
        end
        return keys]])
      )
      screen.server:ok("reload")
    end
  end)

  it("arranges and resizes", function()
    local screen <close> = threePanes()
    for _, step in ipairs({
      { "space", "%1 20x23+1+1, %2 20x23+22+1, %3 19x23+43+1*" },
      { "space", "%1 61x7+1+1, %2 61x7+1+9, %3 61x7+1+17*" },
      { "alt+up", "%1 61x7+1+1, %2 61x2+1+9, %3 61x12+1+12*" },
      { "ctrl+down", "%1 61x7+1+1, %2 61x3+1+9, %3 61x11+1+13*" },
      { "E", "%1 61x7+1+1, %2 61x7+1+9, %3 61x7+1+17*" },
      { "down", "%1 61x7+1+1*, %2 61x7+1+9, %3 61x7+1+17" },
      { "alt+o", "%3 61x7+1+1*, %1 61x7+1+9, %2 61x7+1+17" },
      { "alt+4", "%3 36x23+1+1*, %1 24x11+38+1, %2 24x11+38+13" },
      { "alt+7", "%1 24x11+1+1, %2 24x11+1+13, %3 36x23+26+1*" },
    }) do
      press(screen, step[1])
      expectPanes(screen, step[2])
    end
  end)

  it("numbers the panes, and goes to the one whose digit is pressed", function()
    local screen <close> = threePanes()
    press(screen, "q")
    screen:expectMatch("│ +1\n")
    screen:type("1here")
    screen:expect({ "$" .. (" "):rep(29) .. "│$ here", [6] = (" "):rep(30) .. "│" })
  end)

  it("swaps with the marked pane", function()
    local screen <close> = threePanes()
    press(screen, "m", "o")
    screen:type("lunette swap-pane\r")
    expectPanes(screen, "%3 30x23+1+1, %2 30x11+32+1, %1 30x11+32+13*")
  end)

  it("goes among windows", function()
    local screen <close> = start()
    press(screen, "c", "c")
    screen:expect({ "$" })
    press(screen, "0")
    expectValue(screen, "window.index", 1)
    press(screen, "l")
    expectValue(screen, "window.index", 3)
    press(screen, "'")
    screen:type("2\r")
    expectValue(screen, "window.index", 2)
    press(screen, ".")
    screen:type("3\r")
    expectValue(screen, "window.index", 3)
    screen.server:ok("send", "-t", "%1", "x")
    expectValue(screen, "session:windows()[1].activity", true)
    press(screen, "alt+n")
    expectValue(screen, "window.index", 1)
  end)

  it("lists and deletes paste buffers", function()
    local screen <close> = start()
    screen.server:eval([[local set = require("lunette").clipboard.set; set "older"; set "newer"]])
    press(screen, "-", "#")
    screen:expectText("1: 5 bytes: older")
    assert.is_nil(screen:find("newer"))
  end)

  it("repaints a terminal that something else has written to", function()
    local screen <close> = start()
    screen.terminal:write("\27[5;5Hstray")
    screen:expectText("stray")
    press(screen, "r")
    screen:expectGone("stray")
  end)

  for keys, text in pairs({
    [":"] = "Split right",
    ["<"] = "Move the window left",
    [">"] = "Swap this pane",
    ["/ z"] = "prefix z: Zoom the pane",
    ["/ y"] = "prefix y: is not bound",
    C = "scrollback = 50000",
    D = "61x24",
    f = "Search",
    i = "main:1  %1  sh",
    t = os.date("%Y"),
    ["~"] = "essages",
  }) do
    it("answers " .. keys, function()
      local screen <close> = start()
      screen:sendKeys("ctrl+b")
      for key in keys:gmatch("%S+") do
        screen:sendKeys(key)
      end
      screen:expectText(text)
    end)
  end
end)
