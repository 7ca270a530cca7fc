local Pane = require("tests.term.pane")
local noise = require("tests.term.noise")
local workloads = require("tests.bench.workloads")

local function numbered(count)
  local lines = {}
  for i = 1, count do
    lines[i] = ("line \27[3%dm%d\27[m of some output"):format(i % 8, i - 1)
  end
  return table.concat(lines, "\r\n")
end

local function assertLine(pane, number)
  local glyphs = pane:line(number)
  assert.equal(("line %d of some output"):format(number), Pane.join(glyphs))
  assert.same({ nil, Pane.indexed((number + 1) % 8) }, { glyphs[5].fg, glyphs[6].fg })
end

describe("lines", function()
  it("join wrapped rows, also across the top of the screen", function()
    local pane = Pane.new(4, 2, "one\r\n012漢5678é9")
    assert.same({ "one", "012漢5678é9" }, pane:lines())
    assert.same({ 1, 9 }, { pane:locate(1, 1) })
    assert.same({ true, false }, { select(2, pane:row(0)), (select(2, pane:row(1))) })
    assert.is_nil(pane:line(2))
  end)

  it("keep the spaces that were printed, which rows leave out", function()
    local pane = Pane.new(20, 2, "password: ")
    assert.same({ "password: " }, pane:lines())
    assert.equal("password:", pane:screen())
  end)

  it("go on into the alternate screen, which adds nothing to the history", function()
    local pane = Pane.new(4, 2, "0123456789\27[?1049h\27[Ha\r\nb\r\nc")
    assert.same({ "0123", "b", "c" }, pane:lines())
    pane:feed("\27[?1049l")
    assert.same({ "0123456789" }, pane:lines())
  end)

  it("enter the history from a region at the top, and from no other", function()
    assert.same({ "1", "2", "3" }, Pane.new(10, 4, "\27[1;2r1\r\n2\r\n3"):lines())
    assert.same({ "", "2", "3" }, Pane.new(10, 4, "\27[2;3r\n1\r\n2\r\n3"):lines())
  end)

  it("enter the history when the screen is cleared, and keep their numbers when that is", function()
    local pane = Pane.new(10, 4, "1\r\n2\27[H\27[2J3")
    assert.same({ "1", "2", "3" }, pane:lines())
    pane:feed("\27[3J")
    assert.same({ "3" }, pane:lines())
    assert.equal(2, pane:state().firstLine)
  end)

  it("are written to a transcript as they end", function()
    local pane = Pane.new(4, 2)
    pane:transcript()
    pane:feed("\27[1m10%\r99%\27[m\r\n0123456789漢\r\n\nunfinished")
    assert.equal("99%\n0123456789漢\n\n", pane:transcript())
  end)

  it("are broken past a megabyte, and nothing is lost", function()
    local lines = Pane.new(200, 2, ("x"):rep(2500000)):lines()
    assert.same({ 3, 2500000 }, { #lines, #table.concat(lines) })
  end)
end)

describe("the history", function()
  it("keeps as many lines as it is told, and forgets for good", function()
    local pane = Pane.new(30, 2)
    pane:setScrollback(5000)
    pane:feed(numbered(20002))
    pane:setScrollback(100000)
    assert.equal(15000, pane:state().firstLine)
    assert.equal(5002, #pane:lines())
    assert.is_nil(pane:line(14999))
    assertLine(pane, 15000)
    pane:setScrollback(0)
    assert.equal(2, #pane:lines())
  end)

  it("is bounded in bytes too", function()
    local pane, line = Pane.new(2000, 2), ("x"):rep(500000) .. "\r\n"
    pane:setScrollback(1000)
    for _ = 1, 60 do
      pane:feed(line)
    end
    assert.is_true(#pane:save() < 19e6)
    assert.is_true(#pane:lines() > 30)
  end)

  it("reads the same in any order once it is compressed", function()
    math.randomseed(1)
    local output = noise.prose(1500)
    local raw, packed = Pane.new(30, 3, output), Pane.new(30, 3, output)
    packed:compact()
    assert.is_true(packed:stored() > 2)
    assert.same(raw:lines(), packed:lines())
    for _ = 1, 200 do
      local number = math.random(0, 1499)
      assert.same(raw:line(number), packed:line(number))
    end
  end)

  it("is compressed only on request and within a budget, and gives its pages back", function()
    local pane = Pane.new(30, 2, numbered(20000))
    assert.equal(0, (pane:stored()))
    assert.is_true(pane:compact(1))
    assert.equal(1, (pane:stored()))
    assert.is_false(pane:compact())
    assert.is_true(#pane:save() < 40000)
    pane:feed("\27[3J")
    assert.equal(0, (pane:stored()))
  end)

  for _, name in ipairs({ "log", "color" }) do
    it(("holds a line of the %s workload in under 45 bytes"):format(name), function()
      local pane = Pane.new(200, 50, workloads.lines(name, 1, 10000))
      pane:compact()
      assert.is_true(select(2, pane:stored()) + #pane:save() < 45 * 10000)
    end)
  end

  it("keeps what a full store refuses", function()
    local pane = Pane.new(30, 2, numbered(5000))
    pane.store.full = true
    assert.is_false(pane:compact())
    assertLine(pane, 7)
    assertLine(Pane.load(pane:save()), 7)
  end)

  it("shows a missing or damaged page as empty lines", function()
    local pane = Pane.new(30, 2, numbered(5000))
    pane:compact()
    local page = pane.store[2]
    pane.store[1], pane.store[2] = nil, page:sub(1, 99) .. string.char(page:byte(100) ~ 1) .. page:sub(101)
    local lines = pane:lines()
    assert.same({ 5000, "", "" }, { #lines, lines[1], lines[1500] })
    assert.same({}, pane:line(1500))
    assertLine(pane, 4000)
  end)

  it("comes back to a growing screen out of stored pages", function()
    local pane = Pane.new(200, 2, (("x"):rep(190) .. "\r\n"):rep(600))
    local lines = pane:lines()
    pane:compact()
    pane:resize(200, 500)
    assert.equal(0, (pane:stored()))
    assert.same({ 0, 499 }, pane:cursor())
    assert.same(lines, pane:lines())
  end)
end)
