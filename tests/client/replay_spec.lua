-- What the display writes, replayed into an emulator, equals the frames. The model here knows nothing of curses.
local Painter = require("tests.client.painter")
local native = require("tests.client.native")

local BOLD, ITALIC, BLINK, REVERSE, STRIKE = 1, 4, 8, 16, 64
local BLANK = { text = " " }

local function glyphs(narrow, wide)
  local list = {}
  for width, texts in ipairs({ narrow, wide }) do
    for _, text in ipairs(texts) do
      list[#list + 1] = { text = text, width = width }
    end
  end
  return list
end

local NARROW = { "a", "a", "b", " ", " ", " ", "é", "│", "e\u{301}", "\u{100001}", "\u{f0001}" }
local WIDE = { "漢", "字", "\u{3000}", "😀" }
local AGREED = glyphs(NARROW, WIDE)
local CLUSTERS = glyphs(
  { "❤", table.unpack(NARROW) },
  { "👨‍👩‍👧", "🇫🇷", "❤️", "👍🏽", "ハ\u{309a}", table.unpack(WIDE) }
)

local function pick(list)
  return list[math.random(#list)]
end

local function maybe(value)
  return math.random(3) == 1 and value or nil
end

local function randomColor()
  return pick({
    math.random(0, 15),
    math.random(0, 255),
    ("#%06x"):format(math.random(0, 0xffffff)),
    "#000001",
  })
end

local function randomStyle()
  if math.random(3) == 1 then return {} end
  local underline = maybe(math.random(5))
  return {
    fg = maybe(randomColor()),
    bg = maybe(randomColor()),
    attrs = maybe(math.random(0, 255)),
    underline = underline,
    underlineColor = underline and maybe(randomColor()),
    link = maybe(pick({ ";file:///a", "id=1;file:///b" })),
  }
end

local function withText(style, text, width)
  return setmetatable({ text = text, width = width }, { __index = style })
end

local function randomRow(world)
  local row = {}
  for i = 1, math.random(0, 3) do
    local x = i == 1 and 1 or math.random(world.cols)
    local span, style = { x = x, width = math.random(world.cols - x + 1) }, {}
    if i == 1 and math.random(2) == 1 then span.width = world.cols end
    local glyph = pick(world.glyphs)
    for j = 1, math.random(0, span.width) do
      if math.random(5) == 1 then style = randomStyle() end
      if math.random(3) > 1 then glyph = pick(world.glyphs) end
      span[j] = withText(style, glyph.text, glyph.width)
    end
    row[i] = span
  end
  return row
end

---libvterm wraps whatever does not fit by its own count, even with wrapping off. So a world may have a
---margin at the right, which a last span covers.
local function withMargin(world, row, y)
  local spans = { y = y, table.unpack(row) }
  if world.margin then
    spans[#spans + 1] = { x = world.cols - world.margin + 1, width = world.margin, { text = "b", width = 1 } }
  end
  return spans
end

---Returns a row's cells by column. The right half of a wide glyph is false.
local function paint(row, cols)
  local cells = {}
  local function cut(x)
    if cells[x] ~= false then return end
    cells[x] = withText(cells[x - 1], " ", 1)
    cells[x - 1] = cells[x]
  end
  for x = 1, cols do
    cells[x] = BLANK
  end
  for _, span in ipairs(row) do
    local x, stop = span.x, span.x + span.width
    cut(x)
    cut(stop)
    for _, glyph in ipairs(span) do
      if x == stop then break end
      cells[x] = x + glyph.width > stop and withText(glyph, " ", 1) or glyph
      if cells[x].width == 2 then cells[x + 1] = false end
      x = x + cells[x].width
    end
    for rest = x, stop - 1 do
      cells[rest] = BLANK
    end
  end
  return cells
end

---Changes some rows, as a scroll, an edit or a repaint would, and returns which.
local function change(world, rows)
  local changed, kind = {}, math.random(4)
  local top = math.random(world.rows)
  local bottom, by = math.random(top, world.rows), pick({ -2, -1, 1, 1, 3 })
  if math.random(2) == 1 then
    top, bottom = 1, world.rows - math.random(0, 1)
  end
  local old = table.move(rows, top, bottom, top, {})
  for y = top, kind == 1 and top or bottom do
    if kind == 2 then
      local edited = table.move(rows[y], 1, math.min(#rows[y], 4), 1, {})
      edited[#edited + 1] = randomRow(world)[2]
      rows[y] = edited
    else
      rows[y] = kind > 2 and old[y + by] or randomRow(world)
    end
    changed[#changed + 1] = y
  end
  return changed
end

---Draws random frames, and after each calls world.check(screen, output) for a function that checks a row.
local function replay(world)
  math.randomseed(world.seed)
  local screen <close> = Painter.open({ rows = world.rows, cols = world.cols, term = world.term })
  local rows, all = {}, {}
  for y = 1, world.rows do
    rows[y], all[y] = {}, y
  end
  for round = 1, tonumber(os.getenv("LUNETTE_SPEC_ROUNDS")) or 300 do
    local frame = { x = math.random(world.cols), y = math.random(world.rows) }
    for i, y in ipairs(round == 1 and all or change(world, rows)) do
      frame[i] = withMargin(world, rows[y], y)
    end
    local output = screen:draw(frame)
    local compare = world.check(screen, output)
    for y = 1, world.rows do
      for x, cell in ipairs(paint(withMargin(world, rows[y], y), world.cols)) do
        local field = cell and compare(x, y, cell)
        if field then
          local where = ("frame %d: wrong %s at x=%d, y=%d"):format(round, field, x, y)
          error(("%s, for %q, after %q\n%s"):format(where, cell.text, output, screen.terminal:picture()))
        end
      end
    end
    assert.same({ frame.x, frame.y }, { screen:cursor().x, screen:cursor().y })
  end
end

local function firstDifference(got, wanted, fields)
  for _, name in ipairs(fields) do
    if got[name] ~= wanted[name] then return name end
  end
end

local function inLibvterm(fields, only)
  return function(screen)
    return function(x, y, cell)
      if only and not cell.text:find(only) then return end
      local function has(bit)
        return (cell.attrs or 0) & bit ~= 0 or nil
      end
      local wanted = withText(cell, cell.text)
      wanted.bold, wanted.italic, wanted.blink = has(BOLD), has(ITALIC), has(BLINK)
      wanted.reverse, wanted.strike = has(REVERSE), has(STRIKE)
      return firstDifference(screen:cell(x, y), wanted, fields)
    end
  end
end

describe("the display's output, replayed,", function()
  local styled = { "text", "fg", "bg", "bold", "italic", "blink", "reverse", "strike" }

  it("equals the frames in libvterm", function()
    replay({ seed = 1, rows = 8, cols = 24, glyphs = AGREED, check = inLibvterm(styled) })
  end)

  it("equals the frames on a screen of two cells", function()
    replay({ seed = 2, rows = 1, cols = 2, glyphs = AGREED, check = inLibvterm(styled) })
  end)

  for seed, term in ipairs({ "xterm-256color", "screen-256color", "xterm-nosuch", "xterm" }) do
    it("has the text of the frames for TERM=" .. term, function()
      local check = inLibvterm({ "text", "reverse" })
      replay({ seed = seed, rows = 6, cols = 20, margin = 2, term = term, glyphs = AGREED, check = check })
    end)
  end

  it("keeps other characters in place where libvterm disagrees about a width", function()
    local check = inLibvterm({ "text", "fg", "bg" }, "^[ab ]$")
    replay({ seed = 3, rows = 8, cols = 24, margin = 6, glyphs = CLUSTERS, check = check })
  end)

  it("equals the frames in our emulator, with clusters, underlines and links", function()
    local emulator = native.emulator(30, 8)
    local fields = { "text", "fg", "bg", "attrs", "underline", "underlineColor", "link" }
    local function check(_, output)
      emulator:feed(output)
      local rows = {}
      return function(x, y, cell)
        rows[y] = rows[y] or emulator:row(y)
        local wanted = withText(cell, cell.text)
        wanted.attrs, wanted.underline, wanted.link = cell.attrs or 0, cell.underline or 0, cell.link or ""
        local got = rows[y][x] or { text = " ", attrs = 0, underline = 0, link = "" }
        -- Curses may erase a blank on which neither the text's colour nor its weight would show.
        local erasable = cell.text == " " and wanted.attrs < REVERSE and wanted.underline == 0
        return firstDifference(got, wanted, erasable and { "text", "bg", "underline", "link" } or fields)
      end
    end
    replay({ seed = 4, rows = 8, cols = 30, glyphs = CLUSTERS, check = check })
  end)
end)
