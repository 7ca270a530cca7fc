local Pane = require("tests.term.pane")
local files = require("tests.support.files")

-- What term_save wrote for each version of its format, after this output in a pane of 12x3 and with a full
-- store. A new version adds a file, and the old ones must still load.
local FIXTURES = { "tests/term/saved-1.bin" }
local OLD = ("\27[32mold\27[m history\r\n"):rep(2500)
local RECENT = "\27]2;title\a\27[22t\27[1;31mred\27[m \27]8;;http://a\a漢字\27]8;;\a 🇩🇪 wraps\r\n$ "
  .. "\27[?2004h\27[?1049h\27[>1u\27[Hother\27[38;5"

local function fresh()
  local pane = Pane.new(12, 3, OLD)
  pane.store.full = true
  pane:compact()
  pane:feed(RECENT)
  return pane
end

describe("a saved terminal", function()
  for version, path in ipairs(FIXTURES) do
    it(("of version %d loads and goes on"):format(version), function()
      local pane = assert(Pane.load(files.read(path)))
      assert.same(fresh():state(), pane:state())
      pane:feed(";9m!")
      assert.equal("other!", pane:screen())
      assert.same({ fg = Pane.indexed(9) }, pane:style(5))
      pane:feed("\27[?1049lx")
      local lines = pane:lines()
      assert.same(
        { "old history", "red 漢字 🇩🇪 wraps", "$ x" },
        { lines[1], lines[2501], lines[2502] }
      )
      assert.equal(Pane.indexed(2), pane:line(0)[1].fg)
      assert.equal(";http://a", pane:line(2500)[5].link)
    end)
  end

  it("has the version of the last fixture, and a newer one is refused", function()
    local saved = fresh():save()
    assert.equal(#FIXTURES, saved:byte())
    assert.is_nil(Pane.load(string.char(#FIXTURES + 1) .. saved:sub(2)))
  end)

  it("is refused when cut anywhere, or with bytes to spare", function()
    local saved = Pane.new(12, 3, "1\r\n2\r\n3\r\n" .. RECENT):save()
    for len = 0, #saved - 1 do
      assert.is_nil(Pane.load(saved:sub(1, len)))
    end
    assert.is_nil(Pane.load(saved .. "\0"))
  end)

  it("names its stored pages", function()
    local pane = Pane.new(12, 3, OLD:rep(10))
    pane:compact()
    assert.same(pane:lines(), Pane.load(pane:save(), pane.store):lines())
    assert.equal("", Pane.load(pane:save()):lines()[1])
  end)

  it("gives its history even when the rest is damaged", function()
    local pane = Pane.load(fresh():save():sub(1, -100), nil, true)
    assert.equal(2500, #pane:lines())
    assert.equal("", pane:screen())
  end)
end)
