-- What the keys of copy mode do.
local Source = require "lunette.config.copy.source"
local View = require "lunette.config.copy.view"
local lunette = require "lunette"
local motions = require "lunette.config.copy.motions"
local search = require "lunette.config.copy.search"

local COUNT_MAX = 99999999

---Rows are laid out as they are passed, so a far move goes in parts.
local ROWS_AT_ONCE = 1000

local actions = {}

---These run in turn, after any search that is still going on. They get the count, and whether one was typed.
---@type table<string, fun(view: copy.View, count: integer, counted: boolean)>
local queued = {}

---These run at once, since the next key may be meant for them. They get whether the key opened the view.
---@type table<string, fun(view: copy.View, count: integer, opened: boolean)>
local direct = {}

for name, motion in pairs(motions.steps) do
  queued[name] = function(view, count)
    local at, pace = view.cursor, Source.pacer()
    for _ = 1, count do
      local place = motion(view, at)
      if not place or place.line == at.line and place.offset == at.offset then break end
      at = place
      pace()
    end
    if name:find("^prompt") and not view.commands[1] then view.note = "no prompts are marked" end
    view:moveTo(at, name:find("^prompt") ~= nil)
    view.goal = name == "lineEnd" and math.maxinteger or nil
  end
end

---@param view copy.View
---@param from copy.Place
---@param rows integer
---@param step 1|-1
---@return copy.Place
local function rowsAway(view, from, rows, step)
  local pace = Source.pacer()
  for left = rows, 1, -ROWS_AT_ONCE do
    local place = view.source:step(from, step * math.min(left, ROWS_AT_ONCE))
    if place.line == from.line and place.offset == from.offset then break end
    from = place
    pace()
  end
  return from
end

for way, step in pairs { Up = -1, Down = 1 } do
  queued[way:lower()] = function(view, count)
    view:moveToRow(rowsAway(view, view.cursor, count, step))
  end
  queued["scroll" .. way] = function(view, count)
    view:scroll(step * math.min(count, ROWS_AT_ONCE))
  end
  for name, share in pairs { page = 1, halfPage = 2 } do
    queued[name .. way] = function(view, count)
      local rows = count * math.max(1, share == 1 and view.pane.rows - 2 or view.pane.rows // 2)
      view:scrollTo(rowsAway(view, view.top, rows, step))
      view:moveToRow(rowsAway(view, view.cursor, rows, step))
    end
  end
end

for name, share in pairs { screenTop = 0, screenMiddle = 1, screenBottom = 2 } do
  queued[name] = function(view)
    view:moveTo(view:placeAt(1, 1 + (view.pane.rows - 1) * share // 2))
  end
end

function queued.top(view)
  view:moveTo { line = view.source:first(), offset = 1 }
end

function queued.bottom(view, count, counted)
  local source = view.source
  if counted then
    return view:moveTo({ line = math.min(source:first() + count - 1, source.last), offset = 1 }, true)
  end
  view.top = view:bottom()
  view:moveTo(view:lineEnd(source.last))
end

function queued.centre(view)
  view:scrollTo(view.source:step(view.cursor, -(view.pane.rows // 2)))
end

for name, shape in pairs { select = "character", selectLines = "line", selectBlock = "block" } do
  queued[name] = function(view)
    view.exclusive = lunette.opt.copyKeys == "emacs"
    if view.anchor and view.shape == shape then
      view.anchor = view.exclusive and shape == "character" and view.cursor or nil
    else
      view.anchor, view.shape = view.anchor or view.cursor, shape
    end
  end
end

function queued.selectOutput(view)
  for i = #view.commands, 1, -1 do
    if view.commands[i].promptLine <= view.cursor.line then
      local from, to = view.source:output(view.commands[i])
      if not from then break end
      view.anchor, view.shape, view.exclusive = to, "character", false
      return view:moveTo(from)
    end
  end
  view.note = "no command's output here"
end

function queued.otherEnd(view)
  local other = view.anchor
  if not other then return end
  view.anchor = view.cursor
  view:moveTo(other)
end

function queued.copy(view)
  view:copy()
  view:close()
end

function queued.edit(view)
  local source, line, client = view.source, view.cursor.line, view.client
  view:close()
  lunette.persist(require("lunette.config.copy.editor").source, client, source, line)
end

function queued.searchAgain(view, count)
  search.again(view, count)
end

function queued.searchReverse(view, count)
  search.again(view, count, true)
end

---@param view copy.View
---@param jump? { character: string, backward: boolean, short: boolean }
---@param count integer
---@param again? boolean
local function jumpTo(view, jump, count, again)
  local place = jump and motions.toCharacter(view, jump, count, again)
  if place then view:moveTo(place) end
end

function queued.jumpAgain(view, count)
  jumpTo(view, view.jump, count, true)
end

function queued.jumpReverse(view, count)
  local jump = view.jump
  jumpTo(
    view,
    jump and { character = jump.character, backward = not jump.backward, short = jump.short },
    count,
    true
  )
end

for way, backward in pairs { [""] = false, Back = true } do
  queued["searchWord" .. way] = function(view, count)
    local line = view.source:line(view.cursor.line).string
    local from, to = motions.around(assert(lunette.text.pattern [[\w+]]), line, view.cursor.offset)
    if not from then return end
    search.adopt(view, assert(lunette.text.pattern([[\b]] .. line:sub(from, to) .. [[\b]])), backward)
    view.cursor = { line = view.cursor.line, offset = from }
    search.again(view, count)
  end
  direct["search" .. way] = function(view, count, opened)
    if not search.ask(view, backward, count) and opened then view:close() end
  end
  for ending, short in pairs { [""] = false, Before = true } do
    direct["jump" .. way .. ending] = function(view, count)
      local grab
      grab = view.client:grab {
        key = function(_, typed)
          grab:cancel()
          if view.closed then return false end
          view:run(function()
            if typed == "" then return end
            view.jump = { character = typed, backward = backward, short = short }
            jumpTo(view, view.jump, count)
          end)
        end,
      }
    end
  end
end

function direct.cancel(view)
  if not (view:interrupt() or view.anchor or view.count) then return view:close() end
  view.anchor, view.count, view.note = nil, nil, nil
  view:draw()
end

function direct.quit(view)
  view:close()
end

---@param ctx lunette.Context
function actions.enter(ctx)
  View.open(ctx.client, ctx.pane):draw()
end

---@param ctx lunette.Context
function actions.digit(ctx)
  local view = View.open(ctx.client, ctx.pane)
  view.count, view.note = math.min((view.count or 0) * 10 + tonumber(ctx.key:sub(-1)), COUNT_MAX), nil
  view:draw()
end

---@param name string
---@param ctx lunette.Context
function actions.run(name, ctx)
  local opened = not View.find(ctx.client, ctx.pane)
  local view = View.open(ctx.client, ctx.pane)
  local count = view.count
  if count and (ctx.key or ""):find("^%d$") then return actions.digit(ctx) end
  if name ~= "cancel" then view.count = nil end
  if direct[name] then return direct[name](view, count or 1, opened) end
  view:run(function()
    queued[name](view, count or 1, count ~= nil)
  end)
end

return actions
