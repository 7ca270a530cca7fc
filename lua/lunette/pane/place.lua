-- The methods that place a pane in its window.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local launch = require "lunette.launch"
local object = require "lunette.object"
local tree = require "lunette.tree"

---@class lunette.Pane
local Pane = require "lunette.pane"

---@alias lunette.Direction "left"|"right"|"up"|"down"

---@class lunette.Split: lunette.Launch
---@field direction? lunette.Direction where the new pane goes; `"right"` by default
---@field size? integer|string in cells, or as in `"30%"`; half by default

local DIRECTIONS = { "left", "right", "up", "down" }
local PLACE = { direction = DIRECTIONS, size = "integer|string" }

---@param direction? lunette.Direction
---@return "right"|"down" axis
---@return boolean before
local function axisOf(direction)
  return (direction == "up" or direction == "down") and "down" or "right",
    direction == "left" or direction == "up"
end

---Raises unless `target` has room beside it.
---@param target lunette.Pane
---@param place lunette.Split
---@return integer cols
---@return integer rows
---@return fun(id: integer) put
local function room(target, place)
  local id, axis, before = object.id(target, "pane"), axisOf(place.direction)
  if target.floating then check.fail("%s floats, and cannot be split", target) end
  local whole = ({ core.splitRoom(id, axis, 10000) })[axis == "right" and 1 or 2]
  if not whole then check.fail("%s is too small to split", target) end
  local size = place.size and tree.cells(place.size, whole + 1) or 0
  if size > whole and type(place.size) == "number" then
    check.fail("%s is too small to give up %d cells; at most %d fit", target, size, whole)
  end
  local cols, rows = core.splitRoom(id, axis, size)
  return cols, rows, function(added)
    core.paneSplit(id, axis, size, added, before)
  end
end

---Opens a pane beside this one, in the same directory.
---@param spec? lunette.Split
---@return lunette.Pane
function Pane:split(spec)
  spec = launch.check(spec, PLACE)
  local cols, rows, put = room(self, spec)
  local id = launch.create(spec, cols, rows, launch.inheritance(self.session[1]), self)
  put(id)
  local pane = launch.announce(id)
  if spec.focus ~= false then core.paneFocus(id) end
  return pane
end

---Moves this pane beside `target`, from any window or from floating.
---@param target lunette.Pane
---@param place? { direction?: lunette.Direction, size?: integer|string }
function Pane:join(target, place)
  if target == self then check.fail("a pane cannot join itself") end
  local id = object.id(self, "pane")
  select(3, room(target, check.fields(place, PLACE)))(id)
end

---Moves this pane to a window of its own, and returns that.
---@return lunette.Window
function Pane:breakOut()
  local window = self.window
  if #window:panes() == 1 then return window end
  local id = core.windowNew(window.session[1], #window.session:windows(), self[1], window.cols, window.rows)
  core.emit("window", id, "windowCreated")
  return object.wrap("window", id)
end

---Trades places with another pane, in any window.
---@param other lunette.Pane
function Pane:swap(other)
  core.paneSwap(object.id(self, "pane"), object.id(other, "pane"))
end

---Gives the pane the focus, and shows its window as `Window:focus` does.
---@param options? { show?: boolean } `show = false` changes only which pane of its window is active
function Pane:focus(options)
  local show = check.fields(options, { show = "boolean" }).show
  core.paneFocus(object.id(self, "pane"))
  if show ~= false then self.window:focus() end
end

---Lets the pane fill its window, or ends that.
---@param zoomed? boolean toggles by default
function Pane:zoom(zoomed)
  if check.value(zoomed, "boolean?", "zoomed") == nil then zoomed = not self.zoomed end
  if self.floating then check.fail("%s floats, and cannot be zoomed", self) end
  if zoomed then core.paneFocus(self[1]) end
  if zoomed or self.zoomed then core.windowZoom(self.window[1], zoomed and self[1] or nil) end
end

---Moves one of a tiled pane's borders outwards, or inwards if `cells` is negative.
---@param side lunette.Direction
---@param cells integer
function Pane:grow(side, cells)
  local axis, before = axisOf(check.value(side, DIRECTIONS, "side"))
  if self.floating then check.fail("%s floats; use resize or float", self) end
  core.paneGrow(self[1], axis, check.range(cells, -2000, 2000, "cells"), before and -1 or 1)
end

---Resizes the pane as far as its neighbours allow. If no client shows its window, that grows or shrinks to make up the
---rest. The program gets SIGWINCH.
---@param cols? integer
---@param rows? integer
function Pane:resize(cols, rows)
  local window = self.window
  cols, rows = cols and check.range(cols, 1, 2000, "cols"), rows and check.range(rows, 1, 1000, "rows")
  if self.floating then
    return self:float { cols = cols or self.cols, rows = rows or self.rows, x = self.x, y = self.y }
  end
  core.windowZoom(window[1])
  for attempt = 1, 2 do
    if cols then core.paneGrow(self[1], "right", cols - self.cols, 0) end
    if rows then core.paneGrow(self[1], "down", rows - self.rows, 0) end
    if attempt == 2 or window.client then return end
    local wider, taller = (cols or self.cols) - self.cols, (rows or self.rows) - self.rows
    window:resize(math.min(window.cols + wider, 2000), math.min(window.rows + taller, 1000))
  end
end

---Makes the pane float, or moves and resizes a float.
---@param place? lunette.FloatPlace what is not given stays as it is for a float
function Pane:float(place)
  local window = self.window
  place = check.fields(place, require("lunette.window").FLOAT_PLACE)
  if self.floating then
    place = check.merge({ x = self.x, y = self.y, cols = self.cols, rows = self.rows }, place)
  elseif not window:layout().panes then
    check.fail("%s is the only tiled pane of its window, and cannot float", self)
  end
  core.paneFloat(self[1], window[1], require("lunette.window").floatRect(window, place))
end

---Puts a float away while its program runs on, or shows it again.
---@param hidden? boolean `true` by default
function Pane:hide(hidden)
  if not self.floating then check.fail("%s is tiled; only a float can be hidden", self) end
  core.paneHide(self[1], hidden ~= false)
end

---The tiled pane on that side; of several, the one used last.
---@param direction lunette.Direction
---@return lunette.Pane?
function Pane:neighbor(direction)
  local axis, before = axisOf(check.value(direction, DIRECTIONS, "direction"))
  local window, boxes = self.window, {}
  ---Lays the tree out again, since a zoom hides where the panes are.
  ---@param node lunette.Tree
  local function visit(node, from, to, low, high)
    if node.pane then boxes[node.pane] = { from = from, to = to, low = low, high = high } end
    for _, child in ipairs(node.panes or {}) do
      if node.split == axis then
        visit(child, from, from + child.size, low, high)
        from = from + child.size + 1
      else
        visit(child, from, to, low, low + child.size)
        low = low + child.size + 1
      end
    end
  end
  visit(window:layout(), 0, math.maxinteger // 2, 0, math.maxinteger // 2)
  local own, touching = boxes[self], {}
  for _, pane in ipairs(own and window:panes() or {}) do
    local box = boxes[pane]
    if box and (before and box.to + 1 == own.from or not before and own.to + 1 == box.from) then
      touching[#touching + 1] = box.low < own.high and own.low < box.high and pane or nil
    end
  end
  return object.latest(touching)
end
