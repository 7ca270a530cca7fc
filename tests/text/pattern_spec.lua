local rig = require("tests.text.rig")
local pattern = rig.text.pattern

describe("a Pattern", function()
  it("finds matches and groups", function()
    local port = pattern("(tcp)?port (\\d+)(x)?")
    assert.same({ 3, 9, false, "80", false }, { port:find("a port 80") })
    assert.same({ "port 2", false, "2", false }, { port:match("port 1 port 2", 2) })
    assert.same({ 3, 3 }, { pattern("a"):find("aaa", -1) })
    assert.same({ 4, 3 }, { pattern(""):find("abc", 4) })
    assert.is_nil(pattern(""):find("abc", 5))
    assert.is_nil(port:find("nothing"))
  end)

  it("matches ^ and $ at every line", function()
    assert.same({ 3, 3 }, { pattern("^b$"):find("a\nb\nc") })
  end)

  it("can ignore case and take its text literally", function()
    assert.equal("ПРИВЕТ", pattern("привет", { ignoreCase = true }):match("ПРИВЕТ"))
    assert.equal("A.(", pattern("a.(", { literal = true, ignoreCase = true }):match("ab( A.("))
  end)

  it("knows other scripts, and passes over invalid bytes", function()
    assert.equal("hé日", pattern("\\S+"):match("hé日\xff z"))
    assert.equal("ёж", pattern("\\b\\w+"):match("\xc3 ёж"))
    assert.same({ 4, 6 }, { pattern("."):find("日本", 2) })
  end)

  it("says what is wrong with it", function()
    assert.same({ nil, "missing closing parenthesis at offset 2" }, { pattern("(a") })
    assert.matches("UTF%-8", select(2, pattern("\xff")))
    assert.matches("\\C", select(2, pattern("\\C")))
    assert.matches("more than 99 groups", select(2, pattern(("()"):rep(100))))
    assert.error_matches(function()
      pattern("a", { ignorecase = true })
    end, "unknown option 'ignorecase'")
  end)

  it("gives up on endless backtracking, but not on a long line", function()
    local found, message = pattern("(a+)+$"):find(("a"):rep(60) .. "!")
    assert.is_nil(found)
    assert.matches("match limit", message)
    assert.equal(100000, select(2, pattern("(a|b)*"):find(("ab"):rep(50000))))
  end)
end)

describe("a pattern's needle", function()
  it("is the longest text that every match holds", function()
    for regex, needle in pairs({
      ["port (\\d+)"] = "port ",
      ["\\d+ errors?"] = " error",
      ["^\\s*(warning|error): \\S"] = "warning|error",
      ["(?i)a+\\.bc{0,2}"] = "(?i)\\.b",
      ["[]x[:alpha:]\\]]+y(?!long)"] = "y",
      ["(abc)?d"] = "d",
      ["a|\\d"] = false,
      ["(?x) a b"] = false,
      ["\\x41bc"] = false,
    }) do
      assert.equal(needle, rig.needle(regex), regex)
    end
  end)

  it("never changes what a search finds", function()
    math.randomseed(11)
    local function some(list, most)
      local picked = {}
      for i = 1, math.random(0, most) do
        picked[i] = list[math.random(#list)]
      end
      return table.concat(picked)
    end
    local syntax = {}
    for piece in
      ([=[a a b b ab é A \. . ^ $ | | ( ( ) ) ) (?: (?= (?! (?<= (?<! (?> (?i) (?-i) (?i: (?s) (?x) (?<n> ? * + +? {2} {0}
      {0,1} { } {,1} [ ] [ab] [^a] []a] [[:alpha:]] \s \S \b \A \z \K \1 \Q \E \x61 \p{L} \n (*ACCEPT) (?#a) , 2 \]]=]):gmatch(
        "%S+"
      )
    do
      syntax[#syntax + 1] = piece
    end
    local term <close> = rig.term(20, 4)
    local lines = {}
    for i = 1, 60 do
      lines[i] = some({ "a", "a", "b", "b", "A", "é", "É", ".", " a", "{", "}", "]", ",", "2" }, 7)
    end
    term:feed(table.concat(lines, "\r\n"))

    local withNeedle = 0
    for _ = 1, 8000 do
      local regex = some(syntax, 7)
      local compiled = pattern(regex)
      if compiled then
        withNeedle = withNeedle + (rig.needle(regex) and 1 or 0)
        local expected, found = {}, {}
        for i, line in ipairs(lines) do
          expected[i] = compiled:find(line)
        end
        for _, match in ipairs(term:search(compiled)) do
          found[match.line] = found[match.line] or match.from
        end
        for i = 1, #lines do
          if expected[i] ~= found[i] then assert.equal(expected[i], found[i], regex .. " in " .. lines[i]) end
        end
      end
    end
    assert.is_true(withNeedle > 500)
  end)
end)
