-- Finds what the mouse points at, and gives it the press and the drag that follows.
local View = require "lunette.config.copy.view"
local lunette = require "lunette"

local WHEEL_ROWS = 3
local WHEEL = { wheelUp = -1, wheelDown = 1 }

---Gets each report from a press to its release, in cells of the window.
---@alias mouse.Gesture fun(mouse: lunette.Mouse)

---@param mouse lunette.Mouse
---@param x integer
---@param y integer
---@return lunette.Mouse
local function moved(mouse, x, y)
  local copy = {}
  for name, value in pairs(mouse) do
    copy[name] = value
  end
  copy.x, copy.y = mouse.x + x, mouse.y + y
  return copy
end

---@param pane lunette.Pane
---@return mouse.Gesture
local function toProgram(pane)
  return function(mouse)
    pane:sendMouse(moved(mouse, 1 - pane.x, 1 - pane.y))
  end
end

---Sends the mouse to `gesture` until its button is let go, wherever it points meanwhile.
---@param client lunette.Client
---@param pane lunette.Pane
---@param press lunette.Mouse
---@param gesture mouse.Gesture
local function follow(client, pane, press, gesture)
  local last = press
  local grab
  grab = client:grab {
    mouse = function(mouse)
      -- A terminal may not report a release outside its window.
      local lost = mouse.action == "move" or mouse.action == "press" and mouse.button == press.button
      last = moved(lost and last or mouse, 0, lost and 0 or -client.top)
      if lost then
        last.action, last.button = "release", press.button
      end
      if last.action == "release" and (last.button == press.button or last.button == "none") then
        grab:cancel()
      end
      if not pane.closed then gesture(last) end
      return not lost
    end,
  }
end

---The drag of the border between tiled panes at a cell.
---@param window lunette.Window
---@param press lunette.Mouse
---@return lunette.Pane? pane that ends at the border
---@return mouse.Gesture? gesture
local function border(window, press)
  local left, above
  for _, pane in ipairs(window:panes()) do
    local across, down = press.x - pane.x, press.y - pane.y
    if pane.visible and not pane.floating then
      left = left or across == pane.cols and down >= 0 and down <= pane.rows and pane or nil
      above = above or down == pane.rows and across >= 0 and across <= pane.cols and pane or nil
    end
  end
  return left or above,
    function(mouse)
      if left and not left.closed then left:grow("right", mouse.x - left.x - left.cols) end
      if above and not above.closed then above:grow("down", mouse.y - above.y - above.rows) end
    end
end

---The drag of a float's frame: its top moves it, and its sides and bottom resize it.
---@param pane lunette.Pane
---@param press lunette.Mouse
---@return mouse.Gesture
local function frame(pane, press)
  local x, y, cols, rows = pane.x, pane.y, pane.cols, pane.rows
  return function(mouse)
    local window, across, down = pane.window, mouse.x - press.x, mouse.y - press.y
    if not pane.floating or mouse.action ~= "drag" then return end
    if press.y < y then return pane:float { x = x + across, y = y + down } end
    local left = press.x < x and math.max(2, math.min(x + across, x + cols - 1)) or x
    local right = math.min(x + cols - 1 + (press.x >= x + cols and across or 0), window.cols - 1)
    local bottom = math.min(y + rows - 1 + (press.y >= y + rows and down or 0), window.rows - 1)
    pane:float { x = left, y = y, cols = math.max(1, right - left + 1), rows = math.max(1, bottom - y + 1) }
  end
end

---@param client lunette.Client
---@param pane lunette.Pane
---@param step 1|-1
local function wheel(client, pane, step)
  local view, screen = View.find(client, pane), pane.screen
  if not view and screen.alternate then
    if screen.alternateScroll then pane:sendKeys((step < 0 and "up " or "down "):rep(WHEEL_ROWS)) end
    return
  end
  if not view and step > 0 then return end
  local opened = not view or view.passive
  view = View.open(client, pane)
  view.scrolled = view.scrolled or opened
  view:run(function()
    view:scroll(step * WHEEL_ROWS)
    if view.scrolled and not view.anchor and view:atBottom() then view:close() end
  end)
end

---@param client lunette.Client
---@param reported lunette.Mouse
return function(client, reported)
  local window, own = client.window, lunette.opt.mouse
  local mouse = moved(reported, 0, -client.top)
  if reported.y > client.bottom or mouse.y < 1 then return end
  local pane, pressed = window:paneAt(mouse.x, mouse.y), mouse.action == "press"
  local holds, clicked =
    pressed and not mouse.button:find("^wheel"), own and pressed and mouse.button == "left"
  if not pane then
    local beside, gesture = border(window, mouse)
    if clicked and beside and gesture then follow(client, beside, mouse, gesture) end
    return
  end
  if not (own or pane.active) then return end
  if holds and not pane.active then pane:focus() end
  local x, y = mouse.x - pane.x + 1, mouse.y - pane.y + 1
  if x < 1 or y < 1 or x > pane.cols or y > pane.rows then
    if clicked then follow(client, pane, mouse, frame(pane, mouse)) end
  elseif pane.screen.mouse and not pane.exited and not (own and mouse.shift or View.find(client, pane)) then
    if pressed or mouse.action == "move" then toProgram(pane)(mouse) end
    if holds then follow(client, pane, mouse, toProgram(pane)) end
  elseif clicked then
    follow(client, pane, mouse, require("lunette.config.mouse.select")(client, pane, x, y))
  elseif own and pressed and WHEEL[mouse.button] then
    wheel(client, pane, WHEEL[mouse.button])
  elseif own and pressed and mouse.button == "middle" then
    require("lunette.config.copy.buffers").paste(client:context())
  end
end
