local Painter = require("tests.client.painter")
local native = require("tests.client.native")

local DRAG, MOTION = 1, 2

local function row(...)
  return { { ... } }
end

local function count(text, plain)
  return select(2, text:gsub(plain:gsub("%p", "%%%0"), ""))
end

describe("the display", function()
  for _, way in ipairs({ "close", "rescue" }) do
    it("gives the terminal back as it was, by " .. way, function()
      local screen <close> = Painter.start({ rows = 3, cols = 20, terminal = { kitty = true } })
      screen:send([[io.write("before\n$ ") return nil]])
      screen:finish()
      local termios = screen:termios()
      screen:call("open")
      screen:draw({ "x", hidden = 1, shape = 5, color = "#102030", mouse = MOTION, title = "t" })
      assert.same({ 5 }, screen.terminal.kittyFlags)
      assert.is_false(screen:termios().icanon)

      local output = screen:call(way)
      screen:expect({ "before", "$" })
      assert.same({ x = 3, y = 2, visible = true, style = 0 }, screen:cursor())
      assert.same({ [7] = true, [25] = true }, screen.terminal.modes)
      assert.same({}, screen.terminal.kittyFlags)
      assert.same(termios, screen:termios())
      assert.same(
        { 1, 1, 1 },
        { count(output, "\27[23;0t"), count(output, "\27]112"), count(output, "\27[>4m") }
      )
    end)
  end

  it("leaves no answer or report for the shell, and takes nothing typed after them", function()
    local screen <close> = Painter.open({ terminal = "silent" })
    screen:send([[native.call("close") return io.read()]])
    screen:expectRaw("\27[c")
    screen:type("\27]11;rgb:cccc/0000/0000\27\\\27[?5u\27[<0;1;1m\27[99;5u\27[?62;22cls\n")
    assert.equal("ls", select(2, screen:finish()))
  end)

  it("closes on a terminal that answers nothing, and on one that is gone", function()
    local screen <close> = Painter.open({ terminal = "silent" })
    screen:call("close")
    assert.is_true(screen:termios().icanon)
    screen:call("open")
    screen:hangup()
    screen:send([[native.call("bell") native.call("close") os.exit(7)]])
    assert.equal(7, (screen:waitExit()))
  end)

  it("draws everything again when it is opened again or invalidated", function()
    local screen <close> = Painter.open({ rows = 2, cols = 10 })
    screen:draw({ "one", "two", mouse = DRAG })
    screen:call("close")
    screen:call("open")
    screen:draw({ mouse = DRAG })
    screen:expect({ "one", "two" })
    assert.is_true(screen.terminal.modes[1002])
    screen.terminal:write("\27[1;1H\27[41mjunk\27[2;2r")
    screen:call("invalidate")
    screen:draw({})
    screen:expect({ "one", "two" })
    screen:expectCell(1, 1, { bg = false })
  end)

  it("installs no signal handler", function()
    local screen <close> = Painter.open({})
    screen:draw({ "x" })
    screen:send("return native.handlers()")
    assert.equal("0", select(2, screen:finish()))
  end)

  it("asks for the keyboard protocol, the colours and the cell size", function()
    local screen <close> = Painter.start({})
    local output = screen:call("open")
    for _, question in ipairs({ "[?u", "]10;?", "]11;?", "]12;?", "]4;0;?", "]4;15;?", "[16t", "[?2031h" }) do
      assert.equal(1, count(output, "\27" .. question), question)
    end
    assert.equal(1, count(screen:call("ask_colors"), "\27]11;?"))
  end)

  it("sends an echo as one byte, a scroll as one row, and nothing for no change", function()
    local screen <close> = Painter.open({ rows = 20, cols = 60 })
    local function page(first)
      local frame = { x = 2, y = 20, [20] = "$" }
      for y = 1, 19 do
        frame[y] =
          row({ text = ("line %d 👍🏽 "):format(first + y):rep(4), link = ";file:///" .. first + y })
      end
      return frame
    end
    local whole = screen:draw(page(0))
    assert.matches("^\27%[%?2026h.*\27%[%?2026l$", whole)
    assert.equal(1, count(screen:draw(page(1)), "file:"))
    assert.equal("", screen:draw(page(1)))
    assert.equal("x", screen:draw({ x = 3, y = 20, { y = 20, { { text = "$x" } } } }))
  end)

  it("repeats the text colour after an underline style, which makes xterm lose it", function()
    local screen <close> = Painter.open({})
    local output = screen:draw({ row({ text = "x", fg = "#010203", underline = 3, underlineColor = 9 }) })
    assert.equal(1, count(output, "\27[4m\27[4:3m\27[58:5:9m\27[38;2;1;2;3mx"))
    assert.equal(1, count(screen:draw({ row({ text = "y", underline = 2 }) }), "\27[4:2m\27[39my"))
  end)

  it("cuts or pads a frame of another size", function()
    local screen <close> = Painter.open({ rows = 2, cols = 5 })
    screen:draw({ cols = 9, rows = 3, x = 9, y = 3, "abcd漢xyz", "123456789", "last" })
    screen:expect({ "abcd", "12345" })
    assert.is_false(screen:cursor().visible)
    screen:resize(4, 12)
    screen:draw({ cols = 9, rows = 3 })
    screen:expect({ "abcd漢xyz", "123456789", "last", "" })
  end)

  it("keeps every colour right when pairs and stand-ins run out", function()
    local screen <close> = Painter.open({ rows = 20, cols = 100 })
    for round = 1, 36 do
      local frame = { row({ text = "kept", fg = "#010203", attrs = 64 }) }
      for y = 2, 20 do
        frame[y] = { y = y, {} }
        for x = 1, 100 do
          local number = round << 16 | y << 8 | x
          frame[y][1][x] =
            { text = "x", bg = round < 12 and ("#%06x"):format(number) or nil, link = ";a" .. number }
        end
      end
      if round > 1 then table.remove(frame, 1) end
      local output = screen:draw(frame)
      assert.equal(1, count(output, (";a%d\27"):format(round << 16 | 20 << 8 | 100)))
      assert.same({ text = "k", fg = "#010203", strike = true }, screen:cell(1, 1))
      assert.equal(round < 12 and ("#%02x1464"):format(round) or nil, screen:cell(100, 20).bg)
    end
  end)

  it("follows the frame's cursor, mouse mode and title", function()
    local screen <close> = Painter.open({})
    local output = screen:draw({ shape = 4, color = 196, mouse = MOTION, title = "漢 one" })
    assert.same({ 1, 1 }, { count(output, "\27[22;0t"), count(output, "\27]12;#ff0000") })
    assert.same(
      { 4, "漢 one", true },
      { screen:cursor().style, screen.terminal.title, screen.terminal.modes[1003] }
    )
    output = screen:draw({ hidden = 1, mouse = DRAG })
    assert.same({ 1, 1 }, { count(output, "\27[23;0t"), count(output, "\27]112") })
    assert.same({ x = 1, y = 1, visible = false, style = 0 }, screen:cursor())
    assert.same({ true }, { screen.terminal.modes[1002], screen.terminal.modes[1003] })
  end)

  it("lets no text reach the terminal raw", function()
    local screen <close> = Painter.open({})
    local hostile, shown = "a\a\27]2;x\u{9c}\xff", "a\u{fffd}\u{fffd}]2;x\u{fffd}\u{fffd}"
    screen:draw({ title = hostile })
    assert.equal(shown, screen.terminal.title)
    assert.equal("\27]777;notify;a,b;" .. shown .. "\a", (screen:call("notify", "a;b", hostile)))
    assert.equal("\27]9; 4;1;50\a", (screen:call("notify", "", "4;1;50")))
    assert.equal("", (screen:call("copy", "aGk=\a\27[2J")))
    screen:call("copy", "aGk=")
    assert.equal("hi", screen.terminal.clipboard)

    local frame =
      native.makeFrame({ cols = 80, rows = 24, row({ text = "ok@[5n" }), row({ text = "x", link = ";\a" }) })
    local output = screen:call("frame", (frame:gsub("@", "\27")))
    assert.same({ 1, 0, 0 }, { count(output, "ok"), count(output, "[5n"), count(output, "\a") })
  end)

  it("survives damaged frames", function()
    math.randomseed(5)
    local screen <close> = Painter.open({ rows = 3, cols = 10 })
    local whole =
      native.makeFrame({ cols = 10, rows = 3, row({ text = "a漢👍🏽", fg = "#123456", link = ";a" }) })
    for _ = 1, 300 do
      local at = math.random(#whole)
      screen:call(
        "frame",
        whole:sub(1, at - 1) .. string.char(math.random(0, 255)) .. whole:sub(at + math.random(2))
      )
    end
    screen:draw({ "a", "b", "c" })
    screen:expect({ "a", "b", "c" })
  end)
end)

describe("the display on a lesser terminal", function()
  local function colors(options, ...)
    local screen <close> = Painter.open(options)
    local runs, cells = { ... }, {}
    for _, run in ipairs(runs) do
      run.text = "x"
    end
    screen:draw({ row(...) })
    for x in ipairs(runs) do
      cells[x] = screen:cell(x, 1)
      cells[x].text = nil
    end
    return cells
  end

  it("uses the nearest of 256 colours, also for a TERM that is unknown or unset", function()
    for _, term in ipairs({ "xterm-256color", "xterm-nosuch", "" }) do
      local cells = colors({ term = term }, { fg = "#ff8700" }, { bg = "#303030" }, { fg = 3, bg = 200 })
      assert.same({ { fg = 208 }, { bg = 236 }, { fg = 3, bg = 200 } }, cells)
    end
  end)

  it("keeps the hue on 16 and 8 colours, and text readable", function()
    local soft, dark = { fg = "#98c379" }, { fg = "#202020", bg = "#101010" }
    local cells = colors({ term = "xterm-16color" }, soft, { fg = 196 }, dark)
    assert.same({ { fg = 2 }, { fg = 9 }, { fg = 7, bg = 0 } }, cells)
    assert.same({ { fg = 1, bold = true }, { bg = 4 } }, colors({ term = "xterm" }, { fg = 9 }, { bg = 12 }))
  end)

  it("has a pair for every two of 8 colours", function()
    local runs, expected = {}, {}
    for i = 1, 80 do
      local fg, bg = i % 9 - 1, i // 9 - 1
      runs[i] = { fg = fg >= 0 and fg or nil, bg = bg >= 0 and bg or nil }
      expected[i] = { fg = runs[i].fg, bg = runs[i].bg }
    end
    assert.same(expected, colors({ term = "linux" }, table.unpack(runs)))
  end)

  it("shows a light background as reverse without colours", function()
    assert.same({ { reverse = true }, {} }, colors({ term = "vt100" }, { fg = 0, bg = 7 }, { fg = 1 }))
  end)

  it("knows true colour from TERM, and does not take it on trust inside GNU screen", function()
    local function shown(term, env)
      return colors({ term = term, env = env }, { fg = "#ff8700" })[1].fg
    end
    assert.equal("#ff8700", shown("xterm-kitty"))
    assert.equal("#ff8700", shown("tmux-256color"))
    assert.equal("#ff8700", shown("xterm", { XTERM_VERSION = "XTerm(379)" }))
    assert.equal(208, shown("xterm-256color", { XTERM_VERSION = "XTerm(327)" }))
    assert.equal(208, shown("screen-256color", { COLORTERM = "truecolor", STY = "1.pts" }))
  end)

  it("sends the Linux console only what it understands", function()
    local screen <close> = Painter.start({ term = "linux", env = { COLORTERM = "truecolor" } })
    local output = screen:call("open")
      .. screen:draw({
        row({ text = "╭━╮║", link = ";a", underline = 3 }),
        title = "t",
        shape = 2,
        mouse = DRAG,
      })
      .. screen:call("notify", "a", "b")
    screen:expect({ "┌─┐║" })
    output = output .. screen:call("close")
    for _, foreign in ipairs({ "\27]", "\27[>", "\27[<", "\27[?u", " q", "4:3", "2026" }) do
      assert.equal(0, count(output, foreign), foreign)
    end
  end)

  it("fills the last cell where wrapping cannot be turned off", function()
    local screen <close> = Painter.open({ term = "screen-256color", rows = 2, cols = 5 })
    screen:draw({ "ab漢c", "ab漢c" })
    screen:expect({ "ab漢c", "ab  c" })
    screen:draw({ "ab漢c", "abc漢" })
    screen:expect({ "ab漢c", "abc漢" })
  end)

  it("writes UTF-8 in a C or missing locale", function()
    for _, env in ipairs({ { LANG = false }, { LC_ALL = "C" }, { LANG = "xx_XX.UTF-8" } }) do
      local screen <close> = Painter.open({ env = env })
      screen:draw({ "é漢│e\u{301}" })
      screen:expect({ "é漢│e\u{301}" })
    end
  end)

  it("draws lines with the VT100's own set, and keeps the columns of what it lacks", function()
    local screen <close> = Painter.open({ term = "vt220", env = { LANG = "C" } })
    assert.is_nil(screen:draw({ "╭─┤漢é…|" }):find("[\x80-\xff]"))
    screen:expect({ "┌─┤? ?.|" })
  end)

  it("refuses one that cannot move its cursor, and changes nothing", function()
    local screen <close> = Painter.start({ term = "dumb" })
    assert.same({ "", "this terminal cannot move its cursor (TERM=dumb)" }, { screen:call("open") })
    assert.is_true(screen:termios().icanon)
  end)
end)
