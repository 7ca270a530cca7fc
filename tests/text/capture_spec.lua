local rig = require("tests.text.rig")
local pattern = rig.text.pattern

describe("capture", function()
  it("gives a line for every row, without trailing blanks", function()
    local term <close> = rig.term(6, 4)
    term:feed("a  \r\n\27[41mb  \27[m\r\n")
    assert.equal("a\nb\n\n\n", term:capture())
    assert.equal("a\n\27[41mb  \27[0m\n\n\n", term:capture({ ansi = true }))
  end)

  it("puts history first, wrapped or joined, also where a line is half on the screen", function()
    local term <close> = rig.term(4, 2)
    term:feed("abc日ef\r\n\r\n123 567 9ab\r\nz")
    assert.equal("9ab\nz\n", term:capture())
    assert.equal("9ab\nz\n", term:capture({ join = true }))
    assert.equal("abc\n日ef\n\n123\n567\n9ab\nz\n", term:capture({ history = true }))
    assert.equal("abc日ef\n\n123 567 9ab\nz\n", term:capture({ history = true, join = true }))
    term:resize(6, 2)
    assert.equal("abc日e\nf\n\n123 56\n7 9ab\nz\n", term:capture({ history = true }))
  end)

  it("joins wrapped rows of the screen, with the blanks between them", function()
    local term <close> = rig.term(4, 4)
    term:feed("ab    c日日")
    assert.equal("ab    c日日\n\n", term:capture({ join = true }))
  end)

  it("gives each row its own styles", function()
    local term <close> = rig.term(2, 1)
    term:feed("\27[1mabcde")
    assert.equal(
      "\27[1mab\27[0m\n\27[1mcd\27[0m\n\27[1me\27[0m\n",
      term:capture({ history = true, ansi = true })
    )
  end)

  it("shows history as a taller screen would have", function()
    math.randomseed(2)
    local pieces = { "a", "bcd", " e", "日", "\r\n", "\27[32m", "\27[m" }
    for _ = 1, 100 do
      local output = {}
      for i = 1, 40 do
        output[i] = pieces[math.random(#pieces)]
      end
      local cols = math.random(2, 7)
      local short <close>, tall = rig.term(cols, 2), rig.term(cols, 100)
      short:feed(table.concat(output))
      tall:feed(table.concat(output))
      for _, join in ipairs({ false, true }) do
        local options = { history = true, join = join, ansi = true }
        assert.equal(tall:capture(options):gsub("\n+$", ""), (short:capture(options):gsub("\n+$", "")))
      end
    end
  end)

  it("names an unknown option", function()
    assert.error_matches(function()
      rig.term(2, 2):capture({ histroy = true })
    end, "unknown option 'histroy'")
  end)
end)

describe("search", function()
  local function places(matches)
    local list = {}
    for i, match in ipairs(matches) do
      list[i] = match.line .. ":" .. match.from
    end
    return table.concat(list, " ")
  end

  local function with(output)
    local term = rig.term(5, 3)
    term:feed((output:gsub("\n", "\r\n")))
    return term
  end

  it("describes each match", function()
    local matches, rest = with("x\n日 port 80\n\n\n"):search(pattern("port (x)?(\\d+)"))
    assert.same(
      { { line = 2, from = 5, to = 11, text = "日 port 80", groups = { "port 80", false, "80" } } },
      matches
    )
    assert.is_nil(rest)
  end)

  it("starts at a line and offset, either way, and never in the middle of a match", function()
    local term, word = with("aa bb\ncc dd ee\nff\n\n\n"), pattern("\\w+")
    assert.equal("2:4 2:7 3:1", places(term:search(word, { line = 2, offset = 4 })))
    assert.equal("2:7 3:1", places(term:search(word, { line = 2, offset = 5 })))
    assert.equal("2:1 1:4 1:1", places(term:search(word, { line = 2, offset = 4, backward = true })))
    assert.equal("2:7 2:4", places(term:search(word, { line = 2, backward = true, limit = 2 })))
    assert.equal("3:1", places(term:search(word, { backward = true, limit = 1 })))
    assert.same({ {} }, { term:search(word, { line = 99 }) })
    assert.same({ {} }, { term:search(word, { line = 0, backward = true }) })
  end)

  it("takes each line alone", function()
    local term = with("ab\n\ncd")
    assert.equal("", places(term:search(pattern("b\\s+c|b\\n"))))
    assert.equal("1:1 3:1", places(term:search(pattern("\\A[^x]+(?!\\s)\\z"))))
    assert.equal("2:1", places(term:search(pattern("^$"))))
  end)

  it("starts at the oldest line that is kept", function()
    local term = with(("a\n"):rep(100))
    term:scrollback(10)
    local matches = term:search(pattern("a"), { line = 1, offset = 2 })
    assert.same({ 12, 100 }, { #matches, matches[#matches].line })
    assert.same({ {} }, { term:search(pattern("a"), { line = 5, backward = true }) })
  end)

  it("returns the match limit as an error, and raises for bad options", function()
    local term = with(("a"):rep(60) .. "!")
    assert.same(
      { nil, "match limit exceeded: the pattern backtracks too much" },
      { term:search(pattern("(a+)+$")) }
    )
    assert.error_matches(function()
      term:search(pattern("a"), { limit = 0 })
    end, "'limit' must be an integer from 1 up")
  end)

  it("finds the same in pieces as at once, through stored pages", function()
    math.randomseed(9)
    local lines, forward, backward = {}, {}, {}
    for i = 1, 20000 do
      lines[i] = "some line " .. i .. (" hit"):rep(math.random(20) == 1 and math.random(3) or 0)
      for from in lines[i]:gmatch("()hit") do
        forward[#forward + 1] = i .. ":" .. from
      end
    end
    for i, place in ipairs(forward) do
      backward[#forward + 1 - i] = place
    end
    local term <close> = with(table.concat(lines, "\n"))
    term:compact()

    for _, expected in ipairs({ forward, backward }) do
      for _, options in ipairs({ {}, { lines = 777 }, { limit = 7 }, { limit = 2, lines = 30 } }) do
        options.backward = expected == backward
        local found = {}
        repeat
          local start = options.line
          local matches, line, offset = term:search(pattern("hit"), options)
          options.line, options.offset = line, offset
          assert(#matches <= (options.limit or math.huge))
          assert(
            not (start and options.line and options.lines) or math.abs(options.line - start) <= options.lines
          )
          found[#found + 1] = matches[1] and places(matches)
        until not options.line
        assert.equal(table.concat(expected, " "), table.concat(found, " "))
      end
    end
  end)
end)
