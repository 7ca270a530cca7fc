local text = require("tests.text.rig").text

local function ranked(query, list)
  local best = {}
  for i, index in ipairs(text.fuzzy(query, list)) do
    best[i] = list[index]
  end
  return best
end

describe("text.fuzzy", function()
  it("keeps the order of equals, and everything for an empty query", function()
    assert.same({ 1, 2, 3 }, text.fuzzy(" ", { "b", "", "a" }))
    assert.same({ 1, 3, 4 }, text.fuzzy("ab", { "ab 2", "ba", "ab 1", "ab" }))
  end)

  it("prefers runs and the starts of words", function()
    assert.same(
      { "split right", "unsplit", "asp alien tx" },
      ranked("split", { "asp alien tx", "unsplit", "split right" })
    )
    assert.same({ "new window", "unwind" }, ranked("nw", { "unwind", "new window" }))
    assert.same({ "killPane", "backup" }, ranked("kp", { "backup", "killPane" }))
    assert.same({ "log", "login", "catalog" }, ranked("log", { "catalog", "login", "log" }))
  end)

  it("ignores case unless a term has a capital", function()
    assert.same({ 1, 2 }, text.fuzzy("make", { "Make", "make" }))
    assert.same({ 1 }, text.fuzzy("Make file", { "Make File", "make file" }))
    assert.same({ 1, 2 }, text.fuzzy("ёж", { "ЁЖ", "ёж" }))
    assert.same({ 1 }, text.fuzzy("Ёж", { "Ёж", "ёж" }))
  end)

  it("needs every term, in any order", function()
    assert.same({ "src/main.c" }, ranked("main src", { "main.c", "src/main.c", "src" }))
  end)

  it("matches whole characters, and copes with invalid bytes", function()
    assert.same({}, text.fuzzy("é", { "Ã©", "ã©" }))
    assert.same({ 1 }, text.fuzzy("a\xff", { "a\xfe\xff", "a\xfe" }))
  end)

  it("names an entry that is no string", function()
    assert.error_matches(function()
      text.fuzzy("é", { "a", {} })
    end, "entry 2 is a table")
  end)
end)

describe("text.fuzzyOffsets", function()
  it("gives the first byte of each character of the best match", function()
    assert.same({ 9, 10, 11 }, text.fuzzyOffsets("log", "catalog log"))
    assert.same({ 1, 4, 7 }, text.fuzzyOffsets("本x 日本", "日本x"))
    assert.same({}, text.fuzzyOffsets("a z", "abc"))
  end)
end)
