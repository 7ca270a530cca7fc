local Pane = require("tests.term.pane")

describe("a resize", function()
  it("rewraps, and the cursor follows", function()
    local pane = Pane.new(10, 4, "0123456789abc\r\n漢字x")
    pane:resize(3, 8)
    assert.equal("012|345|678|9ab|c|漢|字x", pane:screen())
    pane:feed("y")
    pane:resize(20, 4)
    assert.equal("0123456789abc|漢字xy", pane:screen())
    assert.same({ 6, 1 }, pane:cursor())
  end)

  it("moves the saved cursor", function()
    local pane = Pane.new(10, 6, "0123456789abcde\0277\r\n")
    pane:resize(20, 6)
    pane:feed("\0278X")
    assert.equal("0123456789abcdeX", pane:screen())
  end)

  it("gives up empty rows first, then trades rows with the history", function()
    local pane = Pane.new(10, 5, "1\r\n2\r\n3")
    pane:resize(10, 3)
    assert.equal("1|2|3", pane:screen())
    pane:resize(10, 1)
    assert.equal("3", pane:screen())
    pane:resize(10, 5)
    assert.equal("1|2|3", pane:screen())
    assert.same({ 1, 2 }, pane:cursor())
  end)

  it("does not bring back what was cleared", function()
    local pane = Pane.new(10, 2, "1\r\n2\r\n3\27[H\27[2J$")
    pane:resize(10, 5)
    assert.equal("$", pane:screen())
  end)

  it("loses no text below the cursor", function()
    local pane = Pane.new(10, 4, "1\r\n2\r\n3\r\n4\27[H")
    pane:resize(10, 2)
    assert.same({ "1", "2", "3", "4" }, pane:lines())
  end)

  it("leaves stored history alone", function()
    local pane = Pane.new(20, 5, ("a line that has to wrap\r\n"):rep(10000))
    pane:compact()
    local pages = { table.unpack(pane.store) }
    pane:resize(7, 9)
    assert.is_false(pane:compact())
    assert.same(pages, { table.unpack(pane.store) })
  end)

  it("keeps an erased background at the edge instead of wrapping it", function()
    local pane = Pane.new(10, 4, "\27[42m+new\27[K\27[m\r\n$")
    pane:resize(6, 4)
    assert.equal("+new  |$", pane:screen())
    pane:resize(12, 4)
    assert.same({ bg = Pane.indexed(2) }, pane:style(11))
  end)

  it("gives a wide character its second cell back after a width of one", function()
    for _, screen in ipairs({ "", "\27[?47h" }) do
      local pane = Pane.new(1, 2, screen .. "漢")
      pane:resize(4, 2)
      pane:feed("\27[3Gx")
      assert.equal("漢x", pane:screen())
    end
  end)

  it("crops the alternate screen and rewraps the main one behind it", function()
    local pane = Pane.new(10, 4, "0123456789ab\27[?1049h\27[Habcd漢")
    pane:resize(5, 4)
    assert.equal("abcd", pane:screen())
    pane:feed("\27[?1049lc")
    assert.equal("01234|56789|abc", pane:screen())
  end)
end)

describe("a resize under a prompt", function()
  local function prompt(cols, options)
    return ("\27]133;A%s\a$ \27]133;B\a\27[%dGright\27[3G"):format(options or "", cols - 5)
  end

  it("keeps the prompt's rows, so that a redraw covers them", function()
    local pane = Pane.new(40, 10, "keep this long line of output\r\n" .. prompt(40))
    for _, cols in ipairs({ 30, 20, 40 }) do
      pane:resize(cols, 10)
      pane:feed("\r\27[J" .. prompt(cols))
    end
    assert.same({ "keep this long line of output", "$" .. (" "):rep(33) .. "right" }, pane:lines())
  end)

  it("starts a line at a prompt that was reached by wrapping", function()
    local pane = Pane.new(10, 4, "abc%      " .. " \r\27]133;A\a$")
    pane:resize(20, 4)
    assert.equal("abc%|$", pane:screen())
  end)

  local LONG = "0123456789abcde"
  for name, output in pairs({
    ["the shell does not redraw"] = "\27]133;A;redraw=0\a" .. LONG,
    ["a command has started"] = "\27]133;A\a\27]133;C\a" .. LONG,
    ["the line editor has let go"] = "\27]133;A\a\27[?2004h\27[?2004l" .. LONG,
    ["a background job has printed"] = "\27]133;A\a\27]133;B\a" .. LONG .. "\r\n",
  }) do
    it("rewraps as usual when " .. name, function()
      local pane = Pane.new(20, 4, output)
      pane:resize(10, 4)
      assert.equal("0123456789|abcde", pane:screen())
    end)
  end
end)
