-- What one client sees of one pane in copy mode: a still picture with a cursor and a selection. A view lasts while the
-- focus is elsewhere, and the client is in the key mode of copying whenever its active pane has one.
local Source = require "lunette.config.copy.source"
local Surface = require "lunette.config.copy.surface"
local lunette = require "lunette"
local paint = require "lunette.config.copy.paint"

local MODES = require("lunette.config.copy").MODES

---@class copy.View
---@field client lunette.Client
---@field pane lunette.Pane
---@field source copy.Source
---@field surface copy.Surface
---@field rows integer as last drawn
---@field top copy.Place the start of the first row shown
---@field cursor copy.Place
---@field goal? integer the column that moves up and down aim for
---@field anchor? copy.Place the other end of the selection
---@field shape? "character"|"line"|"block"
---@field exclusive? boolean the selection stops short of its later end
---@field commands lunette.Command[]
---@field passive? boolean it only holds the picture still, and keys go to the pane
---@field scrolled? boolean the wheel opened it, so reaching the bottom closes it
---@field count? integer typed so far
---@field pattern? lunette.Pattern whose matches are highlighted
---@field note? string shown in the corner until the next action
---@field jump? { character: string, backward: boolean, short: boolean } the last jump to a character
---@field closed? boolean
---@field queue? function[] work that waits for the running one
---@field worker? lunette.Spawned
local View = {}
View.__index = View

---@type table<lunette.Client, { views: table<lunette.Pane, copy.View>, grab?: lunette.Handle }>
local clients = {}

---@param client lunette.Client
---@param pane lunette.Pane
---@return copy.View?
function View.find(client, pane)
  return clients[client] and clients[client].views[pane]
end

---@param client lunette.Client
---@return copy.View? view that takes the client's keys
local function focused(client)
  local view = not client.closed and View.find(client, client.pane)
  return view and not view.passive and view or nil
end

local followFocus

---@param client lunette.Client
---@return lunette.Handle
local function grabInput(client)
  return client:grab {
    key = function()
      followFocus(client) -- the key before may have moved the focus, and its event is still to come
      return false
    end,
    paste = function()
      local pastedInto = focused(client)
      if pastedInto then pastedInto:close() end
      return false
    end,
  }
end

---Puts the client in the key mode that suits its active pane.
---@param client lunette.Client
function followFocus(client)
  local state, view = clients[client], focused(client)
  if not state or client.closed then return end
  if view and not state.grab then
    state.grab = lunette.persist(grabInput, client):wait()
  elseif not view and state.grab then
    state.grab:cancel()
    state.grab = nil
  end
  local mode = client.mode
  if mode == "normal" or mode == MODES.vi or mode == MODES.emacs then
    client:setMode(view and MODES[lunette.opt.copyKeys] or "normal")
  end
end

---The pane's view on this client, made if there is none.
---@param client lunette.Client
---@param pane lunette.Pane
---@param passive? boolean
---@return copy.View
function View.open(client, pane, passive)
  local view = View.find(client, pane)
  if not view then
    local source = Source.new(pane)
    view = setmetatable({
      client = client,
      pane = pane,
      source = source,
      surface = Surface.new(client, pane),
      rows = pane.rows,
      top = source.home,
      cursor = source.cursor,
      commands = pane:commands { output = false },
      passive = true,
    }, View)
    clients[client] = clients[client] or { views = {} }
    clients[client].views[pane] = view
  end
  if view.passive and not passive then
    view.passive, view.anchor = false, nil
    followFocus(client)
  end
  return view
end

---Drops the running action and those that wait.
---@return boolean interrupted
function View:interrupt()
  local worker = self.worker
  self.queue, self.worker = nil, nil
  if worker then worker:cancel() end
  return worker ~= nil
end

function View:close()
  if self.closed then return end
  self.closed, clients[self.client].views[self.pane] = true, nil
  self:interrupt()
  self.surface:close()
  followFocus(self.client)
end

---Runs `action`, which may wait, after those before it, and draws the result.
---@param action fun(view: copy.View)
function View:run(action)
  if self.closed then return end
  if self.queue then return table.insert(self.queue, action) end
  local queue = { action }
  self.queue = queue
  local worker = lunette.persist(function()
    local _ <close> = setmetatable({}, {
      __close = function()
        if self.queue ~= queue then return end
        self.queue, self.worker = nil, nil
      end,
    })
    while self.queue == queue and queue[1] do
      self.note = nil
      table.remove(queue, 1)(self)
      self:draw()
    end
  end)
  if self.queue == queue then self.worker = worker end
end

---The lowest that `top` goes.
---@return copy.Place
function View:bottom()
  local source = self.source
  local lastRow = source:step({ line = source.last, offset = math.maxinteger }, 0)
  local top, home = source:step(lastRow, 1 - self.pane.rows), source:step(source.home, 0)
  return Source.before(top, home) and home or top
end

---@return boolean
function View:atBottom()
  return not Source.before(self.top, self:bottom())
end

---@param top copy.Place
function View:scrollTo(top)
  local bottom = self:bottom()
  self.top = Source.before(bottom, top) and bottom or top
end

---The place that shows at a cell of the pane, or the nearest.
---@param x integer
---@param y integer
---@return copy.Place
function View:placeAt(x, y)
  local row = self.source:step(self.top, math.max(1, math.min(y, self.pane.rows)) - 1)
  return self.source:atColumn(row, math.max(1, math.min(x, self.source.cols)))
end

---Scrolls no more than it takes to show the cursor, or puts a cursor that was out of sight in the middle.
---@param centre? boolean
function View:reveal(centre)
  local rows, source = self.pane.rows, self.source
  local highest, lowest = source:step(self.cursor, 1 - rows), source:step(self.cursor, 0)
  local above, below = Source.before(lowest, self.top), Source.before(self.top, highest)
  if above or below then
    self:scrollTo(centre and source:step(self.cursor, -(rows // 2)) or above and lowest or highest)
  end
end

---@param place copy.Place
---@param centre? boolean
function View:moveTo(place, centre)
  self.cursor, self.goal = place, nil
  self:reveal(centre)
end

---Puts the cursor in a row, as near to its column as the text goes. In a block it may stand past the text.
---@param row copy.Place
function View:moveToRow(row)
  local source = self.source
  local goal = self.goal or source:column(self.cursor)
  self.cursor, self.goal = source:atColumn(row, math.min(goal, source.cols)), goal
  if not (self.anchor and self.shape == "block") then
    self.cursor.offset = math.min(self.cursor.offset, self:lineEnd(row.line).offset)
  end
  self:reveal()
end

---Where the cursor stops in a line: on its last glyph, or with emacs keys after that.
---@param number integer
---@return copy.Place
function View:lineEnd(number)
  local length = #Source.trim(self.source:line(number).string)
  if length == 0 or lunette.opt.copyKeys == "emacs" then return { line = number, offset = length + 1 } end
  return { line = number, offset = (self.source:glyph { line = number, offset = length }) }
end

---Moves the picture by rows. The cursor stays on its text until that leaves the pane.
---@param count integer
function View:scroll(count)
  self:scrollTo(self.source:step(self.top, count))
  local lastRow = self.source:step(self.top, self.pane.rows - 1)
  if Source.before(self.cursor, self.top) then
    self:moveToRow(self.top)
  elseif Source.before(lastRow, self.source:step(self.cursor, 0)) then
    self:moveToRow(lastRow)
  end
end

---The first and last byte of the selection. A block goes from the start of one row to that of another, and has columns.
---@return copy.Place? from
---@return copy.Place to
---@return integer? left
---@return integer? right
function View:selection()
  local source, from, to = self.source, self.anchor, self.cursor
  if not from then return nil, to end
  if Source.before(to, from) then
    from, to = to, from
  end
  if self.shape == "line" then
    return { line = from.line, offset = 1 }, { line = to.line, offset = #source:line(to.line).string + 1 }
  elseif self.shape == "block" then
    local left, right = source:column(from)
    local otherLeft, otherRight = source:column(to)
    return source:step(from, 0), source:step(to, 0), math.min(left, otherLeft), math.max(right, otherRight)
  end
  local first, last = source:glyph(to)
  return from, { line = to.line, offset = self.exclusive and first - 1 or last }
end

---Puts the selection on the clipboard. It returns at once, and a long one is gathered beside whatever comes next.
function View:copy()
  local source, from, to, left, right = self.source, self:selection()
  if not from then return end
  local ending = self.shape == "line" and "\n" or ""
  lunette.persist(function()
    local text, problem
    if left and right then
      text, problem = source:block(from, to, left, right)
    else
      text, problem = source:between(from, to, ending)
    end
    require("lunette.config.copy.buffers").copy(self.client, text, problem)
  end)
end

function View:draw()
  if self.closed then return end
  if self.pane.closed or self.client.closed then return self:close() end
  if self.source.cols ~= self.pane.cols or self.rows ~= self.pane.rows then
    self.source.cols, self.rows, self.goal = self.pane.cols, self.pane.rows, nil
    self.top = self.source:step(self.top, 0)
    self:reveal()
  end
  self.surface:draw(paint.view(self, focused(self.client) == self))
end

local function refresh()
  for client, state in pairs(clients) do
    for _, view in pairs(state.views) do
      if client.closed then
        view:close()
      else
        client:perform(function() -- the theme is that of the task's client
          view:draw()
        end)
      end
    end
    followFocus(client)
    if not next(state.views) then clients[client] = nil end
  end
end

for name in
  ([[paneFocused windowFocused layoutChanged paneResized paneClosed clientResized clientDetached themeChanged
  optionChanged configReloaded]]):gmatch("%S+")
do
  lunette.on(name, refresh)
end
lunette.on("modeChanged", function(event)
  local view = event.mode == "normal" and focused(event.client)
  if view then view:close() end
end)

return View
