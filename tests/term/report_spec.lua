local Pane = require("tests.term.pane")
local rgb = Pane.rgb

local function hex(text)
  return (text:gsub(".", function(char)
    return ("%02X"):format(char:byte())
  end))
end

describe("a query", function()
  local answers = {
    ["\27[5n"] = "\27[0n",
    ["\27[2;5r\27[?6h\27[2;3H\27[6n\27[?6n"] = "\27[2;3R\27[?2;3R",
    ["\27[>c"] = "\27[>1;3000;0c",
    ["\27[?25$p\27[?2026$p\27[?9999$p"] = "\27[?25;1$y\27[?2026;2$y\27[?9999;0$y",
    ["\27[4h\27[4$p\27[?3$p"] = "\27[4;1$y\27[?3;4$y",
    ["\27[?7s\27[?7l\27[?7r\27[?7$p"] = "\27[?7;1$y",
    ['\27P$q"p\27\\'] = '\27P1$r65;1"p\27\\',
    ["\27[2;4r\27P$qr\27\\"] = "\27P1$r2;4r\27\\",
    ["\27[5 q\27P$q q\27\\"] = "\27P1$r5 q\27\\",
    ["\27[18t"] = "\27[8;6;20t",
    ["\27[>5u\27[?u\27[>4;2m\27[?4m"] = "\27[?5u\27[>4;2m",
    ["\27P+q" .. hex("Co") .. ";" .. hex("zz") .. "\27\\"] = "\27P1+r436F=323536\27\\\27P0+r7A7A\27\\",
    ["\27]4;196;?\27\\"] = "\27]4;196;rgb:ffff/0000/0000\27\\",
    ["\27]10;#123456\a\27]10;?;?\a"] = "\27]10;rgb:1212/3434/5656\a\27]11;rgb:0000/0000/0000\a",
  }
  for query, answer in pairs(answers) do
    it(("%q is answered"):format(query), function()
      assert.equal(answer, Pane.new(20, 6):ask(query))
    end)
  end

  it("is answered in order, and names lunette", function()
    local answer = Pane.new(20, 6):ask("ab\27[6n\27[c\27[>q")
    assert.matches("^\27%[1;3R\27%[%?[%d;]+c\27P>|lunette %d+%.%d+%.%d+\27\\$", answer)
  end)

  it("follows the user's terminal", function()
    local pane = Pane.new(20, 6)
    pane:setLook({ bg = rgb(0xffffff), red = rgb(0x800000), cellWidth = 8, cellHeight = 16 })
    assert.equal("\27]11;rgb:ffff/ffff/ffff\a", pane:ask("\27]11;?\a"))
    assert.equal("\27]4;1;rgb:8080/0000/0000\a", pane:ask("\27]4;1;?\a"))
    assert.equal("\27[4;96;160t\27[6;16;8t\27[?997;2n", pane:ask("\27[14t\27[16t\27[?996n"))
  end)

  it("about the theme stands until it is withdrawn", function()
    local pane = Pane.new(20, 6, "\27[?2031h")
    for _, background in ipairs({ 0x101010, 0xffffff, 0xeeeeee, 0 }) do
      pane:setLook({ bg = rgb(background) })
    end
    pane:feed("\27[?2031l")
    pane:setLook({ bg = rgb(0xffffff) })
    assert.same({ "\27[?997;2n", "\27[?997;1n" }, pane.replies)
  end)
end)

describe("printed text", function()
  it("cannot read the clipboard or the title, or have itself typed back", function()
    local pane = Pane.new(20, 6, "\27]2;rm -rf\a")
    assert.equal("", pane:ask("\27]52;c;?\a\27[20t\27[21t\5\27]50;?\a\27]4;ls;?\a"))
    assert.equal("\27P0$r\27\\\27P0+r\27\\", pane:ask("\27P$qls\27\\\27P+qls\27\\"))
  end)

  it("reads the screen only when that is allowed", function()
    local pane, query = Pane.new(20, 6, "AB"), "\27[7;1;1;1;1;3*y"
    assert.equal("", pane:ask(query))
    pane:allowScreenReports()
    assert.equal("\27P7!~00A3\27\\", pane:ask(query))
  end)

  it("cannot resize its pane", function()
    local state = Pane.new(20, 6, "\27[8;50;100t\27[?40h\27[?3h\27[50*|"):state()
    assert.same({ 20, 6 }, { state.cols, state.rows })
  end)
end)

describe("an event", function()
  local events = {
    ["\a"] = { "bell", "" },
    ["\27]0;a;é\u{9b}\xff\a"] = { "title", "a;é��" },
    ["\27]7;file://box/a%20b/%zz%41\27\\"] = { "cwd", "/a b/%zzA", "box" },
    ["\27]7;file:///\a"] = { "cwd", "/" },
    ["\27]7;kitty-shell-cwd://box/a%20b\a"] = { "cwd", "/a%20b", "box" },
    ["\27]52;c;aGk=\a"] = { "clipboard", "aGk=" },
    ["\27]9;done; really\a"] = { "notify", "done; really" },
    ["\27]777;notify;make;it; works\a"] = { "notify", "it; works", "make" },
    ["\27]133;D;1\a"] = { "mark", "D;1" },
  }
  for output, event in pairs(events) do
    it(("comes from %q"):format(output), function()
      assert.same({ event }, Pane.new(20, 6, output).events)
    end)
  end

  it("does not come from what is malformed or means something else", function()
    local output = "\27]52;c;a$b=\a\27]7;file://h/a%00b\a\27]7;http://h/a\a\27]7;\a\27]9;4;1;50\a\27]1;icon\a"
    assert.same({}, Pane.new(20, 6, output).events)
  end)

  it("carries a large copy", function()
    local payload = ("AAAA"):rep(1 << 19)
    assert.is_true(payload == Pane.new(20, 6, "\27]52;;" .. payload .. "\a").events[1][2])
  end)
end)

describe("the title", function()
  it("is pushed and popped", function()
    assert.equal("sh", Pane.new(20, 6, "\27]2;sh\a\27[22;0t\27]2;vim\a\27[23;0t\27[23t"):state().title)
  end)

  it("is cut between characters", function()
    assert.equal(("漢"):rep(341), Pane.new(20, 6, "\27]2;" .. ("漢"):rep(2000) .. "\a"):state().title)
  end)
end)

describe("the modes", function()
  local ALL = "\27[?1;67;1002;1004;1006;2004;2026h\27[?25;1007l\27=\27[20h\27[>4;2m\27[4 q\27[?1049h\27[>3u"

  it("are told to the host", function()
    local state = Pane.new(20, 6, ALL):state()
    local flags = "appCursor appKeypad newline backarrow paste focus alternate synchronized"
    for name in flags:gmatch("%S+") do
      assert.equal(1, state[name], name)
    end
    assert.same({ 0, 0, 4 }, { state.visible, state.alternateScroll, state.shape })
    assert.same({ 1002, 1006, 2, 3 }, { state.tracking, state.encoding, state.modifyOtherKeys, state.kitty })
  end)

  it("are reset for a new program, which finds the old text", function()
    local pane = Pane.new(20, 6, "old\r\n" .. ALL .. "\27[31m\27(0\27[4;4H\27]0;cut")
    pane:resetModes()
    pane:feed("new")
    assert.same(Pane.new(20, 6, "old\r\nnew"):state(), pane:state())
    assert.equal("old|new", pane:screen())
    assert.same({}, pane:style(0, 1))
  end)

  it("let the host end a synchronized update", function()
    local pane = Pane.new(20, 6, "\27[?2026h")
    pane:endSynchronized()
    assert.equal(0, pane:state().synchronized)
  end)

  it("keep a stack of keyboard flags for each screen", function()
    local pane = Pane.new(20, 6, "\27[>1u\27[>2u\27[=4;2u")
    assert.equal("\27[?6u\27[?0u", pane:ask("\27[?u\27[?1049h\27[?u\27[>31u\27[?1049l"))
    assert.equal("\27[?1u\27[?0u", pane:ask("\27[<u\27[?u\27[<99u\27[?u"))
  end)
end)
