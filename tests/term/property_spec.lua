-- A saved terminal is its whole state, so two that save the same bytes are the same in every way.
local Pane = require("tests.term.pane")
local noise = require("tests.term.noise")
local random = math.random

local function size()
  return random(random(60)), random(8)
end

local function assertTwins(a, b)
  if a:save() ~= b:save() then
    assert.same(a:screen(), b:screen())
    assert.same(a:state(), b:state())
    error("the saved states differ")
  end
end

local function styledLines(pane)
  local lines, state = {}, pane:state()
  for number = state.firstLine, state.endLine - 1 do
    lines[#lines + 1] = pane:line(number)
  end
  while #lines > 0 and #lines[#lines] == 0 do
    lines[#lines] = nil
  end
  return lines
end

describe("the emulator", function()
  it("gives the same result for any chunking", function()
    noise.each(300, function()
      local cols, rows = size()
      local output = noise.output(200)
      local whole, chunked = Pane.new(cols, rows, output), Pane.new(cols, rows)
      local at = 1
      while at <= #output do
        local count = random(random(100))
        chunked:feed(output:sub(at, at + count - 1))
        at = at + count
      end
      assertTwins(whole, chunked)
      assert.same(whole.replies, chunked.replies)
      assert.same(whole.events, chunked.events)
    end)
  end)

  it("gives the same result on each fast path as a byte at a time", function()
    noise.each(300, function()
      local cols, rows = size()
      local output, panes = noise.output(200), {}
      repeat
        local pane = Pane.new(cols, rows)
        local name = pane:useScanner(#panes)
        pane:transcript()
        pane:feed(output)
        panes[#panes + 1] = pane
      until not name
      local plain = table.remove(panes)
      assert.is_true(#panes > 0)
      for _, pane in ipairs(panes) do
        assertTwins(plain, pane)
        assert.equal(plain:transcript(), pane:transcript())
      end
    end)
  end)

  it("goes on after being saved and loaded at every byte as if it never was", function()
    noise.each(40, function()
      local cols, rows = size()
      local output = noise.output(60)
      local moved, replies = Pane.new(cols, rows), {}
      for at = 1, #output do
        replies[at] = moved:ask(output:sub(at, at))
        moved = assert(Pane.load(moved:save()))
      end
      local straight = Pane.new(cols, rows)
      assert.equal(straight:ask(output), table.concat(replies))
      assertTwins(straight, moved)
    end)
  end)

  it("keeps text, styles, rows and cursor through resizes there and back", function()
    noise.each(150, function()
      local cols, rows = size()
      local pane = Pane.new(cols, rows, noise.prose(random(12)))
      local lines, screen, cursor = styledLines(pane), pane:screen(), pane:cursor()
      for _ = 1, 4 do
        pane:resize(size())
        assert.same(lines, styledLines(pane))
      end
      pane:resize(cols, rows)
      assert.equal(screen, pane:screen())
      assert.same(cursor, pane:cursor())
    end)
  end)

  it("keeps a history of many pages through compression, saves and large resizes", function()
    noise.each(4, function()
      local pane, still = Pane.new(40, 5), Pane.new(40, 5)
      for _ = 1, 12 do
        local output = noise.prose(random(200))
        pane:feed(output)
        still:feed(output)
        pane:compact(random(0, 50000))
        pane:resize(random(random(300)), random(1000))
        pane = assert(Pane.load(pane:save(), pane.store))
        local number = random(0, #still:lines() - 1)
        assert.same(still:line(number), pane:line(number))
      end
      assert.same(still:lines(), pane:lines())
    end)
  end)

  it("reads the same in every way after any output and resize", function()
    noise.each(150, function()
      local pane = Pane.new(size())
      for _ = 1, 3 do
        pane:feed(noise.output(40))
        pane:resize(size())
      end
      local texts = {}
      for i, line in ipairs(styledLines(pane)) do
        texts[i] = Pane.join(line)
      end
      assert.same(pane:lines(), texts)
      assertTwins(pane, assert(Pane.load(pane:save())))
    end)
  end)

  it("marks every row that changed as dirty", function()
    noise.each(60, function()
      local cols, rows = random(2, 20), random(6)
      local pane, shown = Pane.new(cols, rows), {}
      for _ = 1, 40 do
        pane:feed(noise.output(2))
        for _, y in ipairs(pane:takeDirty()) do
          shown[y] = pane:row(y)
        end
        for y = 0, rows - 1 do
          assert.same(shown[y], (pane:row(y)))
        end
      end
    end)
  end)
end)
