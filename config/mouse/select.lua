-- Selecting text with the mouse: by character, by word after a double click, and by line after a triple one.
local Source = require "lunette.config.copy.source"
local View = require "lunette.config.copy.view"
local lunette = require "lunette"
local motions = require "lunette.config.copy.motions"

local MULTI_CLICK_MS = 400
local AUTO_SCROLL_MS = 50

---How long a word or line that was clicked stays lit.
local FLASH_MS = 200

---A double click takes a whole path, URL or address, without the full stop or colon after it.
local WORD = assert(lunette.text.pattern [[[\w\p{M}/~.@%+#?&=:-]*[\w\p{M}/~%+#=-]|\s+|\X]])

---@type { client: lunette.Client, pane: lunette.Pane, x: integer, y: integer, at: integer, count: integer }?
local lastClick

---@param client lunette.Client
---@param pane lunette.Pane
---@param x integer
---@param y integer
---@return 1|2|3
local function countClick(client, pane, x, y)
  local before, now = lastClick, lunette.uv.now()
  local again = before and before.client == client and before.pane == pane and before.x == x and before.y == y
  local count = before and again and now - before.at <= MULTI_CLICK_MS and before.count % 3 + 1 or 1
  lastClick = { client = client, pane = pane, x = x, y = y, at = now, count = count }
  return count
end

---The first and last byte of what so many clicks at a place take.
---@param view copy.View
---@param place copy.Place
---@param clicks 1|2|3
---@return copy.Place
---@return copy.Place
local function unit(view, place, clicks)
  local line, from, to = view.source:line(place.line).string, nil, nil
  if clicks == 2 then
    from, to = motions.around(WORD, line, place.offset)
  elseif clicks == 3 then
    from, to = 1, math.max(1, #line)
  end
  return { line = place.line, offset = from or place.offset }, {
    line = place.line,
    offset = to or place.offset,
  }
end

---Starts a selection at a cell of the pane.
---@param client lunette.Client
---@param pane lunette.Pane
---@param x integer
---@param y integer
---@return mouse.Gesture
return function(client, pane, x, y)
  local clicks, view = countClick(client, pane, x, y), View.open(client, pane, true)
  local first, last = unit(view, view:placeAt(x, y), clicks)
  local click, dragged, block, scroller = assert(lastClick), false, false, nil

  local function extend()
    local from, to = unit(view, view:placeAt(x, y), clicks)
    local backward = Source.before(from, first)
    view.anchor = (dragged or clicks > 1) and (backward and last or first) or nil
    view.cursor, view.goal = backward and from or to, nil
    view.shape, view.exclusive = block and "block" or "character", false
    view:draw()
  end

  ---Scrolls while the mouse is past the pane, or on its edge where the terminal ends.
  ---@return integer rows
  local function overshoot()
    local edge = dragged and y ~= click.y and pane.y + client.top == 1 and 1 or 0
    local bottom = dragged and y ~= click.y and pane.y + client.top + pane.rows > client.rows and 1 or 0
    return math.min(0, y - 1 - edge) + math.max(0, y - pane.rows + bottom)
  end

  local function autoScroll()
    repeat
      lunette.sleep(AUTO_SCROLL_MS)
      if view.closed then return end
      local top = view.top
      view:scrollTo(view.source:step(top, overshoot()))
      extend()
    until top.line == view.top.line and top.offset == view.top.offset
    scroller = nil
  end

  -- If the release is never reported, typing must not go on behind a still picture.
  local typing
  local function stop()
    typing:cancel()
    if scroller then scroller:cancel() end
  end
  local function abandon()
    stop()
    if view.passive then view:close() end
    return false
  end
  typing = client:grab { key = abandon, paste = abandon }

  local function finish()
    view:copy()
    if view.anchor and not dragged then lunette.sleep(FLASH_MS) end
    if lastClick ~= click and lastClick and lastClick.pane == pane and lastClick.client == client then
      return
    end
    view.anchor = nil
    if view.passive then return view:close() end
    view.cursor = view:placeAt(x, y)
    view:draw()
  end

  view:interrupt()
  extend()
  return function(mouse)
    local released = mouse.action == "release" and (mouse.button == "left" or mouse.button == "none")
    if released then stop() end
    if view.closed then return end
    x, y = mouse.x - pane.x + 1, mouse.y - pane.y + 1
    dragged = dragged or x ~= click.x or y ~= click.y
    if mouse.action == "drag" then block = mouse.alt or mouse.ctrl or false end
    if mouse.button == "wheelUp" or mouse.button == "wheelDown" then
      dragged = true
      view:scrollTo(view.source:step(view.top, mouse.button == "wheelUp" and -3 or 3))
    end
    if dragged then click.at = 0 end
    extend()
    if released then return finish() end
    if not scroller and overshoot() ~= 0 then scroller = lunette.persist(autoScroll) end
  end
end
