-- The window: panes that share a screen.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local launch = require "lunette.launch"
local object = require "lunette.object"
local task = require "lunette.task"
local tree = require "lunette.tree"

---Where a float's inside is in its window. It is centred by default, and always kept within the window.
---@class lunette.FloatPlace
---@field x? integer
---@field y? integer
---@field cols? integer|string in cells, or as in `"80%"`, which is the default
---@field rows? integer|string

---@class lunette.Float: lunette.Launch, lunette.FloatPlace

---@class lunette.Window: lunette.Object
---@field id integer Never reused
---@field name string As it was given; else that of the program in its active pane
---@field named boolean It was given a name
---@field index integer Its place in its session, from 1
---@field session lunette.Session
---@field pane lunette.Pane The active one
---@field zoomed? lunette.Pane
---@field client? lunette.Client Of those that show it, the one used last
---@field cols integer
---@field rows integer
---@field synchronized boolean Typing goes to all its tiled panes
---@field activity boolean There has been output since a client last showed it
local Window = {}

local window = {}

window.FLOAT_PLACE = { x = "integer", y = "integer", cols = "integer|string", rows = "integer|string" }

local getters = {}
object.expose(
  getters,
  "window",
  core.windowState,
  "index session pane zoomed client cols rows synchronized activity",
  { session = "session", pane = "pane", zoomed = "pane", client = "client" }
)

function getters.id(self)
  return self[1]
end

function getters.named(self)
  return object.name(self) ~= nil
end

function getters.name(self)
  if self.named or self.closed then return object.name(self) or "" end
  local pane = self.pane
  local command = not pane.running and (pane.launch.command or object.read("pane", pane[1], "heldLine"))
  command = type(command) == "table" and command[1] or command and command:match("%S+")
  return pane.name or pane.foreground or command and command:match("[^/]*$") or "empty"
end

object.define("window", Window, getters, function(self)
  return "@" .. self[1]
end)

---The tiled panes from left to right and top to bottom, then the floats from lowest to highest.
---@return lunette.Pane[]
function Window:panes()
  local id = object.id(self, "window")
  local ids, floats = core.windowPanes(id, false), core.windowPanes(id, true)
  return object.wrapAll("pane", table.move(floats, 1, #floats, #ids + 1, ids))
end

---Makes it its session's current window, and shows it on the client that the running task acts for. Without one, it shows
---on the client that used its session last.
---@param options? { show?: boolean } `show = false` leaves every client where it is
function Window:focus(options)
  local show = check.fields(options, { show = "boolean" }).show
  core.windowSelect(object.id(self, "window"))
  if show == false then return end
  local client = task.context().client
  if not client or client.closed then client = object.latest(self.session:clients()) end
  if client then client:show(self) end
end

---@param name? string nil lets the name follow the program again
function Window:rename(name)
  object.rename(self, name and object.checkName(name, "a window's name"))
end

---Closes all its panes.
function Window:close()
  local panes = self:panes()
  for i = #panes, 1, -1 do
    panes[i]:close()
  end
end

---Sets its size, until a client uses it.
---@param cols integer
---@param rows integer
function Window:resize(cols, rows)
  core.windowResize(
    object.id(self, "window"),
    check.range(cols, 1, 2000, "cols"),
    check.range(rows, 1, 1000, "rows")
  )
end

---Moves it to a place in its session or in another.
---@param index integer
---@param session? lunette.Session
function Window:move(index, session)
  core.windowMove(
    object.id(self, "window"),
    object.id(session or self.session, "session"),
    check.range(index, 1, 1 << 30, "index") - 1
  )
end

---@param synchronized? boolean toggles by default
function Window:synchronize(synchronized)
  if check.value(synchronized, "boolean?", "synchronized") == nil then
    synchronized = not self.synchronized
  end
  core.windowSynchronize(object.id(self, "window"), synchronized)
end

---Its tiled panes as a tree, with sizes in cells.
---@return lunette.Tree
function Window:layout()
  return tree.unflatten(core.windowLayout(object.id(self, "window")))
end

---Arranges its panes anew, or raises and changes nothing. The tree must hold each of its tiled panes once, and may take in
---others. A leaf without `pane` is given a new one that has no process.
---@param layout lunette.Tree
function Window:setLayout(layout)
  local id, numbers, blanks, made = object.id(self, "window"), {}, {}, {}
  tree.flatten(check.value(layout, "table", "the layout"), self.cols, self.rows, 1, numbers, blanks)
  local ok, problem = pcall(function()
    local from = launch.inheritance(self.session[1])
    for i, blank in ipairs(blanks) do
      made[i] =
        launch.create({ process = false }, math.min(blank.cols, 2000), math.min(blank.rows, 1000), from)
      numbers[blank.at] = made[i]
    end
    if not core.windowSetLayout(id, numbers) then
      check.fail("a layout must hold each tiled pane of its window exactly once")
    end
  end)
  for i, pane in ipairs(made) do
    if ok then
      blanks[i].node.pane = launch.announce(pane)
    else
      core.paneClose(pane)
    end
  end
  if not ok then error(problem, 0) end
end

---@param self lunette.Window
---@param place lunette.FloatPlace
---@return integer x from 0, as is y
---@return integer y
---@return integer cols
---@return integer rows
function window.floatRect(self, place)
  local cols = math.max(1, math.min(tree.cells(place.cols or "80%", self.cols, "cols"), self.cols - 2))
  local rows = math.max(1, math.min(tree.cells(place.rows or "80%", self.rows, "rows"), self.rows - 2))
  local x, y =
    place.x and place.x - 1 or (self.cols - cols) // 2, place.y and place.y - 1 or (self.rows - rows) // 2
  return math.max(0, math.min(x, self.cols)), math.max(0, math.min(y, self.rows)), cols, rows
end

---Opens a pane that floats above the others.
---@param spec? lunette.Float
---@return lunette.Pane
function Window:float(spec)
  spec = launch.check(spec, window.FLOAT_PLACE)
  local x, y, cols, rows = window.floatRect(self, spec)
  local id = launch.create(spec, cols, rows, launch.inheritance(self.session[1]), self.pane)
  core.paneFloat(id, self[1], x, y, cols, rows)
  local pane = launch.announce(id)
  if spec.focus ~= false then core.paneFocus(id) end
  return pane
end

---The pane that shows at a cell of the window; a float's border counts as the float.
---@param x integer
---@param y integer
---@return lunette.Pane?
function Window:paneAt(x, y)
  x, y = check.value(x, "integer", "x"), check.value(y, "integer", "y")
  local panes = self:panes()
  for i = #panes, 1, -1 do
    local pane = panes[i]
    local edge, across, down = pane.floating and 1 or 0, x - pane.x + 1, y - pane.y + 1
    if
      pane.visible
      and across > -edge
      and across <= pane.cols + edge
      and down > -edge
      and down <= pane.rows + edge
    then
      return pane
    end
  end
end

return window
