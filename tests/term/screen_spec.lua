local Pane = require("tests.term.pane")

---Each case is a name, output for a pane of 10x4, the rows that result, and perhaps the cursor.
local function cases(list)
  for _, case in ipairs(list) do
    it(case[1], function()
      local pane = Pane.new(10, 4, case[2])
      assert.equal(case[3], pane:screen())
      if case[4] then assert.same(case[4], pane:cursor()) end
    end)
  end
end

local FULL = "abcdefghij\r\nklmnopqrst\r\nuvwxyzABCD\r\nEFGHIJKLMN"

describe("printing", function()
  cases({
    { "waits in the last column", "0123456789", "0123456789", { 9, 0 } },
    { "wraps with the next character", "0123456789a", "0123456789|a", { 1, 1 } },
    { "makes no empty row after a full one", "0123456789\r\na", "0123456789|a" },
    { "overwrites the last column without autowrap", "\27[?7l0123456789abc", "012345678c" },
    { "inserts in insert mode", "abcdefghij\r\27[4hXY", "XYabcdefgh" },
    { "returns on a line feed in newline mode", "a\nb\27[20h\nc", "a| b|c" },
    { "wraps between side margins", "\27[?69h\27[2;4sabcdefgh", "abcd| efg| h" },
    { "scrolls nothing from outside side margins", "\27[?69h\27[2;4s\27[4;2Ha\27[10Gbc", "||| c       b" },
    { "inserts nothing outside side margins", "abcd\27[?69h\27[2;4s\27[4hX", "Xbcd" },
    { "repeats", "ab\27[3b漢\27[b", "abbbb漢漢" },
    { "repeats nothing after a control", "a\r\n\27[3b", "a" },
    { "ends a huge repeat in the right column", "x\27[65535b", ("xxxxxxxxxx|"):rep(3) .. "xxxxxx" },
    { "draws lines", "\27(0lqk\27(Bq\27)0\14x\15x", "┌─┐q│x" },
    { "shifts for one character", "\27*A\27N##", "£#" },
    { "replaces each piece of invalid UTF-8", "a\xffb\xe6\xbcc\xed\xa0\x80", "a�b�c���" },
    { "ignores C1 controls and DEL", "a\u{9b}1m\127b", "a1mb" },
  })
end)

describe("a wide character", function()
  cases({
    { "wraps whole", "012345678漢", "012345678|漢", { 2, 1 } },
    { "is dropped at the edge without autowrap", "\27[?7l012345678漢", "012345678" },
    { "goes when its left half is overwritten", "漢字\rx", "x 字" },
    { "goes when its right half is overwritten", "漢字\27[2Gx", " x字" },
    { "goes when half is erased", "漢字x\27[2G\27[2X", "    x" },
    { "goes when half is deleted", "a漢b\27[2G\27[P", "a b" },
    { "goes when half is pushed off", "01234567漢\r\27[@", " 01234567" },
    { "goes when an insert splits it", "漢b\27[2G\27[@", "   b" },
    { "goes when a side margin cuts it", "漢字漢\27[?69h\27[2;5s\27[T", "| " .. " 字" },
  })
end)

describe("a cluster", function()
  local clusters = {
    { "e\u{301}", 1 },
    { "ハ\u{309a}", 2 },
    { "❤", 1 },
    { "❤\u{fe0f}", 2 },
    { "❤\u{fe0e}", 1 },
    { "1\u{fe0f}\u{20e3}", 2 },
    { "🇩🇪", 2 },
    { "👍🏽", 2 },
    { "☝🏽", 2 },
    { "👨\u{200d}👩\u{200d}👧\u{200d}👦", 2 },
    { "🏳\u{fe0f}\u{200d}🌈", 2 },
    { "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}", 2 },
    { "\u{1112}\u{1161}\u{11ab}", 2 },
  }
  for _, cluster in ipairs(clusters) do
    local text, width = table.unpack(cluster)
    it(("%s is one glyph of width %d"):format(text, width), function()
      local pane = Pane.new(10, 2, text .. text .. "x")
      local glyph = { text = text, width = width }
      assert.same({ glyph, glyph, { text = "x", width = 1 } }, (pane:row(0)))
      assert.same({ 2 * width + 1, 0 }, pane:cursor())
    end)
  end

  cases({
    { "takes a mark in the last column", "012345678e\u{301}", "012345678e\u{301}", { 9, 0 } },
    { "wraps when it widens in the last column", "012345678❤\u{fe0f}", "012345678|❤\u{fe0f}", { 2, 1 } },
    { "is not started by a mark", "\u{301}a", "a" },
    { "stops growing", "a" .. ("\u{301}"):rep(1000) .. "b", "a" .. ("\u{301}"):rep(31) .. "b" },
  })

  it("counts as its width in a position report", function()
    local pane = Pane.new(20, 6)
    assert.equal("\27[1;5R", pane:ask("e\u{301}\u{30cf}\u{309a}X\27[6n"))
    assert.equal("e\u{301}\u{30cf}\u{309a}X", pane:screen())
  end)

  it("does not form from cells that were written apart, also in the history", function()
    local pane = Pane.new(20, 1, "🇩\27[2G🇪 👍\27[6G🏽 👨\u{200d}\27[11G👩")
    local apart = "🇩,🇪, ,👍,🏽, ,👨\u{200d},👩"
    assert.equal(apart, Pane.join(pane:row(0), ","))
    pane:feed("\r\n")
    assert.equal(apart, Pane.join(pane:line(0), ","))
  end)
end)

describe("the cursor", function()
  cases({
    { "stays on the screen", "\27[99;99H\27[99C\27[99B", "", { 9, 3 } },
    { "counts from the margins in origin mode", "\27[2;3r\27[?6h\27[9;2H", "", { 1, 2 } },
    { "stops at a margin that it is inside", "\27[2;3r\27[3H\27[9A", "", { 0, 1 } },
    { "goes to tab stops", "\27[3g\27[3G\27H\27[6G\27H\r\ta\tb\tc\27[2Zd", "  d  b   c" },
    { "backs up a row with reverse wrap", "\27[?45h0123456789a\b\bX", "012345678X|a" },
    { "is saved with its character set", "\27(0\27[2;2H\0277\27(B\27[H\0278q", "| ─" },
    { "is saved for each screen", "\27[2;2H\0277\27[?47h\27[3;3H\0277\27[?47l\0278", "", { 1, 1 } },
    { "comes back from the alternate screen", "ab\27[?1049h\27[3Hvim\27[?1049lc", "abc" },
  })
end)

describe("editing", function()
  local function on(output)
    return FULL .. "\27[2;3H" .. output
  end
  cases({
    { "erases to the end", on("\27[J"), "abcdefghij|kl" },
    { "erases from the start", on("\27[1J"), "|   nopqrst|uvwxyzABCD|EFGHIJKLMN" },
    { "erases in a row", on("\27[K\27[B\27[1K\27[B\27[2K"), "abcdefghij|kl|   xyzABCD" },
    { "inserts and deletes cells", on("\27[2@\27[B\27[3P"), "abcdefghij|kl  mnopqr|uvzABCD|EFGHIJKLMN" },
    { "inserts rows", on("\27[L"), "abcdefghij||klmnopqrst|uvwxyzABCD", { 0, 1 } },
    { "deletes rows", on("\27[2M"), "abcdefghij|EFGHIJKLMN" },
    { "scrolls back at the top", FULL .. "\27[H\27M", "|abcdefghij|klmnopqrst|uvwxyzABCD" },
    {
      "scrolls in a box",
      FULL .. "\27[2;3r\27[?69h\27[2;3s\27[S",
      "abcdefghij|kvwnopqrst|u  xyzABCD|EFGHIJKLMN",
    },
    { "deletes columns", on("\27[7'~"), "abj|klt|uvD|EFN" },
    { "scrolls sideways", "ab\r\ncd\27[2 A\27[ @", " ab| cd" },
    { "fills a rectangle", "\27[42;2;2;3;4$x", "| ***| ***" },
    { "erases a rectangle", on("\27[1;2;4;9$z"), "a        j|k        t|u        D|E        N" },
    { "copies a rectangle over itself", "ab\r\ncd\27[1;1;2;2;1;2;2$v", "ab|cab| cd" },
    { "spares protected cells if selective", 'a\27[1"qb\27["qc\27[?2K', " b" },
    { "erases protected cells otherwise", 'a\27[1"qb\27["qc\27[2K', "" },
    { "always spares guarded cells", "a\27Vb\27Wc\27[2J", " b" },
    { "aligns", "\27#8", ("EEEEEEEEEE"):rep(4, "|") },
    { "keeps text in a soft reset", "\27[4h\27(0\27[2;3rab\27[!p\rq", "q␉" },
    { "clears in a hard reset", "ab\27[?1049hcd\27cx", "x" },
  })

  it("keeps the scroll region through a clear and the alternate screen", function()
    local pane = Pane.new(20, 6)
    local output = "\27[1;3r\27[2J\27[?1049h\27[?1049l\27[5;1HKEEP\27[1;1H1\r\n2\r\n3\r\n4\27[6n"
    assert.equal("\27[3;2R", pane:ask(output))
    assert.equal("2|3|4||KEEP", pane:screen())
  end)

  it("takes huge counts", function()
    local output = ("x\27[2147483647b\27[2147483647L\27[2147483647S\27[99999999999999999999@"):rep(1000)
    local pane = Pane.new(20, 6, output .. "\27[Hdone")
    assert.equal("done", pane:screen())
    assert.is_true(pane:state().endLine < 10000)
  end)
end)

describe("the parser", function()
  cases({
    { "obeys a control inside a sequence", "ab\27[\r1Cx", "ax" },
    { "drops a cancelled sequence", "a\27[3\24b\27]0;t\26c", "abc" },
    { "starts over at an escape", "a\27[3\27[2Cb\27]0;t\27[Cc", "a  b c" },
    { "drops unknown sequences", "a\27[?1;2;3z\27[1$$p\27[1?2h\27%G\27]9999;x\a\27kname\27\\b", "ab" },
    { "drops images", "a\27Pq#0;2;0;0;0~~\27\\\27_Ga=T;AAAA\27\\\27]1337;File=:AA\ab", "ab" },
    { "drops a sequence with too many parameters", "\27[" .. ("2;"):rep(100) .. "Ha", "a" },
    { "drops a sequence that is too long", "\27[" .. ("0"):rep(600) .. "2Ca", "a" },
  })

  it("holds nothing of a string that never ends", function()
    for _, start in ipairs({ "\27]0;", "\27]52;c;", "\27P$q", "\27_" }) do
      local pane, text = Pane.new(20, 6, start), ("A"):rep(1 << 20)
      for _ = 1, 12 do
        pane:feed(text)
      end
      assert.is_true(#pane:save() < 1000)
      pane:feed("\24later")
      assert.equal("later", pane:screen())
      assert.same({}, pane.events)
    end
  end)
end)

describe("dirty rows", function()
  it("are those that changed or moved", function()
    local pane = Pane.new(10, 4, FULL)
    assert.same({ 0, 1, 2, 3 }, pane:takeDirty())
    pane:feed("\27[2Hx")
    assert.same({ 1 }, pane:takeDirty())
    pane:feed("\27[3;4r\27[S")
    assert.same({ 2, 3 }, pane:takeDirty())
    assert.same({}, pane:takeDirty())
  end)
end)
