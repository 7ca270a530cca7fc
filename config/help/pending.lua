-- The box that lists what can follow the keys pressed so far.
local help = require "lunette.config.help.keys"
local lunette = require "lunette"

local ui, text = lunette.ui, lunette.text

local Z = 250
local COLUMN_MIN_COLS, GAP = 22, 2

local pending = {}

---Sets groups side by side, in as many columns as fit whole, or in more and narrower ones if they are too tall.
---@param groups lunette.KeyGroup[]
---@param cols integer
---@param rows integer
---@param tight? boolean
---@return lunette.Content[] lines
---@return integer shown how many groups they hold
local function columns(groups, cols, rows, tight)
  local chosen, height, over = {}, 0, 0
  for count = 1, math.max(1, math.min(#groups, (cols + GAP) // COLUMN_MIN_COLS)) do
    local tried, each, width = {}, math.min(rows, (#groups + count - 1) // count), -GAP
    for first = 1, math.min(#groups, count * each), each do
      local lines, own = help.tabulate(table.move(groups, first, first + each - 1, 1, {}), tight)
      tried[#tried + 1], width = { lines = lines, cols = own }, width + own + GAP
    end
    if width > cols and #chosen * height >= #groups then break end
    chosen, height, over = tried, each, width - cols
  end
  if over > 0 and not tight then return columns(groups, cols, rows, true) end
  for _ = 1, over do
    local widest = chosen[1]
    for _, column in ipairs(chosen) do
      widest = column.cols > widest.cols and column or widest
    end
    widest.cols = widest.cols - 1
  end
  local lines = {}
  for y = 1, height do
    lines[y] = {}
    for i, column in ipairs(chosen) do
      lines[y][i] = ui.clip(column.lines[y] or "", column.cols):fit(column.cols + GAP)
    end
    lines[y] = text.new(lines[y]):sub(1, cols)
  end
  return lines, math.min(#groups, #chosen * height)
end

---Shows what can follow `keys`, until its task is cancelled.
---@param client lunette.Client
---@param keys string
function pending.show(client, keys)
  local overlay <close> = client:overlay()
  local function draw()
    local groups = help.groups(help.usable(client:context()), keys, true)
    local rows = client.bottom - client.top - 2
    if rows < 1 or client.cols < 16 or not groups[1] then return overlay:draw { lines = {} } end
    local lines, shown = columns(groups, client.cols - 4, rows)
    local footer = { shown < #groups and ("%d more in the help · "):format(#groups - shown), "esc cancels" }
    lines = ui.box { cols = client.cols, lines = lines, title = help.pretty(keys), footer = footer }
    overlay:draw { y = client.bottom - #lines + 1, z = Z, lines = lines }
  end
  local _resize <close> = lunette.on("clientResized", function()
    if not client.closed then ui.redraw(client, draw) end
  end)
  draw()
  lunette.await(function() end)
end

return pending
