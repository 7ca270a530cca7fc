local Pane = require("tests.term.pane")
local native = require("tests.term.native")
local indexed, rgb = Pane.indexed, Pane.rgb

describe("SGR", function()
  local styles = {
    ["1;2;3;5;7;8;9;53"] = { attrs = 255 },
    ["1;2;3;5;7;8;9;53;22;23;25;27;28;29;55"] = {},
    ["1;31;58:5:1;"] = {},
    ["31;102"] = { fg = indexed(1), bg = indexed(10) },
    ["31;42;39;49"] = {},
    ["38;5;200;48:5:17"] = { fg = indexed(200), bg = indexed(17) },
    ["38;2;1;2;3;1"] = { fg = rgb(0x010203), attrs = 1 },
    ["38:2:1:2:3;48:2::4:5:6"] = { fg = rgb(0x010203), bg = rgb(0x040506) },
    ["38;2;0;0;0"] = { fg = rgb(0) },
    ["4"] = { underline = 1 },
    ["21"] = { underline = 2 },
    ["4:3;58:2::255:0:0"] = { underline = 3, underlineColor = rgb(0xff0000) },
    ["4:5;58;5;9;59"] = { underline = 5 },
    ["4;4:0"] = {},
    ["31;38;5;256;1"] = { fg = indexed(1), attrs = 1 },
    ["38;2;1;2"] = {},
    ["999;4:9;7:1;3"] = { attrs = 4 },
  }
  for parameters, style in pairs(styles) do
    it(parameters .. " shows, scrolls into the history and is reported back", function()
      local pane = Pane.new(10, 1, "\27[" .. parameters .. "mx")
      assert.same(style, pane:style(0))
      local again = pane:ask("\27P$qm\27\\"):match("^\27P1%$r(.*m)\27\\$")
      assert.same(style, Pane.new(10, 1, "\27[7;33m\27[" .. again .. "x"):style(0))
      local glyph = pane:row(0)[1]
      pane:feed("\n")
      assert.same(glyph, pane:line(0)[1])
    end)
  end

  it("leaves only its background in erased cells", function()
    local pane = Pane.new(4, 2, "ab\27[1;4;31;44m\27[K\n\n")
    assert.equal("ab  ", Pane.join(pane:line(0)))
    assert.same({ bg = indexed(4) }, pane:style(3, 1))
  end)

  it("is changed and flipped in a rectangle or a stream", function()
    local pane = Pane.new(4, 2, "\27[31mabcdefgh\27[2*x\27[1;2;2;3;1$r\27[1;3;1;4;1;7$t")
    assert.same({ fg = indexed(1), attrs = 1 }, pane:style(1, 1))
    assert.same({ fg = indexed(1) }, pane:style(0, 1))
    assert.same({ fg = indexed(1), attrs = 16 }, pane:style(2, 0))
    pane:feed("\27[*x\27[1;4;2;1;0$r")
    assert.same({}, pane:style(0, 1))
    assert.same({ fg = indexed(1), attrs = 1 }, pane:style(1, 1))
  end)

  it("never runs out of colours", function()
    local pane = Pane.new(100, 10)
    for color = 1, 100000 do
      pane:feed(("\27[38;2;%d;%d;%dmx"):format(color >> 16, color >> 8 & 255, color & 255))
    end
    assert.same({ fg = rgb(100000) }, pane:style(99, 9))
  end)
end)

describe("a link", function()
  it("lasts through SGR until it is closed", function()
    local pane = Pane.new(10, 1, "\27]8;id=1;http://a/é;b\27\\a\27[mb\27]8;;\ac")
    assert.same({ link = "id=1;http://a/%C3%A9;b" }, pane:style(1))
    assert.same({}, pane:style(2))
  end)

  it("is dropped if too long, and its text stays", function()
    local pane = Pane.new(10, 1, "\27]8;;a\a\27]8;;" .. ("a"):rep(5000) .. "\ax")
    assert.same({ { text = "x", width = 1 } }, (pane:row(0)))
  end)

  it("stays right, as does a cluster, while thousands come and go", function()
    local pane = Pane.new(10, 3, "\27]8;;first\a🇩🇪\27]8;;\a\27[?1049h\27[H")
    for i = 1, 20000 do
      pane:feed(("\27]8;;http://%d\a👍🏽"):format(i))
    end
    assert.same({ text = "👍🏽", width = 2, link = ";http://19986" }, pane:row(0)[1])
    pane:feed("\27[?1049l")
    assert.same({ { text = "🇩🇪", width = 2, link = ";first" } }, (pane:row(0)))
  end)
end)

describe("a program's own colours", function()
  it("show in its rows until they are reset", function()
    local pane = Pane.new(3, 1, "\27[31mx\27]4;1;rgb:1/22/333\a\27]11;#400\a\27]12;#00ff00\a")
    assert.same({ fg = rgb(0x112233), bg = rgb(0x400000) }, pane:style(0))
    assert.same({ bg = rgb(0x400000) }, pane:style(2))
    assert.equal(rgb(0x00ff00), pane:state().color)
    pane:feed("\27]104\a\27]111\a\27]112\a")
    assert.same({ { text = "x", width = 1, fg = indexed(1) } }, (pane:row(0)))
    assert.equal(0, pane:state().color)
  end)

  it("include reverse video", function()
    local pane = Pane.new(3, 1, "\27[7mx\27[?5h")
    assert.same({}, pane:style(0))
    assert.same({ attrs = 16 }, pane:style(2))
  end)
end)

describe("the row encoding", function()
  it("spends nothing on the default style, and merges equal neighbours", function()
    assert.same({ "ab", "" }, { native.encode({ text = "a" }, { text = "b" }) })
    local function piece(text)
      return { text = text, fg = rgb(1), link = ";http://a" }
    end
    assert.same({ native.encode(piece("ab")) }, { native.encode(piece("a"), piece("b")) })
  end)

  it("spells a link out once", function()
    local link = ";" .. ("a"):rep(100)
    local text, runs = native.encode({ text = "a", link = link }, { text = "b", link = link, attrs = 1 })
    assert.is_true(#runs < 120)
    assert.equal(link, native.decode(text, runs)[2].link)
  end)

  it("takes in no control character or invalid byte", function()
    assert.equal("a���b", (native.encode({ text = "a\27\u{9b}\xffb" })))
  end)

  it("ends early at damage", function()
    assert.equal("a", Pane.join(native.decode("a\27b", "")))
    assert.equal("a", Pane.join(native.decode("abc", "\0\1\3")))
    assert.equal("", Pane.join(native.decode("abc", "\64\1\27\3")))
  end)
end)
