-- The ready-made ways to tile a number of panes.
local check = require "lunette.check"

---`even` is side by side and `evenDown` stacked. `main` has a large first pane on the left, and `mainTop` on top.
---@alias lunette.Preset "even"|"evenDown"|"main"|"mainTop"|"tiled"

local presets = {}

presets.NAMES = { "even", "evenDown", "main", "mainTop", "tiled" }

---@param split "right"|"down"
---@param nodes lunette.Tree[]
---@param from integer
---@param to integer
---@return lunette.Tree
local function line(split, nodes, from, to)
  return { split = split, panes = table.move(nodes, from, math.min(to, #nodes), 1, {}) }
end

---@param name lunette.Preset
---@param nodes lunette.Tree[] at least one. A main pane without a size is given one
---@return lunette.Tree
function presets.arrange(name, nodes)
  check.value(name or "", presets.NAMES, "the preset")
  if name == "tiled" then
    local across, rows = math.ceil(#nodes / math.ceil(math.sqrt(#nodes))), {}
    for first = 1, #nodes, across do
      rows[#rows + 1] = line("right", nodes, first, first + across - 1)
    end
    return { split = "down", panes = rows }
  end
  local down = name == "evenDown" or name == "mainTop"
  if name:find("^even") or #nodes == 1 then return line(down and "down" or "right", nodes, 1, #nodes) end
  nodes[1].size = nodes[1].size or "60%"
  local rest = line(down and "right" or "down", nodes, 2, #nodes)
  return { split = down and "down" or "right", panes = { nodes[1], rest } }
end

return presets
