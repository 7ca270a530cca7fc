local helpers = require("tests.defaults.helpers")

local start, press, expectPanes, expectValue =
  helpers.start, helpers.press, helpers.expectPanes, helpers.expectValue

local threePanes = helpers.threePanes

describe("splitting", function()
  it("draws shared borders, with the accent around the active pane", function()
    local screen <close> = start({ rows = 6, cols = 11 })
    press(screen, "|", "-")
    screen:expect({ "$    │$", "     │", "     ├─────", "     │$", "     │" })
    screen:expectCursor(9, 4)
    screen:expectCell(6, 5, { fg = 12 })
    screen:expectCell(6, 1, { fg = 8 })
    screen:type("exit\r")
    screen:expectGone("├")
    screen:type("exit\r")
    screen:expectGone("│")
  end)

  for _, shell in ipairs({ "bash", "zsh", "fish" }) do
    it("keeps the directory and its symlink in " .. shell, function()
      local screen <close> = start({ shell = shell, cols = 140, files = { ["real/file"] = "" } })
      screen:type("ln -s real link; cd link\r")
      expectValue(screen, "pane.cwd", screen.server:path("link"))
      for i, key in ipairs({ "%", '"', "c", "g" }) do
        press(screen, key)
        expectValue(screen, "pane.id .. tostring(pane.atPrompt)", ("%%%dtrue"):format(i + 1))
        screen:type(("echo $PWD >~/pwd%d\r"):format(i))
        screen.server:expectFile("pwd" .. i, "/home/link\n")
      end
    end)
  end

  it("falls back when the directory has been removed", function()
    local screen <close> = start({ shell = "bash" })
    screen:type("mkdir gone; cd gone; rmdir ../gone; echo do''ne\r")
    screen:expectText("done")
    press(screen, "%")
    expectValue(screen, "pane.id .. pane.cwd", "%2" .. screen.server.home)
    press(screen, "o", "c")
    expectValue(screen, "pane.id .. pane.cwd", "%3" .. screen.server.home)
  end)
end)

describe("the focus", function()
  it("moves by arrows, letters, turn and history, and takes the keys along", function()
    local screen <close> = threePanes()
    for _, step in ipairs({
      "up 2",
      "h 1",
      "left 1",
      "l 2",
      "j 3",
      "o 1",
      "; 3",
      "k 2",
      "down 3",
      "left 1",
      "right 3",
    }) do
      local key, pane = step:match("(%S+) (%d)")
      press(screen, key)
      expectValue(screen, "pane.id", "%" .. pane)
    end
    screen:type("here")
    assert.same({ 34, 7 }, { screen:expectText("here") })
  end)
end)

describe("resizing", function()
  it("repeats without the prefix, moves the border that way, and reaches the program", function()
    local screen <close> = start({ config = [[require("lunette").opt.repeatMs = 60000]] })
    press(screen, "%", '"', "H")
    screen:sendKeys("H", "K")
    expectPanes(screen, "%1 22x11+1+1, %2 38x3+24+1, %3 38x7+24+5*")
    screen:type("stty size\r")
    screen:expectText("7 38")
    press(screen, "h", "L", "k", "l", "k", "J")
    expectPanes(screen, "%1 26x11+1+1, %2 34x5+28+1*, %3 34x5+28+7")
  end)

  it("zooms, and ends the zoom when the focus leaves", function()
    local screen <close> = threePanes()
    press(screen, "z")
    screen:expectGone("│")
    screen:type("stty size\r")
    screen:expectText("11 61")
    press(screen, "z")
    screen:expectText("├")
    press(screen, "z", "h")
    expectPanes(screen, "%1 30x11+1+1*, %2 30x5+32+1, %3 30x5+32+7")
  end)
end)

describe("moving panes", function()
  it("swaps and rotates them", function()
    local screen <close> = threePanes()
    press(screen, "{")
    expectPanes(screen, "%1 30x11+1+1, %3 30x5+32+1*, %2 30x5+32+7")
    press(screen, "}", "}")
    expectPanes(screen, "%3 30x11+1+1*, %2 30x5+32+1, %1 30x5+32+7")
    press(screen, "ctrl+o")
    expectPanes(screen, "%2 30x11+1+1*, %1 30x5+32+1, %3 30x5+32+7")
  end)

  it("breaks one out, and joins, swaps and moves across windows", function()
    local screen <close> = threePanes()
    press(screen, "!")
    expectPanes(screen, "%3 61x11+1+1*")
    helpers.command(screen, "%3", "join-pane", "%2")
    expectPanes(screen, "%3 30x11+1+1, %2 30x11+32+1*")
    helpers.command(screen, "%2", "swap-pane", "%1")
    expectPanes(screen, "%3 30x11+1+1, %1 30x11+32+1*")
    helpers.command(screen, "%1", "move-pane", "%2")
    expectPanes(screen, "%2 30x11+1+1, %1 30x11+32+1*")
    assert.same(
      { status = 1, stdout = "", stderr = "lunette: no pane %9\n" },
      helpers.command(screen, "%1", "join-pane", "%9")
    )
  end)
end)

describe("a float", function()
  it("moves, resizes, fills the window and runs on while hidden", function()
    local screen <close> =
      start({ rows = 21, cols = 60, config = [[require("lunette").opt.repeatMs = 60000]] })
    press(screen, "g")
    expectPanes(screen, "%1 60x20+1+1, %2 48x16+7+3*")
    press(screen, "H", "K", "right")
    screen:sendKeys("j")
    expectPanes(screen, "%1 60x20+1+1, %2 44x14+11+5*")
    screen:expectCell(10, 4, { text = "┌" })
    press(screen, "z")
    expectPanes(screen, "%1 60x20+1+1, %2 58x18+2+2*")
    press(screen, "z")
    screen:type("read word; echo got $word\r")
    press(screen, "g")
    screen:expectGone("┌")
    screen.server:ok("send", "-t", "%2", "this\r")
    screen.server:expectCapture("%2", "got this")
    expectPanes(screen, "%1 60x20+1+1*")
    press(screen, "g")
    screen:expectText("got this")
    expectPanes(screen, "%1 60x20+1+1, %2 44x14+11+5*")
  end)

  it("can be tiled, and a tiled pane can float", function()
    local screen <close> = start()
    press(screen, "g")
    screen:expectText("┌")
    helpers.command(screen, "%2", "toggle-floating")
    expectPanes(screen, "%1 30x11+1+1, %2 30x11+32+1*")
    helpers.command(screen, "%1", "toggle-floating")
    expectPanes(screen, "%2 61x11+1+1, %1 49x9+7+2*")
  end)
end)

describe("typing", function()
  it("goes into all panes while they are synchronized", function()
    local screen <close> = start()
    press(screen, "%")
    screen:expectMatch("│%$")
    helpers.command(screen, "%2", "synchronize")
    screen:type("both")
    screen:expectMatch("%$ both +│%$ both")
    helpers.command(screen, "%2", "synchronize")
    screen:type(" one")
    screen:expectMatch("%$ both +│%$ both one")
  end)

  it("sends the prefix when it is pressed twice", function()
    local screen <close> = start()
    press(screen, "ctrl+b")
    screen:expect({ "$ ^B" })
  end)
end)

describe("a preset", function()
  it("is chosen by name or from a list, and one that cannot be changes nothing", function()
    local screen <close> = threePanes()
    helpers.command(screen, "%3", "arrange", "evenDown")
    expectPanes(screen, "%1 61x3+1+1, %2 61x3+1+5, %3 61x3+1+9*")
    assert.equal(1, helpers.command(screen, "%3", "arrange", "evenUp").status)
    expectPanes(screen, "%1 61x3+1+1, %2 61x3+1+5, %3 61x3+1+9*")
    screen:type("lunette arrange\r")
    screen:expectText("Arrange the panes")
    screen:type("tiled\r")
    expectPanes(screen, "%1 30x5+1+1, %2 30x5+32+1, %3 61x5+1+7*")
  end)
end)

describe("a key that cannot do its work", function()
  it("says why", function()
    local screen <close> = start({ rows = 3 })
    press(screen, '"')
    screen:expectText("too small to split")
    expectPanes(screen, "%1 61x2+1+1*")
  end)
end)
