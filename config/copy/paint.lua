-- Turns a view into rows: its text, matches, the selection, failed commands and its position.
local Source = require "lunette.config.copy.source"
local lunette = require "lunette"

---How far above the picture a match may start, in bytes of its first line.
local LOOK_BACK = 1000

---@class copy.Row: copy.Place
---@field text lunette.Text
---@field stop integer its last byte; in a line's last row, one more, for the line's end
---@field string string of the whole line

local paint = {}

---@param view copy.View
---@return copy.Row[]
function paint.rows(view)
  local rows, number, _, _, index, line = {}, view.top.line, view.source:row(view.top)
  for y = 1, view.pane.rows do
    if index > #line.rows then
      number, index, line = number + 1, 1, view.source:line(number + 1)
    end
    rows[y] = {
      line = number,
      offset = line.starts[index],
      stop = (line.starts[index + 1] or #line.string + 2) - 1,
      text = line.rows[index],
      string = line.string,
    }
    index = index + 1
  end
  return rows
end

---Styles the part of a row that lies between two bytes of its line.
---@param row copy.Row
---@param from integer
---@param to integer
---@param style lunette.Style
local function restyleRow(row, from, to, style)
  from, to = math.max(from, row.offset) - row.offset + 1, math.min(to, row.stop) - row.offset + 1
  if from <= to then
    row.text = row.text:restyle(row.text:column(from), select(2, row.text:column(to)), style)
  end
end

---Styles bytes of the line that row `y` belongs to, from that row on.
---@param rows copy.Row[]
---@param y integer
---@param from integer
---@param to integer
---@param style lunette.Style
function paint.restyle(rows, y, from, to, style)
  for i = y, #rows do
    if rows[i].line ~= rows[y].line or rows[i].offset > to then return end
    restyleRow(rows[i], from, to, style)
  end
end

---Calls `found` for each match that shows in the rows, with the first row that it is in.
---@param rows copy.Row[]
---@param pattern lunette.Pattern
---@param found fun(y: integer, from: integer, to: integer)
function paint.matches(rows, pattern, found)
  local from, to
  for y, row in ipairs(rows) do
    if y == 1 or row.offset == 1 then
      from, to = pattern:find(row.string, math.max(1, row.offset - LOOK_BACK))
    end
    while from and from <= row.stop do
      ---@cast to integer
      if to >= math.max(from, row.offset) then found(y, from, to) end
      from, to = pattern:find(row.string, math.max(from, to) + 1)
    end
    if not from and to then return end -- the pattern has hit its limit, and might again on every line
  end
end

---@param view copy.View
---@param rows copy.Row[]
local function paintSelection(view, rows)
  local from, to, left, right = view:selection()
  if not from then return end
  local style = lunette.ui.theme.selection
  for _, row in ipairs(rows) do
    if left then
      if not (Source.before(row, from) or Source.before(to, row)) then
        row.text = row.text:restyle(left, right, style)
      end
    elseif row.line >= from.line and row.line <= to.line then
      restyleRow(
        row,
        row.line == from.line and from.offset or 1,
        row.line == to.line and to.offset or row.stop,
        style
      )
    end
  end
end

---@param text lunette.Text
---@param cols integer
---@param label lunette.Text
---@return lunette.Text
local function withLabel(text, cols, label)
  return lunette.text.new { text:fit(cols - label:width()), label }
end

---@param view copy.View
---@param rows copy.Row[]
---@param corner integer the columns at the end of the first row that are taken
local function paintFailures(view, rows, corner)
  local failures = {}
  for _, command in ipairs(view.commands) do
    failures[command.promptLine] = command.exitCode ~= 0 and command.exitCode or nil
  end
  for y, row in ipairs(rows) do
    if row.offset == 1 and failures[row.line] then
      local cols = view.source.cols - (y == 1 and corner or 0)
      local label = lunette.text.new { " exit " .. failures[row.line] .. " " }
      label = label:restyle(1, nil, lunette.ui.theme.error)
      if row.text:width() + label:width() <= cols then
        row.text = withLabel(row.text, cols, label)
      else
        row.text = row.text:restyle(1, 1, lunette.ui.theme.error)
      end
    end
  end
end

---@param view copy.View
---@return lunette.Text
local function position(view)
  local home, first = view.source.home.line, math.min(view.source:first(), view.top.line)
  local where = ("%d/%d"):format(math.max(0, home - view.top.line), home - first)
  if view.scrolled and view.pane.active then where = where .. ", q leaves" end
  return lunette.text
    .new({ " ", view.note or view.count or where, " " })
    :restyle(1, nil, lunette.ui.theme.hint)
end

---@param view copy.View
---@param focused boolean
---@return lunette.Text[] rows
---@return { x: integer, y: integer }? cursor
function paint.view(view, focused)
  local rows, theme, at, cols = paint.rows(view), lunette.ui.theme, view.cursor, view.source.cols
  local texts, cursor, cursorRow = {}, nil, view.source:step(at, 0)
  if view.pattern then
    paint.matches(rows, view.pattern, function(y, from, to)
      local current = rows[y].line == at.line and from == at.offset
      paint.restyle(rows, y, from, to, current and theme.currentMatch or theme.match)
    end)
  end
  local label = position(view)
  if not view.passive then paintFailures(view, rows, label:width()) end
  local x, lastX = view.source:column(at)
  for y, row in ipairs(rows) do
    texts[y] = row.text
    if focused and row.line == at.line and row.offset == cursorRow.offset then
      cursor = { x = math.min(x, cols), y = y }
    end
  end
  paintSelection(view, rows)
  for y, row in ipairs(rows) do
    -- A block cursor reverses its cell, and so would undo the selection's look there.
    local bare = cursor and cursor.y == y and view.anchor and texts[y]:fit(lastX):sub(x)
    texts[y] = bare and lunette.text.new { row.text:fit(x - 1), bare, row.text:sub(lastX + 1) } or row.text
  end
  local inTheWay = cursor and cursor.y == 1 and texts[1]:width() + label:width() > cols
  if not (view.passive or inTheWay) and label:width() <= cols then
    texts[1] = withLabel(texts[1], cols, label)
  end
  return texts, cursor
end

return paint
