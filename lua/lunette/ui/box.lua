-- Borders and word wrap.
local check = require "lunette.check"
local clip = require("lunette.ui").clip
local paint = require("lunette.ui.theme").paint
local text = require "lunette.text"

local box = {}

---The types that content can have, for `check`.
box.CONTENT = "string|number|table|userdata"

local CUT = { ellipsis = true }
local FIELDS =
  { cols = "integer", lines = "table", title = box.CONTENT, footer = box.CONTENT, style = "string" }

---@param content lunette.Content
---@param cols integer
---@return lunette.Text
function box.fit(content, cols)
  return text.new(content):fit(cols, CUT)
end

---@param spec lunette.Box
---@return lunette.Text[]
function box.frame(spec)
  spec = check.fields(spec, FIELDS, "the box")
  local style, inner = spec.style or "border", math.max(0, check.value(spec.cols, "integer", "cols") - 4)
  ---@return lunette.Text label
  ---@return string rule that fills the rest
  local function label(content)
    local shown = content and inner > 2 and text.new { " ", clip(content, inner - 2), " " } or text.new ""
    return shown, ("─"):rep(inner - shown:width())
  end
  local title, afterTitle = label(spec.title and { paint(spec.style or "accent", spec.title), bold = true })
  local footer, beforeFooter = label(spec.footer and paint("muted", spec.footer))
  local left, right = text.new(paint(style, "│ ")), text.new(paint(style, " │"))
  local rows = { text.new { paint(style, "┌─"), title, paint(style, afterTitle, "─┐") } }
  for i, line in ipairs(check.value(spec.lines, "table", "lines")) do
    rows[i + 1] = text.new { left, box.fit(line, inner), right }
  end
  rows[#rows + 1] = text.new { paint(style, "└─", beforeFooter), footer, paint(style, "─┘") }
  return rows
end

---Where a box of about this size goes: in the middle of a client's window, or over all of a small terminal.
---@param client lunette.Client
---@param cols integer
---@param rows integer
---@return { x: integer, y: integer, cols: integer, rows: integer, bare: boolean } place `bare` if a border would leave no room
function box.centre(client, cols, rows)
  local bare = client.cols < 16 or client.rows < 7
  if bare then return { x = 1, y = 1, cols = client.cols, rows = client.rows, bare = true } end
  -- A narrow margin would show only scraps of the panes.
  cols, rows = cols > client.cols - 8 and client.cols or cols, math.min(rows, client.rows - 1)
  local x, y = (client.cols - cols) // 2 + 1, client.top + (client.rows - 1 - rows) // 2 + 1
  return { x = x, y = y, cols = cols, rows = rows, bare = false }
end

---@param place { x: integer, y: integer, cols: integer, rows: integer }
---@param mouse lunette.Mouse
---@return boolean
function box.holds(place, mouse)
  local x, y = mouse.x - place.x, mouse.y - place.y
  return x >= 0 and x < place.cols and y >= 0 and y < place.rows
end

---@param lines lunette.Content[]|string
---@return lunette.Content[]
function box.split(lines)
  if type(lines) ~= "string" then return check.value(lines, "table", "lines") end
  local list = {}
  for line in (lines:gsub("\r?\n$", "") .. "\n"):gmatch("([^\n]*)\n") do
    list[#list + 1] = line:gsub("\r$", ""):gsub("\t", "  ")
  end
  return list
end

-- Finding a column walks the line from its start, so a longer line is cut without regard to words.
local WORDS_MAX_COLS = 4000

---@param line lunette.Text
---@param cols integer
---@param rows lunette.Text[] to append to
local function wrapLine(line, cols, rows)
  if line:width() > WORDS_MAX_COLS or cols < 8 then
    local pieces = line:wrap(cols)
    table.move(pieces, 1, #pieces, #rows + 1, rows)
    return
  end
  while line:width() > cols do
    local over = line:offset(cols + 1)
    local space = line:string():sub(1, over):match("^ *[^ ].*() ")
    local column = line:column(space or over)
    rows[#rows + 1] = line:sub(1, column - 1)
    line = line:sub(space and column + 1 or column)
  end
  rows[#rows + 1] = line
end

---@param lines lunette.Content[]|string
---@param cols integer
---@return lunette.Text[]
function box.wrap(lines, cols)
  local rows = {}
  for _, line in ipairs(box.split(lines)) do
    wrapLine(text.new(line), math.max(1, cols), rows)
  end
  return rows
end

return box
