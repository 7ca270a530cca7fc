-- The status line. A segment is computed again only after one of its events, and at most once for each frame.
local check = require "lunette.check"
local events = require "lunette.events"
local object = require "lunette.object"
local options = require "lunette.options"
local scope = require "lunette.scope"
local task = require "lunette.task"
local text = require "lunette.text"
local ui = require "lunette.ui"

local Z = 100
local FILL_MIN_COLS = 24
local CUT = { ellipsis = true }
local FIELDS = {
  side = { "left", "fill", "right" },
  events = "table",
  priority = "number",
  onClick = "function",
  readOnly = "boolean",
}

---@class lunette.StatusContext: lunette.Context
---@field cols integer the room of a `"fill"` segment; for others, the width of the line

---@class lunette.SegmentOptions
---@field side? "left"|"fill"|"right" `"right"` by default. A `"fill"` segment gets the room between the others
---@field events? lunette.EventName[] what changes it, besides the client's window, pane and size
---@field priority? number on a narrow line the lowest are left out first; 0 by default. Below 0, it gets only what `"fill"` segments leave
---@field onClick? fun(ctx: lunette.Context, mouse: lunette.Mouse) for a press or the wheel, with `x` from the segment's start
---@field readOnly? boolean a read-only client may click it too

---What a segment shows on one client.
---@class lunette.StatusCell
---@field segment table
---@field content lunette.Text
---@field version? integer the segment's, when it was computed
---@field cols? integer the room that it was computed for
---@field running? boolean
---@field x? integer where it shows
---@field width? integer nil if it is left out

---@class lunette.status
local status = {}

local registered = {}
local EMPTY = text.new ""

---@type table<lunette.Client, { overlay: lunette.Overlay, cells: table<table, lunette.StatusCell> }>
local lines = setmetatable({}, { __mode = "k" })
local draw

local function schedule()
  for _, client in ipairs(object.wrapAll("client")) do
    ui.redraw(client, draw)
  end
end

---Has a segment computed again, or all of them.
---@param name? string
function status.refresh(name)
  for _, segment in ipairs(registered) do
    if not name or segment.name == name then segment.version = segment.version + 1 end
  end
  schedule()
end

---A segment that waits keeps its old content meanwhile, and is not called again until it has returned.
---@param cell lunette.StatusCell
---@param client lunette.Client
---@param cols integer
local function compute(cell, client, cols)
  if cell.running or cell.version == cell.segment.version and cell.cols == cols then return end
  local ctx, waited = client:context(), false ---@cast ctx lunette.StatusContext
  cell.version, cell.cols, cell.running, ctx.cols = cell.segment.version, cols, true, cols
  events.call(cell.segment, client, ctx, function(content)
    cell.content, cell.running = content, false
    if waited then schedule() end
  end)
  waited = true
end

---Gives each cell its width, or none.
---@param cells lunette.StatusCell[]
---@param client lunette.Client
---@return integer spare the columns that none of them takes
local function share(cells, client)
  local cols, sides, fills = client.cols, {}, {}
  for place, cell in ipairs(cells) do
    cell.width = nil
    if cell.segment.side == "fill" then
      fills[#fills + 1] = cell
    else
      compute(cell, client, cols)
      sides[#sides + 1] = { cell = cell, priority = cell.segment.priority or 0, place = place }
    end
  end
  table.sort(sides, function(a, b)
    return a.priority > b.priority or a.priority == b.priority and a.place < b.place
  end)
  local room = cols
  ---@param modest boolean those whose priority is below 0, or the others
  ---@param kept integer columns that they must leave
  local function admit(modest, kept)
    for _, side in ipairs(sides) do
      local width = side.cell.content:width()
      if (side.priority < 0) == modest and width > 0 and room - width - 1 >= kept then
        side.cell.width, room = width, room - width - 1
      end
    end
  end
  admit(false, fills[1] and math.min(FILL_MIN_COLS, cols // 2) or 0)
  for i, cell in ipairs(fills) do
    local offered = room // (#fills - i + 1)
    compute(cell, client, offered)
    cell.width = math.min(offered, cell.content:width())
    room = room - cell.width
  end
  admit(true, 1)
  return room
end

---@param client lunette.Client
---@return integer? row
local function rowOf(client)
  local place, rows = options.values.status, client.rows
  return place ~= "off" and rows > 1 and (place == "top" and 1 or rows) or nil
end

---@param client lunette.Client
---@param mouse lunette.Mouse
local function click(client, mouse)
  if mouse.action ~= "press" or not options.values.mouse or client.closed or not lines[client] then return end
  if mouse.y ~= rowOf(client) then return end
  for segment, cell in pairs(lines[client].cells) do
    local usable = segment.onClick and (segment.readOnly or not client.readOnly)
    if usable and cell.width and mouse.x >= cell.x and mouse.x < cell.x + cell.width then
      return segment.onClick(client:context(), check.merge(mouse, { x = mouse.x - cell.x + 1, y = 1 }))
    end
  end
end

---@param client lunette.Client
function draw(client)
  if client.readOnly and not lines[client] then -- its mouse makes no event
    local function mouse(event)
      task.start({ context = { client = client } }, click, client, event)
      return false
    end
    client:grab { mouse = mouse }
  end
  local line, y = lines[client] or { overlay = client:overlay(), cells = {} }, rowOf(client)
  local cells, before = {}, line.cells
  lines[client], line.cells = line, {}
  if not y then return line.overlay:draw { lines = {} } end
  for i, segment in ipairs((scope.named(registered))) do
    cells[i] = before[segment] or { segment = segment, content = EMPTY }
    line.cells[segment] = cells[i]
  end
  local spare, parts, x = share(cells, client), {}, 1
  for _, side in ipairs(FIELDS.side) do
    if side == "right" then
      parts[#parts + 1], x = (" "):rep(spare), x + spare
    end
    for _, cell in ipairs(cells) do
      if cell.width and cell.segment.side == side then
        local width = cell.width + (side == "fill" and 0 or 1)
        parts[#parts + 1], cell.x, x = cell.content:fit(width, CUT), x, x + width
      end
    end
  end
  line.overlay:draw { y = y, z = Z, lines = { ui.paint("status", parts) } }
end

---Adds a segment after those on its side, or takes the place of the one with that name.
---@param name string
---@param fn fun(ctx: lunette.StatusContext): lunette.Content|false|nil may wait
---@param segmentOptions? lunette.SegmentOptions
---@return lunette.Handle
function status.add(name, fn, segmentOptions)
  local segment, handlers = check.fields(segmentOptions, FIELDS), {}
  check.value(fn, "function", "the segment")
  segment.name, segment.side, segment.version =
    check.value(name, "string", "name"), segment.side or "right", 0
  segment.what = ("the status segment '%s'"):format(name)
  function segment.fn(ctx, show)
    local content = EMPTY
    local _ <close> = task.finally(function()
      show(content)
    end)
    content = text.new(fn(ctx) or "")
  end
  local function changed()
    segment.version = segment.version + 1
    schedule()
  end
  for i, event in ipairs(segment.events or handlers) do
    handlers[i] = events.on(event, changed)
  end
  schedule()
  return scope.append(registered, segment, function()
    for _, handler in ipairs(handlers) do
      handler:cancel()
    end
    schedule()
  end)
end

for name in
  ([[serverStarted serverRestored configReloaded optionChanged themeChanged clientResized windowFocused
  paneFocused]]):gmatch("%S+")
do
  events.on(name, function()
    status.refresh()
  end, scope.permanent)
end

events.on("mouse", function(event) ---@param event lunette.MouseEvent
  click(event.client, event.mouse)
end, scope.permanent)

return status
