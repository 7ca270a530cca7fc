-- What can be done with a pane.
local choose = require "lunette.config.actions.choose"
local lunette = require "lunette"

---How a direction changes x and y. Cells are about twice as tall as wide.
local STEPS = { left = { -2, 0 }, right = { 2, 0 }, up = { 0, -1 }, down = { 0, 1 } }
local OPPOSITE = { left = "right", right = "left", up = "down", down = "up" }

local panes = {}

---@param window lunette.Window
---@return lunette.Pane[] panes in an order that the focus does not change
local function unhidden(window)
  local floats, list = {}, {}
  for _, pane in ipairs(window:panes()) do
    if not pane.hidden then table.insert(pane.floating and floats or list, pane) end
  end
  table.sort(floats, function(a, b)
    return a.id < b.id
  end)
  return table.move(floats, 1, #floats, #list + 1, list)
end

---@param ctx lunette.Context
---@param key? string the prefix by default
function panes.sendKey(ctx, key)
  for _, pane in ipairs(choose.typedInto(ctx.pane)) do
    pane:sendKeys(key or lunette.opt.prefix)
  end
end

---@param ctx lunette.Context
---@param direction lunette.Direction
function panes.split(ctx, direction)
  ctx.pane:split { direction = direction }
end

---@param ctx lunette.Context
---@param direction lunette.Direction
function panes.focus(ctx, direction)
  local neighbor = ctx.pane:neighbor(direction)
  if neighbor then neighbor:focus() end
end

---As `focus`, but from the window's edge it goes to the far side.
---@param ctx lunette.Context
---@param direction lunette.Direction
function panes.focusRound(ctx, direction)
  local target = ctx.pane:neighbor(direction)
  if target then return target:focus() end
  local further = ctx.pane ---@type lunette.Pane?
  while further do
    target, further = further, further:neighbor(OPPOSITE[direction])
  end
  assert(target):focus()
end

---@param ctx lunette.Context
function panes.next(ctx)
  choose.beside(unhidden(ctx.window), ctx.pane, 1):focus()
end

---@param ctx lunette.Context
function panes.last(ctx)
  choose.last(unhidden(ctx.window), ctx.pane, "pane"):focus()
end

---Moves the pane's right or bottom border in a direction; at the window's edge, the one opposite.
---@param ctx lunette.Context
---@param how string a direction, then how many cells, as in `"left 5"`
function panes.resize(ctx, how)
  local pane, direction, cells = ctx.pane, how:match("^(%l+) (%d+)$")
  local across = STEPS[direction][1] ~= 0
  cells = math.tointeger(cells) * ((direction == "left" or direction == "up") and -1 or 1)
  if pane.floating then
    return pane:resize(
      across and math.max(1, pane.cols + cells) or nil,
      not across and math.max(1, pane.rows + cells) or nil
    )
  end
  pane:zoom(false)
  local side = across and "right" or "down"
  if pane:neighbor(side) then return pane:grow(side, cells) end
  pane:grow(OPPOSITE[side], -cells)
end

---@param ctx lunette.Context
---@param direction lunette.Direction
function panes.moveFloat(ctx, direction)
  local pane, step = ctx.pane, STEPS[direction]
  pane:float { x = pane.x + 2 * step[1], y = pane.y + 2 * step[2] }
end

---@param ctx lunette.Context
function panes.zoom(ctx)
  local pane, window = ctx.pane, ctx.window
  if not pane.floating then return pane:zoom(not pane.zoomed and #choose.tiled(window) > 1) end
  local before = pane:get("unzoomed")
  pane:set("unzoomed", not before and { x = pane.x, y = pane.y, cols = pane.cols, rows = pane.rows } or nil)
  pane:float(before or { x = 1, y = 1, cols = "100%", rows = "100%" })
end

---Trades places with the tiled pane `step` places on.
---@param ctx lunette.Context
---@param step integer
function panes.shift(ctx, step)
  if not ctx.pane.floating then ctx.pane:swap(choose.beside(choose.tiled(ctx.window), ctx.pane, step)) end
end

---Moves every tiled pane `step` places back. The focus keeps its place.
---@param ctx lunette.Context
---@param step integer
function panes.rotate(ctx, step)
  local layout, list, at = ctx.window:layout(), choose.tiled(ctx.window), 0
  ---@param node lunette.Tree
  local function fill(node)
    for _, child in ipairs(node.panes or {}) do
      fill(child)
    end
    if node.pane then
      node.pane, at = list[(at + step) % #list + 1], at + 1
    end
  end
  fill(layout)
  ctx.window:setLayout(layout)
  if not ctx.pane.floating then choose.beside(list, ctx.pane, step):focus() end
end

---@param ctx lunette.Context
---@param target? string
function panes.swap(ctx, target)
  local other = choose.pane(target, "Swap with", function(pane)
    return pane ~= ctx.pane
  end)
  if not other then return end
  local stays = other.window == ctx.window
  ctx.pane:swap(other)
  if not stays then other:focus() end
end

---@param ctx lunette.Context
function panes.breakOut(ctx)
  if #ctx.window:panes() == 1 then error("this pane has a window to itself already", 0) end
  ctx.pane:breakOut():focus()
end

---Puts `pane` beside `target`, along its longer side.
---@param pane lunette.Pane
---@param target lunette.Pane
local function place(pane, target)
  pane:join(target, { direction = target.cols > 2 * target.rows and "right" or "down" })
  pane:focus()
end

---Fetches a pane from elsewhere.
---@param ctx lunette.Context
---@param target? string
function panes.join(ctx, target)
  local other = choose.pane(target, "Bring here", function(pane)
    return pane.window ~= ctx.window
  end)
  if other then place(other, ctx.pane) end
end

---@param ctx lunette.Context
---@param target? string
function panes.move(ctx, target)
  local other = choose.pane(target, "Move beside", function(pane)
    return pane ~= ctx.pane and not pane.floating
  end)
  if not other then return end
  if ctx.client then ctx.client:show(other.window) end -- first, since the move may end this session
  place(ctx.pane, other)
end

---Makes a tiled pane float, or a float a tiled pane.
---@param ctx lunette.Context
function panes.toggleFloating(ctx)
  if ctx.pane.floating then
    return place(ctx.pane, choose.last(choose.tiled(ctx.window), ctx.pane, "pane"))
  end
  ctx.pane:float()
  ctx.pane:focus()
end

---@param ctx lunette.Context
function panes.newFloat(ctx)
  ctx.window:float()
end

---Hides the window's floats, or brings them back. With none, it opens a shell in one.
---@param ctx lunette.Context
function panes.toggleFloats(ctx)
  local floats, hide =
    choose.filter(ctx.window:panes(), function(pane)
      return pane.floating
    end), ctx.pane.floating
  if #floats == 0 then return panes.newFloat(ctx) end
  for _, pane in ipairs(floats) do
    pane:hide(hide)
  end
  if not hide then floats[#floats]:focus() end
end

---@param ctx lunette.Context
---@param name? string
function panes.rename(ctx, name)
  name = name or lunette.ui.prompt { prompt = "Pane name", value = ctx.pane.name }
  if name then ctx.pane:rename(name ~= "" and name or nil) end
end

---@param ctx lunette.Context
function panes.clearHistory(ctx)
  ctx.pane:clearHistory()
end

---Arranges the tiled panes by one of `lunette.layout.PRESETS`.
---@param ctx lunette.Context
---@param name? string
function panes.arrange(ctx, name)
  name = name or lunette.ui.pick(lunette.layout.PRESETS, { title = "Arrange the panes" })
  if not name then return end
  ctx.window:setLayout(lunette.layout.preset(name, choose.tiled(ctx.window)))
  ctx.window:set("preset", name)
end

---@param ctx lunette.Context
function panes.arrangeNext(ctx)
  local name = choose.beside(lunette.layout.PRESETS, ctx.window:get("preset"), 1)
  ctx.window:set("preset", name) -- so that one which does not fit is passed over next time
  panes.arrange(ctx, name)
end

---@param ctx lunette.Context
function panes.synchronize(ctx)
  ctx.window:synchronize()
end

return panes
