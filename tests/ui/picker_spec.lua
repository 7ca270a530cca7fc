local helpers = require("tests.ui.helpers")

local start, ask = helpers.start, helpers.ask

local FRUIT = "{ 'apple', 'banana', 'cherry' }"

local function pick(screen, items, fields)
  local code =
    "local item, index = ui.pick(%s, { title = 'Choose', %s }) return ('%%s %%s'):format(item, index)"
  local answer = ask(screen, code:format(items, fields or ""))
  screen:expectText("Choose")
  return function()
    local output = answer()
    screen:expectGone("Choose")
    return output
  end
end

describe("the picker", function()
  it("narrows as one types, and marks what matched", function()
    local screen <close> = start({ rows = 8, cols = 24 })
    local answer = pick(screen, FRUIT)
    screen:resize(10, 24)
    screen:type("e")
    screen:expect({
      [2] = "┌─ Choose ─────────────┐",
      [3] = "│ > e                  │",
      [4] = "│ ──────────────────── │",
      [5] = "│  apple               │",
      [6] = "│  cherry              │",
      [7] = "│                      │",
      [8] = "└──────────────── 2/3 ─┘",
    })
    screen:expectCursor(6, 3)
    screen:expectCell(4, 5, { reverse = true })
    screen:expectCell(6, 6, { bold = true, reverse = false })
    screen:expectCell(5, 6, { bold = false })
    screen:sendKeys("down", "enter")
    assert.equal("cherry 3", answer())
  end)

  it("goes round its ends, stays open with no match, and gives nothing on escape", function()
    local screen <close> = start()
    local answer = pick(screen, FRUIT, "selected = 2")
    screen:sendKeys("up", "up", "enter")
    assert.equal("cherry 3", answer())
    answer = pick(screen, FRUIT)
    screen:type("zz\r")
    screen:expectText("No match")
    screen:sendKeys("escape")
    assert.equal("nil nil", answer())
    answer = pick(screen, "{}")
    screen:sendKeys("down", "pageDown", "enter")
    screen:expectText("Nothing here")
    screen:sendKeys("ctrl+c")
    assert.equal("nil nil", answer())
  end)

  it("takes the wheel, a click on an item, and a click outside", function()
    local screen <close> = start()
    local answer = pick(screen, FRUIT, "preview = function(item) return { 'about ' .. item:upper() } end")
    screen:expectText("about APPLE")
    screen:wheel("down", 1, 1)
    screen:expectText("about BANANA")
    screen:click(screen:find("cherry"))
    assert.equal("cherry 3", answer())
    answer = pick(screen, FRUIT)
    screen:click(1, 1)
    assert.equal("nil nil", answer())
  end)

  it("shows hostile items as text, and works at 2x2", function()
    local screen <close> = start({ rows = 10, cols = 24 })
    local answer =
      pick(screen, [[{ "\27]2;x\7%s", ("日"):rep(100000), "\255" }]], "preview = function() end")
    screen:expectText("│  \u{fffd}]2;x\u{fffd}%s            │")
    screen:expectText("│  日日日日日日日日 …  │")
    screen:resize(2, 2)
    screen:type("s")
    screen:expect({ "s", "\u{fffd}…" })
    screen:resize(10, 24)
    screen:expectText(" 1/3 ")
    screen:sendKeys("enter")
    assert.matches(" 1$", answer())
  end)

  it("asks a source that waits, drops stale answers, and holds enter for the last", function()
    local screen <close> = start()
    local source = [[source = function(query)
      if query == "(" then return nil, "unclosed" end
      lunette.sleep(query == "a" and 60000 or 30)
      return { "first " .. query, "second " .. query }
    end]]
    local answer = pick(screen, "{}", source)
    screen:expectText("second")
    screen:type("(")
    screen:expectText("unclosed")
    screen:sendKeys("backspace", "a")
    screen:expectText("searching…")
    screen:type("b\r")
    assert.equal("first ab 1", answer())
  end)

  it("formats each of 10,000 entries once, however much is typed", function()
    local screen <close> = start()
    local items = "(function() local t = {} for i = 1, 10000 do t[i] = i end Calls = 0 return t end)()"
    local answer =
      pick(screen, items, "format = function(i) Calls = Calls + 1 return 'src/file' .. i .. '.c' end")
    screen:sendKeys("pageDown", "pageDown")
    screen:expectText("src/file29.c")
    local typed = ""
    for char in ("file9876"):gmatch(".") do
      typed = typed .. char
      screen:type(char)
      screen:expectText("> " .. typed)
    end
    screen:sendKeys("enter")
    assert.equal("9876 9876", answer())
    assert.is_true(screen.server:value("Calls") < 11000)
  end)

  it("holds enter until a list that is slow to format has been searched to its end", function()
    local screen <close> = start()
    local items = "(function() local t = {} for i = 1, 1000 do t[i] = i end return t end)()"
    local format = "format = function(i) while i == 900 and not Go do lunette.sleep(5) end return i end"
    local answer = pick(screen, items, format)
    screen:type("1000\r")
    screen:expectText("searching…")
    screen.server:eval("Go = true")
    assert.equal("1000 1000", answer())
  end)
end)

describe("a float", function()
  it("wraps and scrolls text until it is dismissed", function()
    local screen <close> = start({ rows = 7, cols = 24 })
    local answer = ask(
      screen,
      [[ui.float { title = "T", lines = "one two three four five\r\n2\n3\n4\nlast\n" } return "done"]]
    )
    screen:expect({
      "┌─ T ──────────────────┐",
      "│ one two three four   │",
      "│ five                 │",
      "│ 2                    │",
      "│ 3                    │",
      "└─ 1-4/6 · esc closes ─┘",
    })
    screen:sendKeys("j")
    screen:expectText("2-5/6")
    screen:type("G")
    screen:expectText("│ last")
    screen:wheel("up", 5, 3)
    screen:expectText("1-4/6")
    screen:resize(2, 2)
    screen:expect({ "on", "e" })
    screen:sendKeys("q")
    assert.equal("done", (answer()))
  end)

  it("opens a pane for a command", function()
    local screen <close> = start()
    assert.is_true(
      screen.server:value("lunette.ui.float { title = 'Job', command = 'echo ran; cat' }.floating")
    )
    screen:expectText("─ Job ─")
    screen:expectText("│ran")
  end)
end)
