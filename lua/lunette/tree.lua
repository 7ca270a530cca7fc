-- A window's tiling as nested tables, to and from the flat numbers of the C core.
local check = require "lunette.check"
local object = require "lunette.object"

---One pane, or a split that holds `panes`.
---@class lunette.Tree
---@field pane? lunette.Pane
---@field split? "right"|"down" how `panes` follow each other
---@field panes? lunette.Tree[]
---@field size? integer|string along the parent's split, in cells or as in `"30%"`. Those without share what is left

local tree = {}

local AXES = { right = 1, down = 2 }

---@param size integer|string
---@param whole integer
---@param name? string
---@return integer cells
function tree.cells(size, whole, name)
  local percent = type(size) == "string" and tonumber(size:match("^([%d.]+)%%$") or "")
  if percent and percent > 0 and percent <= 100 then
    return math.max(1, math.floor(whole * percent / 100 + 0.5))
  end
  local cells = type(size) == "number" and math.tointeger(size)
  if not cells or cells < 1 or cells > 10000 then
    check.fail(
      '%s must be a number of cells from 1, or a percentage such as "30%%", not %s',
      name or "size",
      size
    )
  end
  return cells --[[@as integer]]
end

---The fewest cells that a tree needs along an axis.
---@param node lunette.Tree
---@param split "right"|"down"
---@return integer
function tree.minimum(node, split)
  local along = node.panes and (node.split or "right") == split
  local cells = along and -1 or 1
  for _, child in ipairs(node.panes or {}) do
    cells = along and cells + tree.minimum(child, split) + 1 or math.max(cells, tree.minimum(child, split))
  end
  return cells
end

---Shares `extent` cells among the children of a split. If all have a size, the sizes are scaled to fill it.
---@param node lunette.Tree
---@param extent integer
---@return integer[]? sizes nil if they cannot fit
function tree.share(node, extent)
  local split, room = node.split or "right", extent - #node.panes + 1
  local sizes, least, given, needed, open = {}, {}, 0, 0, 0
  for i, child in ipairs(node.panes) do
    least[i] = tree.minimum(child, split)
    sizes[i] = child.size and math.max(least[i], tree.cells(child.size, room)) or false
    given, needed = given + (sizes[i] or 0), needed + (sizes[i] and 0 or least[i])
    open = open + (sizes[i] and 0 or 1)
  end
  if tree.minimum(node, split) > extent or open > 0 and given + needed > room then return nil end
  local left = room - given
  for i, size in ipairs(sizes) do
    if not size then
      needed = needed - least[i]
      sizes[i] = math.min(math.max(least[i], -(-left // open)), left - needed)
      left, open = left - sizes[i], open - 1
    end
  end
  return sizes
end

---Checks a tree and lists its numbers. A leaf without a pane is also put in `blanks`, with the index of its id.
---@param node lunette.Tree
---@param cols integer
---@param rows integer
---@param weight integer
---@param numbers integer[]
---@param blanks { node: lunette.Tree, at: integer, cols: integer, rows: integer }[]
function tree.flatten(node, cols, rows, weight, numbers, blanks)
  check.fields(
    node,
    { pane = "table", split = { "right", "down" }, panes = "table", size = "integer|string" },
    "a layout"
  )
  local at = #numbers + 3
  if not node.panes then
    table.move({ 0, weight, node.pane and object.id(node.pane, "pane") or 0 }, 1, 3, at - 2, numbers)
    blanks[#blanks + 1] = not node.pane and { node = node, at = at, cols = cols, rows = rows } or nil
    return
  end
  local down = node.split == "down"
  local sizes = #node.panes > 0 and tree.share(node, down and rows or cols)
  if not sizes then check.fail("%d panes with these sizes do not fit in %dx%d", #node.panes, cols, rows) end
  ---@cast sizes integer[]
  table.move({ AXES[node.split or "right"], weight, #node.panes }, 1, 3, at - 2, numbers)
  for i, child in ipairs(node.panes) do
    tree.flatten(child, down and cols or sizes[i], down and sizes[i] or rows, sizes[i], numbers, blanks)
  end
end

---@param numbers integer[]
---@return lunette.Tree
function tree.unflatten(numbers)
  local at = -2
  local function read()
    at = at + 3
    local axis, node, number = numbers[at], { size = at > 1 and numbers[at + 1] or nil }, numbers[at + 2]
    if axis == 0 then
      node.pane = object.wrap("pane", number)
      return node
    end
    node.split, node.panes = axis == AXES.right and "right" or "down", {}
    for i = 1, number do
      node.panes[i] = read()
    end
    return node
  end
  return read()
end

return tree
