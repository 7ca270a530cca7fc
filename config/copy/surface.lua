-- Rows drawn in the place of a pane's own on one client, under the floats that cover the pane. They outlast a reload.
local lunette = require "lunette"

---Under prompts, pickers and the status line.
local Z = -10
local STEADY_BLOCK = 2

---Cells of a window, with both ends included.
---@alias copy.Box { left: integer, top: integer, right: integer, bottom: integer }

---@class copy.Surface
---@field client lunette.Client
---@field pane lunette.Pane
---@field overlays lunette.Overlay[]
local Surface = {}
Surface.__index = Surface

---@param client lunette.Client
---@param pane lunette.Pane
---@return copy.Surface
function Surface.new(client, pane)
  return setmetatable({ client = client, pane = pane, overlays = {} }, Surface)
end

---@param boxes copy.Box[]
---@param left integer
---@param top integer
---@param right integer
---@param bottom integer
local function add(boxes, left, top, right, bottom)
  if left <= right and top <= bottom then
    boxes[#boxes + 1] = { left = left, top = top, right = right, bottom = bottom }
  end
end

---@param boxes copy.Box[]
---@param float lunette.Pane
---@return copy.Box[]
local function without(boxes, float)
  local left, top, right, bottom, rest =
    float.x - 1, float.y - 1, float.x + float.cols, float.y + float.rows, {}
  for _, box in ipairs(boxes) do
    local from, to = math.max(box.top, top), math.min(box.bottom, bottom)
    add(rest, box.left, box.top, box.right, math.min(box.bottom, top - 1))
    add(rest, box.left, from, math.min(box.right, left - 1), to)
    add(rest, math.max(box.left, right + 1), from, box.right, to)
    add(rest, box.left, math.max(box.top, bottom + 1), box.right, box.bottom)
  end
  return rest
end

---@return copy.Box[] parts of the pane that the client can see
function Surface:boxes()
  local client, pane, boxes = self.client, self.pane, {}
  if client.window ~= pane.window or not pane.visible then return boxes end
  add(
    boxes,
    pane.x,
    pane.y,
    pane.x + pane.cols - 1,
    math.min(pane.y + pane.rows - 1, math.max(client.bottom - client.top, 1))
  )
  local above = false
  for _, other in ipairs(pane.window:panes()) do
    if above and other.floating and other.visible then boxes = without(boxes, other) end
    above = above or other == pane
  end
  return boxes
end

---@param rows lunette.Text[] one for each row of the pane
---@param cursor? { x: integer, y: integer } in the pane
function Surface:draw(rows, cursor)
  local boxes, x, y = self:boxes(), self.pane.x, self.pane.y
  for i, box in ipairs(boxes) do
    local lines, cols = {}, box.right - box.left + 1
    for row = box.top, box.bottom do
      local line = rows[row - y + 1]
      lines[#lines + 1] = box.left == x and line or line:sub(box.left - x + 1)
    end
    local at = cursor and { x = cursor.x + x - box.left, y = cursor.y + y - box.top, shape = STEADY_BLOCK }
    local inside = at and at.x >= 1 and at.x <= cols and at.y >= 1 and at.y <= #lines
    self.overlays[i] = self.overlays[i] or lunette.persist(self.client.overlay, self.client):wait()
    self.overlays[i]:draw {
      x = box.left,
      y = box.top + self.client.top,
      cols = cols,
      z = Z,
      lines = lines,
      cursor = inside and at or nil,
    }
  end
  while #self.overlays > #boxes do
    table.remove(self.overlays):cancel()
  end
end

function Surface:close()
  while self.overlays[1] do
    table.remove(self.overlays):cancel()
  end
end
Surface.__close = Surface.close

return Surface
