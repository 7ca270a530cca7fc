local Screen = require("tests.support.screen")
local helpers = require("tests.ui.helpers")

local start, ask = helpers.start, helpers.ask

describe("a prompt", function()
  local function open(screen, fields)
    local answer =
      ask(screen, ("return '<' .. tostring(ui.prompt { prompt = 'name:', %s }) .. '>'"):format(fields or ""))
    screen:expectText("name:")
    return function()
      return (answer():match("^<(.*)>$"))
    end
  end

  it("takes the last row, and gives the keys after enter to the pane", function()
    local screen <close> = start({ rows = 4, cols = 30 })
    local answer = open(screen, "value = 'ab'")
    screen:type("c")
    screen:expect({ [1] = "$", [4] = "name: abc" })
    screen:expectCursor(10, 4)
    screen:type("\rlater")
    assert.equal("abc", answer())
    screen:expect({ "$ later" })
    screen:expectGone("name:")
  end)

  it("edits as readline does, by glyphs and words", function()
    local screen <close> = start({ rows = 4, cols = 40 })
    for _, case in ipairs({
      { "one two", "ctrl+w x", "one x" },
      { "one/two", "alt+backspace", "one/" },
      { "one two", "alt+b ctrl+k ctrl+a ctrl+y", "twoone " },
      { "one two", "home alt+d delete end left ctrl+u", "o" },
      { "a日本e\u{301}", "backspace left backspace x right y", "ax本y" },
      { "a👩‍👩‍👧b", "left left delete", "ab" },
      { "", "left backspace delete right ctrl+w alt+f f5 a", "a" },
    }) do
      local answer = open(screen, ("value = %q"):format(case[1]))
      for key in (case[2] .. " enter"):gmatch("%S+") do
        screen:sendKeys(key)
      end
      assert.equal(case[3], answer())
      screen:expectGone("name:")
    end
  end)

  it("takes a paste as one line of text, and refuses one past its limit", function()
    local screen <close> = start({ rows = 4, cols = 60 })
    local answer = open(screen)
    screen:paste("a\r\nb\tc\27[31m\n")
    screen:expect({ [4] = "name: a b c\u{fffd}[31m" })
    screen:paste(("x"):rep(70000))
    screen:expectText("at most 65536 bytes fit here")
    screen:sendKeys("enter")
    assert.equal("a b c\u{fffd}[31m", answer())
  end)

  it("scrolls a long line, and follows a resize down to 2x2 and back", function()
    local screen <close> = start({ rows = 4, cols = 16 })
    local answer = open(screen)
    screen:type("abcdefghijklmnop")
    screen:expect({ [4] = "name: hijklmnop" })
    screen:sendKeys("home")
    screen:expect({ [4] = "name: abcdefghij" })
    screen:resize(2, 2)
    screen:expect({ [2] = "…a" })
    screen:resize(6, 30)
    screen:expect({ [6] = "name: abcdefghijklmnop" })
    screen:sendKeys("escape")
    assert.equal("nil", answer())
  end)

  it("goes through its history, and keeps the line being written", function()
    local screen <close> = start({ rows = 4, cols = 30 })
    for _, word in ipairs({ "one", "two", "one" }) do
      local answer = open(screen, "history = 'h'")
      screen:type(word .. "\r")
      answer()
      screen:expectGone("name:")
    end
    open(screen, "history = 'h'")
    screen:type("new")
    screen:sendKeys("up", "up", "up")
    screen:expect({ [4] = "name: two" })
    screen:sendKeys("down", "down", "down")
    screen:expect({ [4] = "name: new" })
  end)

  it("shows what onChange finds wrong, and lets it finish before it answers", function()
    local screen <close> = start({ rows = 4, cols = 30 })
    local answer =
      open(screen, "onChange = function(t) lunette.sleep(20) Seen = t return t == '(' and 'unclosed' end")
    screen:type("(")
    screen:expect({ [4] = "name: (               unclosed" })
    screen:type(")")
    screen:expect({ [4] = "name: ()" })
    screen:type("x\r")
    assert.equal("()x", answer())
    assert.equal("()x", screen.server:eval("Seen"))
  end)

  it("raises a callback's error in its caller", function()
    local screen <close> = start()
    local answer = ask(screen, "ui.prompt { prompt = 'name:', onChange = function() error 'oops' end }")
    screen:expectText("name:")
    screen:type("a")
    assert.matches("eval:1: oops", (answer()))
    screen:expectGone("name:")
  end)

  it("outlives a reload, and ends with its script or its client", function()
    local screen <close> = start()
    local answer = open(screen)
    screen.server:ok("reload")
    screen:resize(10, 40)
    screen:type("kept")
    screen:expect({ [10] = "name: kept" })
    screen:sendKeys("enter")
    assert.equal("kept", answer())

    local _, process = ask(screen, "ui.prompt { prompt = 'other:' }")
    screen:expectText("other:")
    process:kill("sigint")
    screen:expectGone("other:")
    screen:type("free")
    screen:expectText("$ free")

    answer = open(screen)
    screen:hangup()
    assert.equal("nil", answer())
  end)
end)

describe("a confirmation", function()
  it("is yes only for y, and no key reaches the pane", function()
    local screen <close> = start({ rows = 4, cols = 20 })
    for key, expected in pairs({ y = "true", n = "false", enter = "false", escape = "false" }) do
      local answer = ask(screen, "return tostring(ui.confirm 'Really end this long job?')")
      screen:expect({ [4] = "Really end … (y/n)" })
      screen:paste("y")
      screen:sendKeys(key)
      assert.equal(expected, (answer()))
      screen:expectGone("(y/n)")
    end
    screen:type("x")
    screen:expect({ "$ x" })
  end)

  it("is never put to a read-only client in another's place", function()
    local screen <close> = start()
    local watcher <close> = Screen.start({ server = screen.server, args = { "attach", "--read-only" } })
    watcher:expectText("$")
    screen:hangup()
    screen.server:waitUntil(function()
      return screen.server:value("#lunette.clients()") == 1
    end)
    assert.matches("no client is attached that can answer", (ask(watcher, "ui.confirm 'Deploy?'")()))
  end)
end)
