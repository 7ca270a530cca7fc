local rig = require("tests.copy.rig")

describe("searching", function()
  it("moves and highlights at each key, and escape puts everything back", function()
    local screen <close> = rig.start("Needle one needle\n" .. rig.numbered(30))
    screen:type("\2[?nee")
    screen:expectMatch("^Needle one needle")
    screen:expectCell(12, 1, { bg = 5 })
    screen:expectCell(3, 1, { bg = 3 })
    screen:expectCell(4, 1, { bg = false })
    screen:sendKeys("escape")
    screen:expectMatch("^line 26 +0/26")
    screen:expectCursor(1, 6)
  end)

  it("repeats both ways through screen and history, and goes round the ends", function()
    local screen <close> =
      rig.start("hit 1\n" .. rig.numbered(10) .. "hit 2 hit 3\n" .. rig.numbered(10) .. "hit 4\n")
    for keys, hit in pairs({
      [""] = 4,
      n = 3,
      nn = 2,
      ["3n"] = 1,
      ["4n"] = 4,
      ["3nN"] = 2,
      N = 1,
      ["3nNN"] = 3,
    }) do
      screen.terminal.clipboard = nil
      screen:type("\2/hit \\d\r" .. keys .. "v4ly")
      rig.expectCopied(screen, "hit " .. hit)
    end
  end)

  it("minds case only with a capital, and finds the word at the cursor", function()
    local screen <close> = rig.start("Cat cats\ncat one\nCat two\ncat three\n")
    screen:type("\2/C\\w+\rVy")
    rig.expectCopied(screen, "Cat two\n")
    screen:type("\2/\\Scats|CAT|$^x\r")
    screen:expectText("not found")
    screen:type("gj*Vy")
    rig.expectCopied(screen, "cat three\n")
  end)

  it("highlights a match across a wrap", function()
    local screen <close> = rig.start("\n" .. ("."):rep(37) .. "日本語\n")
    screen:type("\2/日本\r")
    screen:expectCell(38, 2, { text = "日", bg = 5 })
    screen:expectCell(1, 3, { text = "本", bg = 5 })
    screen:expectCell(3, 3, { text = "語", bg = false })
  end)

  it("shows a bad pattern's error in the prompt, and one that backtracks without end", function()
    local screen <close> = rig.start(("a"):rep(60) .. "!\n", { cols = 80 })
    screen:type("\2/(a")
    screen:expectMatch("Search up: %(a .*missing closing parenthesis")
    screen:type("+)+$\r")
    screen:expectMatch("^[^\n]*limit")
  end)

  it("of a million lines lets the server go on, as does copying them all", function()
    local screen <close> = rig.start("needle\n", { config = "require('lunette').opt.scrollback = 2000000" })
    rig.lua(
      screen,
      [[
      local block = ("a line of a log\n"):rep(10000)
      for _ = 1, 100 do lunette.panes()[1]:feed(block) lunette.sleep(1) end]]
    )
    screen.server:ok("split", "-t", "main", "--no-focus", "--", "cat")
    screen:type("\2/")
    screen:paste("^(.+)+\\d$") -- takes minutes
    screen:expectText("+\\d$")
    screen.server:ok("send", "-t", "%2", "meanwhile")
    screen:expectText("meanwhile")
    screen:type("\21^n.*e$")
    screen:expectMatch("^needle")
    screen:type("\rVGy")
    screen:waitUntil(function()
      return rig.lua(screen, "return #(lunette.clipboard.get() or '')") > 0
    end)
    local all = "'needle\\n' .. ('a line of a log\\n'):rep(1000000) .. '\\n'"
    assert.is_true(rig.lua(screen, "return lunette.clipboard.get() == " .. all))
  end)

  it("across all panes lists matches, and opens the chosen one in its window", function()
    local screen <close> = rig.start("the lost key\n" .. rig.numbered(50), { rows = 16, cols = 100 })
    screen:type("\2c")
    screen:expect({ "$" })
    screen:type("\2Flost (")
    screen:expectText("missing closing")
    screen:type("k.y)")
    screen:expectMatch("main:1 %S+ +the lost key")
    screen:type("\r")
    screen:expectMatch("^the lost key")
    screen:expectCursor(5, 1)
    screen:type("v$y")
    rig.expectCopied(screen, "lost key")
  end)
end)

describe("tasks that work in slices", function()
  for _, ms in ipairs({ 0, 1 }) do
    it(("let keys through when they sleep for %d ms between"):format(ms), function()
      local screen <close> = rig.start()
      rig.lua(
        screen,
        ([[
        for _ = 1, 2 do
          lunette.persist(function()
            while true do
              local due = lunette.uv.hrtime() + 3e6
              repeat until lunette.uv.hrtime() > due
              lunette.sleep(%d)
            end
          end)
        end]]):format(ms)
      )
      screen:type("hi")
      rig.expectInput(screen, "hi")
    end)
  end
end)
