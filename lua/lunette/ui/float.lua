-- Floats: text that scrolls, or a pane.
local box = require "lunette.ui.box"
local check = require "lunette.check"
local modal = require "lunette.ui.modal"
local paint = require("lunette.ui.theme").paint
local text = require "lunette.text"

local CLOSES = { q = true, enter = true }
local ROWS =
  { up = -1, down = 1, k = -1, j = 1, ["ctrl+p"] = -1, ["ctrl+n"] = 1, wheelUp = -3, wheelDown = 3 }
local PAGES = {
  pageUp = -1,
  pageDown = 1,
  b = -1,
  space = 1,
  ["ctrl+u"] = -0.5,
  ["ctrl+d"] = 0.5,
  home = -math.huge,
  ["end"] = math.huge,
  g = -math.huge,
  G = math.huge,
}

---@param spec lunette.FloatOptions
local function showText(spec)
  spec = check.fields(spec, { title = box.CONTENT, lines = "table|string", client = "table" })
  local self, lines, widest = modal.new(spec.client), {}, math.max(24, text.width(spec.title or "") + 2)
  for i, line in ipairs(box.split(spec.lines)) do
    lines[i] = text.new(line)
    widest = math.max(widest, lines[i]:width())
  end
  local rows, wrappedAt, place, page, scroll = {}, 0, box.centre(self.client, 0, 0), 1, 0

  ---Fits the text to the terminal as it is now, and moves it.
  ---@param key? string
  local function arrange(key)
    local client = self.client
    local outer = box.centre(client, widest + 4, 0)
    local edge = outer.bare and 0 or 1
    local inner = outer.cols - 4 * edge
    if inner ~= wrappedAt then
      rows, wrappedAt = box.wrap(lines, inner), inner
    end
    place = box.centre(client, outer.cols, math.min(#rows + 2, math.max(12, client.rows - 3)))
    page = math.max(1, place.rows - 2 * edge)
    local wanted = scroll + (ROWS[key] or (PAGES[key] or 0) * page)
    scroll = math.floor(math.max(0, math.min(wanted, #rows - page)))
  end

  self:run {
    draw = function()
      arrange()
      local last = math.min(scroll + page, #rows)
      local shown = table.move(rows, scroll + 1, last, 1, {})
      local footer = { #rows > page and ("%d-%d/%d · "):format(scroll + 1, last, #rows), "esc closes" }
      if not place.bare then
        shown = box.frame { cols = place.cols, lines = shown, title = spec.title, footer = footer }
      end
      return { x = place.x, y = place.y, cols = place.cols, lines = shown, cursor = false }
    end,
    key = function(key)
      if CLOSES[key] then return self:answer() end
      arrange(key)
    end,
    mouse = function(mouse)
      if mouse.action ~= "press" then return end
      arrange(mouse.button)
      if mouse.button == "left" and not box.holds(place, mouse) then self:answer() end
    end,
  }
end

---@param spec lunette.FloatOptions
---@return lunette.Pane?
return function(spec)
  if check.value(spec, "table", "options").lines then return showText(spec) end
  local launch = check.merge(spec)
  launch.title, launch.client = nil, nil
  local title = spec.title and text.new(spec.title)
  local beside = not spec.client and require("lunette").pane() or modal.client(spec.client)
  local pane = beside.window:float(launch)
  if title then pane:setLabel(paint("accent", " ", title, " ")) end
  return pane
end
