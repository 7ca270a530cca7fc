-- An emulator for specs. It has the methods of tests/term/native.c too. Positions count from 0.
local native = require("tests.term.native")

local Pane = {}

function Pane.__index(_, name)
  return Pane[name] or function(self, ...)
    return self.term[name](self.term, ...)
  end
end

---@param store table pages by address; while `store.full` is set it takes no more
local function create(store, ...)
  local events, replies = {}, {}
  local host = {}
  function host.event(kind, text, detail)
    if kind == "reply" then
      replies[#replies + 1] = text
    else
      events[#events + 1] = { kind, text, detail ~= "" and detail or nil }
    end
  end
  function host.put(page)
    if store.full then return nil end
    store.last = (store.last or 0) + 1
    store[store.last] = page
    return store.last
  end
  function host.get(at)
    return store[at]
  end
  function host.drop(at, size)
    assert(#store[at] == size, "a page is dropped once, with its size")
    store[at] = nil
  end
  local term = native.new(host, ...)
  return term and setmetatable({ term = term, store = store, events = events, replies = replies }, Pane)
end

function Pane.new(cols, rows, output)
  local self = create({}, cols, rows)
  self:feed(output or "")
  return self
end

---Returns nil if `saved` does not load.
function Pane.load(saved, store, historyOnly)
  return create(store or {}, saved, historyOnly)
end

---Feeds `output` and returns the replies to it.
function Pane:ask(output)
  local before = #self.replies
  self:feed(output)
  return table.concat(self.replies, "", before + 1)
end

function Pane.join(glyphs, separator)
  local texts = {}
  for i, glyph in ipairs(glyphs) do
    texts[i] = glyph.text
  end
  return table.concat(texts, separator)
end

---Returns the text of the rows with "|" between them, without the empty ones at the bottom.
function Pane:screen()
  local rows = {}
  for y = 0, self:state().rows - 1 do
    rows[y + 1] = Pane.join((self:row(y)))
  end
  return (table.concat(rows, "|"):gsub("|+$", ""))
end

---Returns the text of every line, in the history and on the screen, without the empty ones at the end.
function Pane:lines()
  local lines, number = {}, self:state().firstLine
  while self:text(number) do
    local text, first, count = self:text(number)
    assert(first == number and select(2, text:gsub("\n", "")) == count)
    for line in text:gmatch("([^\n]*)\n") do
      lines[#lines + 1] = line
    end
    number = first + count
  end
  while lines[#lines] == "" do
    lines[#lines] = nil
  end
  return lines
end

function Pane:cursor()
  local state = self:state()
  return { state.x, state.y }
end

function Pane:style(x, y)
  local glyph = self:row(y or 0)[x + 1] or {}
  glyph.text, glyph.width = nil, nil
  return glyph
end

---Returns how many pages the store holds, and their bytes.
function Pane:stored()
  local count, bytes = 0, 0
  for at, page in pairs(self.store) do
    if math.type(at) then
      count, bytes = count + 1, bytes + #page
    end
  end
  return count, bytes
end

function Pane.indexed(index)
  return 1 << 24 | index
end

function Pane.rgb(value)
  return 2 << 24 | value
end

return Pane
