local rig = require("tests.text.rig")

local ONCE, SCREEN = 1, 2
local SETTLE = {}

describe("a watch", function()
  local term

  before_each(function()
    term = rig.term(20, 5)
  end)

  ---Feeds and scans each read in turn, and returns the matches.
  local function hits(...)
    local list = {}
    local function note(_, match, reason)
      list[#list + 1] = match or reason
    end
    for _, read in ipairs({ ... }) do
      if read == SETTLE then
        if term:pending() then term:settle(note) end
        assert.is_false(term:pending())
      else
        term:feed(read)
        term:scan(note)
      end
    end
    return list
  end

  it("matches across reads, colours and wrapped rows, but not across lines", function()
    term:watch(1, "server\\s+is ready")
    assert.same({ "server is ready" }, hits("0123456789 ser", "ver \27[1mis\27[m re", "ady\r\n"))
    assert.same({}, hits("x\r\nserver\r\nis ready\r\n", SETTLE))
  end)

  it("gives its id and groups", function()
    term:watch(7, "(a)|(b)")
    term:feed("b\r\n")
    local got
    term:scan(function(...)
      got = { ... }
    end)
    assert.same({ 7, "b", false, "b" }, got)
  end)

  it("reports a prompt at once, and once", function()
    term:watch(1, "Password: ")
    assert.same({ "Password: " }, hits("Password: "))
    assert.is_false(term:pending())
    assert.same({}, hits("", "***", "\r\n", SETTLE))
    assert.same({ "Password: " }, hits("Password: \r\n"))
  end)

  it("holds a match that may grow, until it cannot or the output rests", function()
    term:watch(1, "port \\d+(\\.\\d+)?")
    assert.same({}, hits("port 80"))
    assert.is_true(term:pending())
    assert.same({ "port 8080" }, hits("80 "))
    assert.same({ "port 1.5" }, hits("port 1.", "5\r\n"))
    assert.same({ "port 2" }, hits("port 2", SETTLE, "\r\n"))
    assert.same({ "port 34" }, hits("port 3", "4\27[H"))
  end)

  it("does not see what was there before it", function()
    hits("ok\r\nok ")
    term:watch(1, "ok")
    term:feed("ok\r\nok")
    term:watch(2, "o.")
    assert.same({ "ok", "ok" }, hits("", "\r\n", SETTLE))
  end)

  it("does not see old text that the cursor moves over", function()
    hits("\27[?1049hok 1\r\nok 2\r\nok 3\r\nok 4\27[H")
    term:watch(1, "ok \\d")
    term:watch(2, "ok \\d", SCREEN)
    assert.same({}, hits("\n\n", "\27[4;9H", "\27[2;1H", SETTLE))
    assert.same({ "ok 1", "ok 1" }, hits("\27[H\27[2J", "ok 1\r\n", SETTLE))
  end)

  it("sees a line that is rewritten", function()
    hits("go 10%")
    term:watch(1, "go \\d+%")
    assert.same({ "go 20%", "go 30%" }, hits("\rgo 20%", "\rgo 20%", "\rgo 30%", "\r\n"))
  end)

  it("matches an empty line only when it has ended", function()
    term:watch(1, "^$")
    assert.same({}, hits("a\r\n", SETTLE))
    assert.same({ "", "" }, hits("\r\nb\r\n\r\n"))
  end)

  it("sees drawn text only if asked to, and not again when it moves", function()
    hits("\27[?1049h\27[2;1Hdone 1\27[H")
    term:watch(1, "done \\d", SCREEN)
    term:watch(2, "ne \\d")
    assert.same({ "done 2" }, hits("\27[4;1Hdone 2\27[H", SETTLE))
    assert.same({}, hits("\27[T", "\27[S", SETTLE))
    assert.same({ "done 1" }, hits("\27[3;9Hdone 1\27[H", SETTLE))
  end)

  it("looks at the screen after a flood", function()
    term:watch(1, "drawn", SCREEN)
    assert.same({ "drawn" }, hits(("line\r\n"):rep(1000) .. "\27[Hdrawn\27[5H", SETTLE))
  end)

  it("follows a very long line to its end", function()
    term:watch(1, "end")
    for _ = 1, 40 do
      hits(("x"):rep(1000))
    end
    assert.same({ "end" }, hits("end", SETTLE, "\r\n"))
  end)

  it("misses nothing in megabytes without a line feed", function()
    term:watch(1, "<\\d+>")
    local count = 0
    for i = 1, 250 do
      count = count + #hits(("x"):rep(10000) .. "<" .. i .. ">")
    end
    assert.equal(250, count + #hits(SETTLE))
  end)

  it("keeps the printed order across watches, and ends if it is for once", function()
    term:watch(1, "b")
    term:watch(2, "a")
    term:watch(3, "c", ONCE)
    assert.same({ "a", "b", "c", "a", "b" }, hits("ab\r\ncac\r\nbc", "c"))
  end)

  it("can be removed and added from a hit", function()
    term:watch(1, "a")
    term:feed("a a b\r\na b")
    local count = 0
    term:scan(function()
      count = count + 1
      term:unwatch(1)
      term:watch(2, "b")
    end)
    assert.equal(1, count)
    assert.same({ "b" }, hits(" a b\r\n"))
    term:unwatch(2)
    term:unwatch(99)
    assert.same({}, hits("a b\r\n"))
  end)

  it("refuses a bad pattern, and ends with a reason when one backtracks without end", function()
    assert.error_matches(function()
      term:watch(1, "(")
    end, "missing closing parenthesis")
    term:watch(1, "(a+)+$")
    term:watch(2, "!")
    local line = ("a"):rep(60) .. "!\r\n"
    assert.same({ "!", "match limit exceeded: the pattern backtracks too much", "!" }, hits(line, line))
  end)

  for name, flags in pairs({ ["a flood"] = 0, ["a flood, also with the screen in view"] = SCREEN }) do
    it("reports every match of " .. name .. ", whole and once, however the reads fall", function()
      math.randomseed(5)
      local output, expected = {}, {}
      for i = 1, 6000 do
        local parts = {}
        for j = 1, math.random(0, 3) do
          expected[#expected + 1] = "job " .. math.random(3) * 111
          parts[j] = ("é日"):rep(math.random(0, 9)) .. "\27[32m" .. expected[#expected] .. "\27[m"
        end
        output[i] = table.concat(parts, " ") .. "\r\n"
      end
      output = table.concat(output)
      term:watch(1, "job \\d+", flags)
      local found, at = {}, 1
      while at <= #output do
        local len = math.random(({ 3, 40, 200, 3000 })[math.random(4)])
        local new = hits(output:sub(at, at + len - 1))
        table.move(new, 1, #new, #found + 1, found)
        at = at + len
      end
      assert.same({}, hits(SETTLE))
      assert.equal(#expected, #found)
      assert.same(expected, found)
    end)
  end
end)
