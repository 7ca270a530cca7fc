-- tmux's layouts, by name or as a string such as `bb62,159x48,0,0{79x48,0,0,1,79x48,80,0,2}`.
local describe = require "lunette.layout.describe"

local DEPTH_MAX = 50
local PRESETS = {
  ["even-horizontal"] = "even",
  ["even-vertical"] = "evenDown",
  ["main-vertical"] = "main",
  ["main-horizontal"] = "mainTop",
  tiled = "tiled",
}

---@alias lunette.TmuxCell { cols: integer, rows: integer, split?: "right"|"down", [integer]: lunette.TmuxCell }

---@param text string
---@param from integer
---@param depth integer
---@return lunette.TmuxCell? cell
---@return integer next
local function parse(text, from, depth)
  local cols, rows, at = text:match("^([1-9]%d?%d?%d?)x([1-9]%d?%d?%d?),%d+,%d+()", from)
  if not at or depth > DEPTH_MAX then return nil, from end
  local cell, opener = { cols = tonumber(cols), rows = tonumber(rows) }, text:sub(at, at)
  if opener ~= "{" and opener ~= "[" then return cell, text:match("^,%d+()%f[^%dx]", at) or at end
  cell.split = opener == "{" and "right" or "down"
  repeat
    local child
    child, at = parse(text, at + 1, depth + 1)
    if not child then return nil, at end
    cell[#cell + 1] = child
  until text:sub(at, at) ~= ","
  return text:sub(at, at) == (opener == "{" and "}" or "]") and cell or nil, at + 1
end

---Deals the panes out to the cells, in order. As in tmux, cells that are left over go.
---@param cell lunette.TmuxCell
---@param take fun(): table?
---@return table? node
local function fill(cell, take)
  if not cell.split then return take() end
  local panes, cells = {}, {}
  for _, child in ipairs(cell) do
    local node, extent = fill(child, take), cell.split == "right" and child.cols or child.rows
    if node then
      panes[#panes + 1], cells[#cells + 1] = node, extent
    elseif panes[1] then
      cells[#cells] = cells[#cells] + extent + 1
    end
  end
  if not panes[2] then return panes[1] end
  describe.size(panes, cells)
  return { split = cell.split, panes = panes }
end

---@param name string
---@param panes table[]
---@return table? node
---@return string? problem
local function arrange(name, panes)
  if PRESETS[name] then return { preset = PRESETS[name], panes = panes } end
  local root, at = parse(name, name:match("^%x%x%x%x,()") or 1, 0)
  if not root or at <= #name then return nil, "it is not a layout that is known here" end
  local taken = 0
  fill(root, function()
    taken = taken + 1
    return {}
  end)
  if taken < #panes then return nil, ("it has room for %d of the %d panes"):format(taken, #panes) end
  taken = 0
  return fill(root, function()
    taken = taken + 1
    return panes[taken]
  end)
end

---Gives a window its panes. A lone pane becomes the window itself where that loses nothing.
---@param reader lunette.Reader
---@param window table
---@param panes table[]
---@param name string the layout
---@param place string
return function(reader, window, panes, name, place)
  local lone = panes[1]
  local node, problem
  if panes[2] then
    node, problem = arrange(name:match("^%s*(.-)%s*$"), panes)
  else
    lone.focus = nil
    node = (lone.name or lone.cwd and window.cwd or lone.env and window.env) and { panes = panes } or lone
  end
  if problem then reader:lose(place .. ".layout", problem) end
  for field, value in pairs(node or { preset = "tiled", panes = panes }) do
    window[field] = value
  end
end
