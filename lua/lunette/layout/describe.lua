-- Turns a running session back into a layout.
local format = require "lunette.layout.format"
local pace = require "lunette.layout.pace"
local supervisor = require "lunette.layout.supervisor"
local tree = require "lunette.tree"
local uv = require "luv"

local describe = {}

---The shortest percentage that comes to this many cells.
---@param cells integer
---@param whole integer
---@return string
local function percentage(cells, whole)
  local size
  for digits = 0, 3 do
    size = ("%." .. digits .. "f%%"):format(math.max(cells * 100 / whole, 10 ^ -digits))
    if tree.cells(size, whole) == cells then break end
  end
  return size
end

---Gives the children of a split the fewest sizes that bring back these cells, in a window of any size.
---@param panes table[] the children, as they go into the layout
---@param cells integer[]
function describe.size(panes, cells)
  local room, least, most = 0, math.maxinteger, 0
  for _, size in ipairs(cells) do
    room, least, most = room + size, math.min(least, size), math.max(most, size)
  end
  for i = 1, most - least > 1 and #panes - 1 or 0 do
    panes[i].size = percentage(cells[i], room)
  end
end

---What a shell is running, as a line to type.
---@param pane lunette.Pane
---@param last? lunette.Command
---@return string?
local function runningLine(pane, last)
  if not pane.running or pane.atPrompt or pane.foreground == "lunette" then return nil end
  if last and not last.durationMs and last.command:find("%S") then return last.command end
  local words = pane.foregroundPid ~= pane.pid and pane.foregroundCommand
  return words and format.shellLine(words) or nil
end

---@param keys lunette.TypedLine[]
---@return string|table
local function shorten(keys)
  local lines = {}
  for i, line in ipairs(keys) do
    lines[i] = (line.enter == false or line.delayMs or line.waitFor) and line or line[1]
  end
  return #lines == 1 and type(lines[1]) == "string" and lines[1] or lines
end

---Whether a shell is still about the lines that its layout typed, and not something that the user has run since.
---@param keys lunette.TypedLine[]
---@param last? lunette.Command
---@return boolean
local function follows(keys, last)
  for _, line in ipairs(keys) do
    if not last or last.command:match("^%s*([^\n]-)%s*%f[\n%z]") == line[1]:match("^%s*(.-)%s*$") then
      return true
    end
  end
  return false
end

---@class lunette.Description
---@field cwd string the session's
---@field units table<lunette.Pane, lunette.Unit?>
---@field names table<integer, string?> what `after` calls each pane that another needs, by id
---@field notes string[]
local Description = {}
Description.__index = Description

---@param cwd? string
---@return string? cwd from the session's, if it lies below that
function Description:relative(cwd)
  if not cwd or cwd == self.cwd or not uv.fs_access(cwd, "x") then return nil end
  local below = cwd:sub(1, #self.cwd + 1) == self.cwd .. "/" and cwd:sub(#self.cwd + 2)
  return below and not below:find("^~") and below or cwd
end

---Adds what only the pane's layout knows.
---@param node table
---@param unit lunette.Unit
function Description:addOrder(node, unit)
  local after, ready, restart = {}, unit.ready, unit.restart
  for _, id in ipairs(unit.after) do
    after[#after + 1] = self.names[id]
  end
  node.after, node.hold, node.graceMs = after[2] and after or after[1], unit.hold, unit.graceMs
  if ready and ready.check then
    self.notes[#self.notes + 1] = ("the ready function of '%s'"):format(unit.label)
  elseif ready then
    node.ready = not ready.timeoutMs and ready.pattern or ready
  end
  node.restart = restart and not (restart.delayMs or restart.maxDelayMs or restart.limit) and restart.when
    or restart
end

---@param pane lunette.Pane
---@return table
function Description:pane(pane)
  pace()
  local unit, started = self.units[pane], pane.launch
  local node = { name = self.names[pane[1]] or pane.name, command = started.command, keep = started.keep }
  node.env = started.env and next(started.env) and started.env or nil
  local last = pane:commands({ last = 1, output = false })[1]
  local cwd = started.cwd
  if unit and unit.keys and (node.command or follows(unit.keys, last)) then
    node.keys = shorten(unit.keys)
  elseif not node.command or last then -- only a shell marks its commands
    node.keys, cwd = runningLine(pane, last), pane.cwd
  end
  if unit then
    node.keep = unit.keep
    self:addOrder(node, unit)
    if unit.keys and not node.command and not follows(unit.keys, last) then node.ready = nil end
  end
  node.cwd, node.zoom = self:relative(cwd), pane.zoomed or nil
  return node
end

---@param node lunette.Tree
---@param focused? lunette.Pane
---@return table
function Description:tree(node, focused)
  if node.pane then
    local pane = self:pane(node.pane)
    pane.focus = node.pane == focused and not pane.zoom or nil
    return pane
  end
  local panes, cells = {}, {}
  for i, child in ipairs(node.panes) do
    panes[i], cells[i] = self:tree(child, focused), child.size
  end
  describe.size(panes, cells)
  return { split = node.split, panes = panes }
end

---@param window lunette.Window
---@return table node
---@return boolean asksFocus one of its panes does
function Description:window(window)
  local panes, floats = window:panes(), {}
  local focused = window.pane ~= panes[1] and not window.zoomed and window.pane or nil
  local node = self:tree(window:layout(), focused)
  for _, pane in ipairs(panes) do
    if pane.floating and (pane.pid or self.units[pane]) then
      local float = self:pane(pane)
      float.cols, float.rows = percentage(pane.cols, window.cols), percentage(pane.rows, window.rows)
      float.x = pane.x - 1 ~= (window.cols - pane.cols) // 2 and pane.x or nil
      float.y = pane.y - 1 ~= (window.rows - pane.rows) // 2 and pane.y or nil
      float.hidden, float.focus = pane.hidden or nil, pane == focused or nil
      floats[#floats + 1] = float
    end
  end
  local name = window.named and window.name or nil
  if not node.panes and (floats[1] or node.zoom or node.name and (node.name ~= name or panes[1].name)) then
    node = { panes = { node } }
  end
  node.name, node.floats, node.synchronize = name, floats[1] and floats, window.synchronized or nil
  return node, focused ~= nil or window.zoomed ~= nil
end

---Gives each pane that another needs a name that no other has.
---@param panes lunette.Pane[]
function Description:nameNeeded(panes)
  local counts, byId = {}, {}
  local function nameOf(pane)
    return pane.name or self.units[pane] and self.units[pane].alias or ""
  end
  for _, pane in ipairs(panes) do
    byId[pane[1]], counts[nameOf(pane)] = pane, (counts[nameOf(pane)] or 0) + 1
  end
  for _, unit in pairs(self.units) do
    for _, id in ipairs(unit.after) do
      local name = byId[id] and nameOf(byId[id])
      self.names[id] = name and (name ~= "" and counts[name] == 1 and name or name .. "%" .. id)
    end
  end
end

---@param session lunette.Session
---@return lunette.Layout
---@return string[] lost the functions, which plain data cannot hold
function describe.session(session)
  local cwd = uv.fs_access(session.cwd, "x") and session.cwd or require("lunette.paths").home()
  local self = setmetatable({ cwd = cwd, units = {}, names = {}, notes = {} }, Description)
  local panes, current, env = session:panes(), session.window, session.env
  for _, entry in ipairs(supervisor.wards(panes)) do
    self.units[entry.pane] = entry.pane:get("layout")
  end
  self:nameNeeded(panes)
  local layout = { name = session.name, cwd = cwd, env = next(env) and env or nil, windows = {} }
  layout.cols, layout.rows = current.cols, current.rows
  local contested, focus = false, nil
  for i, window in ipairs(session:windows()) do
    local node, asksFocus = self:window(window)
    layout.windows[i], focus = node, window == current and i or focus
    contested = contested or asksFocus and window ~= current
  end
  if focus and (focus > 1 or contested) then layout.windows[focus].focus = true end
  for name, hook in pairs(session:get("layoutHooks") or {}) do
    layout[name] = hook ~= true and hook or nil
    self.notes[#self.notes + 1] = hook == true and ("the %s function"):format(name) or nil
  end
  return layout, self.notes
end

return describe
