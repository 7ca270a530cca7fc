-- The fuzzy picker. It matches once for all the keys of a frame, and styles only the rows that show.
local Editor = require "lunette.ui.editor"
local box = require "lunette.ui.box"
local check = require "lunette.check"
local clip = require("lunette.ui").clip
local modal = require "lunette.ui.modal"
local task = require "lunette.task"
local text = require "lunette.text"
local theme = require "lunette.ui.theme"

local paint = theme.paint

local QUERY_MAX = 512
local SLICE = 250
local PREVIEW_MIN_COLS = 60
local FIELDS = {
  title = box.CONTENT,
  selected = "integer",
  format = "function",
  preview = "function",
  source = "function",
  client = "table",
}
local STEPS = {
  up = -1,
  down = 1,
  tab = 1,
  ["shift+tab"] = -1,
  ["ctrl+p"] = -1,
  ["ctrl+n"] = 1,
  ["ctrl+k"] = -1,
  ["ctrl+j"] = 1,
}
local PAGES = { pageUp = -1, pageDown = 1 }
local WHEEL = { wheelUp = -1, wheelDown = 1 }

---@class lunette.Picker
---@field spec lunette.PickOptions
---@field modal lunette.Modal
---@field editor lunette.Editor
---@field items any[]
---@field strings string[] what each item is matched by
---@field order? integer[] the indexes of the items that match; nil for all
---@field query string what `order`, or the last call of `source`, is for
---@field selected integer a place in `order`
---@field scroll integer how many rows lie above the first that shows
---@field searching? boolean `source` has not yet returned, or `order` lacks items that are not yet formatted
---@field accepted? boolean enter was pressed meanwhile
---@field problem? string
---@field place? { x: integer, y: integer, cols: integer, rows: integer } of the box, as it was last drawn
---@field list { x: integer, y: integer, cols: integer, rows: integer } and of the items in it
local Picker = {}
Picker.__index = Picker

---@param index integer
---@return lunette.Text
function Picker:label(index)
  local item, format = self.items[index], self.spec.format
  if format then return text.new(format(item) or "") end
  return text.new(
    (type(item) == "table" and not getmetatable(item) or type(item) == "userdata") and item or tostring(item)
  )
end

function Picker:search()
  self.searching = true
  self.modal:work(function()
    local items, problem = self.spec.source(self.query)
    self.items = check.value(items, "table?", "what source returns") or {}
    self.problem, self.searching, self.selected = not items and problem or nil, false, 1
    if self.accepted then self:accept() end
  end)
end

---Formats the items for matching while the user starts to type, in slices that hold up no pane.
function Picker:prepare()
  self.modal:work(function()
    for index = 1, #self.items do
      self.strings[index] = self:label(index):string()
      if index % SLICE == 0 then task.sleep(0) end
    end
    self:update()
    if self.accepted then self:accept() end
  end)
end

---Catches up with what was typed.
---@return integer count of the items that match
function Picker:update()
  local query, source = self.editor:value(), self.spec.source
  local changed = query ~= self.query
  if changed then
    self.query, self.selected, self.accepted = query, 1, false
  end
  if changed and source then
    self:search()
  elseif not source and (changed or self.searching) then
    self.order = query:find("[^ ]") and text.fuzzy(query, self.strings) or nil
    self.searching = self.order and #self.strings < #self.items
  end
  return #(self.order or self.items)
end

---@param place integer
---@return integer? index
function Picker:indexAt(place)
  if self.order then return self.order[place] end
  return self.items[place] ~= nil and place or nil
end

function Picker:accept()
  self:update()
  self.accepted = self.searching
  local index = not self.searching and self:indexAt(self.selected)
  if index then self.modal:answer(self.items[index], index) end
end

---@param rows integer
---@param around? boolean past one end lies the other
function Picker:move(rows, around)
  local count = math.max(1, self:update())
  local place = self.selected + rows
  self.selected = around and (place - 1) % count + 1 or math.max(1, math.min(place, count))
end

---@param key string
---@param typed string
function Picker:key(key, typed)
  if key == "enter" then return self:accept() end
  if STEPS[key] then return self:move(STEPS[key], true) end
  if PAGES[key] then return self:move(PAGES[key] * self.list.rows) end
  self.editor:key(key, typed)
end

---@param mouse lunette.Mouse
function Picker:mouse(mouse)
  if WHEEL[mouse.button] then return self:move(WHEEL[mouse.button]) end
  if mouse.action ~= "press" or mouse.button ~= "left" or not self.place then return end
  if not box.holds(self.place, mouse) then return self.modal:answer() end
  local index = box.holds(self.list, mouse) and self:indexAt(self.scroll + mouse.y - self.list.y + 1)
  if index then self.modal:answer(self.items[index], index) end
end

---@param place integer
---@return lunette.Content
function Picker:row(place)
  local index, cols = self:indexAt(place), self.list.cols
  if not index then
    local why = self.problem and paint("error", " ", tostring(self.problem))
      or not self.searching and paint("muted", self.query == "" and " Nothing here" or " No match")
    return box.fit(place == 1 and why or "", cols)
  end
  local label = self:label(index)
  local margin = cols > 8 and 1 or 0
  local line = text.new { (" "):rep(margin), box.fit(label, cols - 2 * margin), (" "):rep(margin) }
  local matched = check.merge(theme.current.accent, { bold = true })
  if place == self.selected then
    line, matched = text.new(paint("selection", line:string())), { bold = true, underline = true }
  end
  for _, offset in ipairs(self.order and text.fuzzyOffsets(self.query, self.strings[index]) or {}) do
    local from, to = label:column(offset)
    if to + margin > cols then break end
    line = line:restyle(from + margin, to + margin, matched)
  end
  return line
end

---Puts the selected item's preview to the right of the lines.
---@param lines lunette.Content[]
---@param cols integer
function Picker:addPreview(lines, cols)
  local index, bar = self:indexAt(self.selected), paint("border", " │ ")
  local preview = box.split(index and self.spec.preview(self.items[index], cols, #lines) or {})
  for y, line in ipairs(lines) do
    lines[y] = { line, bar, text.new(preview[y] or ""):fit(cols) }
  end
end

---@return lunette.OverlayContent
function Picker:draw()
  local client, spec, count = self.modal.client, self.spec, self:update()
  local large = spec.preview or spec.source
  local tallest = math.max(math.min(client.rows - 3, 16), client.rows * 3 // 4)
  local place = box.centre(
    client,
    large and math.max(80, math.min(client.cols * 9 // 10, 160)) or 80,
    large and tallest or math.min(tallest, math.max(#self.items, 2) + 4)
  )
  local edge = place.bare and 0 or 1
  local inner = place.cols - 4 * edge
  local previews = spec.preview and inner >= PREVIEW_MIN_COLS
  local list = { x = place.x + 2 * edge, y = place.y + 1 + 2 * edge, rows = place.rows - 1 - 3 * edge }
  list.cols = previews and inner * (spec.source and 55 or 38) // 100 or inner
  self.place, self.list = place, list
  self.scroll =
    math.max(0, self.selected - list.rows, math.min(self.scroll, self.selected - 1, count - list.rows))

  local mark = clip(paint("accent", "> "), list.cols > 4 and 2 or 0)
  local query, cursor = self.editor:view(list.cols - mark:width())
  ---@type lunette.Content[]
  local lines = { { mark, query }, not place.bare and paint("border", ("─"):rep(list.cols)) or nil }
  for y = 1, list.rows do
    lines[#lines + 1] = self:row(self.scroll + y)
  end
  if previews then self:addPreview(lines, inner - list.cols - 3) end
  local footer = self.editor.refused and paint("error", self.editor.refused)
    or self.searching and "searching…"
    or ("%d/%d"):format(count, #self.items)
  return {
    x = place.x,
    y = place.y,
    cols = place.cols,
    lines = place.bare and lines
      or box.frame { cols = place.cols, lines = lines, title = spec.title, footer = footer },
    cursor = { x = 2 * edge + mark:width() + cursor, y = 1 + edge },
  }
end

---@param items any[]
---@param spec? lunette.PickOptions
---@return any item
---@return integer? index
return function(items, spec)
  check.value(items, "table", "items")
  spec = check.fields(spec, FIELDS)
  local self = setmetatable({
    spec = spec,
    modal = modal.new(spec.client),
    editor = Editor.new("", QUERY_MAX),
    items = table.move(items, 1, #items, 1, {}),
    strings = {},
    query = "",
    selected = math.max(1, math.min(spec.selected or 1, #items)),
    scroll = 0,
    list = { x = 0, y = 0, cols = 0, rows = 1 },
  }, Picker)
  local item, index = self.modal:run {
    start = function()
      if spec.source then return self:search() end
      self:prepare()
    end,
    draw = function()
      return self:draw()
    end,
    key = function(key, typed)
      self:key(key, typed)
    end,
    paste = function(pasted)
      self.editor:paste(pasted)
    end,
    mouse = function(mouse)
      self:mouse(mouse)
    end,
  }
  return item, index
end
