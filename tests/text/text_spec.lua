local rig = require("tests.text.rig")
local text = rig.text
local new = text.new

local FAMILY = "👨\u{200d}👩\u{200d}👧"

local function strings(texts)
  local list = {}
  for i, each in ipairs(texts) do
    list[i] = each:string()
  end
  return list
end

describe("text.new", function()
  it("takes strings, numbers, Texts, spans and lists", function()
    local made = new({ "a", 1, false, nil, new("b"), { "c", { "d" }, bold = true } })
    assert.same({ { "a1b" }, { "cd", bold = true } }, made:spans())
    assert.equal("a1bcd", tostring(made))
    assert.same({}, new(""):spans())
  end)

  it("makes a span's style the default for what it holds", function()
    local inner = new({ "x", fg = "red" })
    local made = new({ "a", inner, { "b", bold = false, fg = "default" }, fg = 200, bold = true })
    assert.same({ { "a", fg = 200, bold = true }, { "x", fg = 1, bold = true }, { "b" } }, made:spans())
    assert.same({ { "a", fg = 2 } }, new({ { "a", fg = false }, fg = "green" }):spans())
  end)

  it("keeps every style field", function()
    local span = { "x", fg = "#0a0b0c", bg = 15, underlineColor = 99, underline = "curly", link = "a:b;c" }
    for name in ("bold dim italic blink reverse hidden strike overline"):gmatch("%S+") do
      span[name] = true
    end
    assert.same({ span }, new(span):spans())
    assert.same(
      { { "x", fg = 8, underline = "single" } },
      new({ "x", fg = "brightBlack", underline = true }):spans()
    )
  end)

  it("names what is wrong", function()
    local loop = {}
    loop[1] = loop
    for message, content in pairs({
      ["unknown style field 'blod'"] = { "x", blod = true },
      ["unknown style field '0'"] = { [0] = "x" },
      ["unknown colour 'pink' for fg"] = { fg = "pink" },
      ["unknown colour '256' for bg"] = { bg = 256 },
      ["unknown colour '#12345' for bg"] = { bg = "#12345" },
      ["unknown underline 'wavy'"] = { underline = "wavy" },
      ["link must be a string"] = { link = 1 },
      ["link is longer"] = { link = ("x"):rep(5000) },
      ["not function"] = { print },
      ["nested more than"] = loop,
    }) do
      assert.error_matches(function()
        new(content)
      end, message, 1, true)
    end
  end)

  it("lets no control character through", function()
    assert.equal("a�[1m���", new("a\27[1m\n\u{9b}\xff"):string())
    assert.equal("\27]8;;a%1B\\%20%C3%A9\27\\x\27]8;;\27\\", new({ "x", link = "a\27\\ é" }):ansi())
  end)
end)

describe("a Text", function()
  it("measures columns", function()
    assert.equal(8, new("a日e\u{301}" .. FAMILY .. "🇩🇪"):width())
    assert.same(
      { 0, 4, 2 },
      { text.width(""), text.width("日本"), text.width({ "a", { "\t", bold = true } }) }
    )
  end)

  it("joins and compares", function()
    local red = new({ "b", fg = "red" })
    assert.is_true(new({ "a", red, { "c", fg = 1 } }) == new({ "a", { "bc", fg = 1 } }))
    assert.is_false(red == new("b"))
    assert.is_false(red == io.stdout)
  end)

  it("cuts by columns, and blanks half a wide character", function()
    local line = new({ "a", { "日本", bg = 4 }, "b" })
    assert.same({ { " 本", bg = 4 }, { "b" } }, line:sub(3):spans())
    assert.same(
      { "a ", "  ", " ", "", "", "a日本b" },
      strings({
        line:sub(1, 2),
        line:sub(3, 4),
        line:sub(3, 3),
        line:sub(3, 2),
        line:sub(7, 9),
        line:sub(math.mininteger, math.maxinteger),
      })
    )
  end)

  it("fits a width", function()
    local word = new("日本語")
    assert.same(
      { "日本語  ", "  日本語", " 日本語  ", "日 ", "日 …", "日..", " ", "", "日本語" },
      strings({
        word:fit(8),
        word:fit(8, { align = "right" }),
        word:fit(9, { align = "center" }),
        word:fit(3),
        word:fit(4, { ellipsis = true }),
        word:fit(4, { ellipsis = ".." }),
        word:fit(1, { ellipsis = "..." }),
        word:fit(-1, { ellipsis = true }),
        word:fit(6, { ellipsis = true }),
      })
    )
    local red = new({ "abc", fg = 1 })
    assert.same({ { "abc", fg = 1, bg = 2 }, { " ", bg = 2 } }, red:fit(4, { style = { bg = 2 } }):spans())
    assert.same({ { "a…", fg = 1, bg = 2 } }, red:fit(2, { ellipsis = "…", style = { bg = 2 } }):spans())
    for message, options in pairs({ ["option 'aling'"] = { aling = 1 }, ["align 'top'"] = { align = "top" } }) do
      assert.error_matches(function()
        red:fit(4, options)
      end, message)
    end
  end)

  it("wraps", function()
    local rows, columns = new("ab日本c"):wrap(3)
    assert.same({ { "ab", "日", "本c" }, { 1, 3, 5 } }, { strings(rows), columns })
    assert.same({ "" }, strings(new(""):wrap(3)))
    assert.same({ "日", "a" }, strings(new("日a"):wrap(1)))
  end)

  it("lays a style over a range", function()
    local line = new({ "a日b", fg = 1, bold = true })
    assert.same(
      { { "a", fg = 1, bold = true }, { "日", fg = 1, bg = 2 }, { "b", fg = 1, bold = true } },
      line:restyle(3, 3, { bg = 2, bold = false }):spans()
    )
    assert.same({ { "a " }, { "  ", reverse = true } }, new("a"):restyle(3, 4, { reverse = true }):spans())
    assert.is_true(line == line:restyle(9, 8, { bg = 2 }))
    assert.error_matches(function()
      line:restyle(1, math.maxinteger, {})
    end, "too far past the end")
  end)

  it("converts between bytes and columns, also past its end", function()
    local line = new("a日e\u{301}")
    assert.same({ { 1, 1 }, { 2, 3 }, { 4, 4 }, { 6, 6 } }, {
      { line:column(1) },
      { line:column(3) },
      { line:column(7) },
      { line:column(9) },
    })
    assert.same(
      { { 2, 4 }, { 5, 7 }, { 9, 9 } },
      { { line:offset(3) }, { line:offset(4) }, { line:offset(6) } }
    )
  end)

  it("prints escape sequences only where the style changes", function()
    local line = new({ "a", { "b", bold = true, fg = "red" }, { "c", bg = "#010203", fg = 9 }, "d" })
    assert.equal("a\27[1;31mb\27[0;91;48;2;1;2;3mc\27[0md", line:ansi())
  end)

  it("agrees with a terminal on random text", function()
    math.randomseed(7)
    local pieces = { "a", "bc", "x y", "日", "e\u{301}", FAMILY, "🇩🇪", "é" }
    local styles = {
      {},
      { fg = 3, bg = 200, dim = true },
      { fg = "#102030", underline = "dashed", underlineColor = 5, overline = true },
      { link = "https://example.com/", italic = true, bg = 12 },
    }
    for _ = 1, 200 do
      local line = new("")
      for _ = 1, math.random(12) do
        line = new({ line, new(pieces[math.random(#pieces)]):restyle(1, nil, styles[math.random(#styles)]) })
      end
      local width = math.random(2, 9)
      local rows = line:wrap(width)
      local term <close> = rig.term(width, #rows)
      term:feed(line:ansi())
      assert.same(line:spans(), term:line(1):spans())
      assert.equal((table.concat(strings(rows), "\n") .. "\n"):gsub(" +\n", "\n"), term:capture())
      assert.is_true(line == new(rows) and line == new(line:spans()))
      local from, to = math.random(line:width()), math.random(line:width())
      assert.equal(math.max(to - from + 1, 0), line:sub(from, to):width())
      assert.equal(to, line:fit(to, { ellipsis = true }):width())
      assert.equal(line:string(), line:restyle(from, to, { reverse = true }):string())
    end
  end)
end)
