-- Makes the save of one session, and writes it.
local events = require "lunette.events"
local file = require "lunette.saved.file"
local object = require "lunette.object"
local options = require "lunette.options"
local pace = require "lunette.layout.pace"

local TEXT_LINES, TEXT_BYTES = 1000, 256 << 10

---A failure is told once, until a save has worked again.
local told = false

---@param pane lunette.Pane
---@return string
local function textOf(pane)
  local screen, lines, bytes = pane.screen, {}, 0
  for number = screen.lastLine, screen.firstLine, -1 do
    local text = pane:line(number)
    local line = text and text:ansi() or ""
    bytes = bytes + #line
    if bytes > TEXT_BYTES or #lines == TEXT_LINES then break end
    lines[#lines + 1] = (lines[1] or line ~= "") and line .. "\n" or nil
  end
  for i = 1, #lines // 2 do
    lines[i], lines[#lines + 1 - i] = lines[#lines + 1 - i], lines[i]
  end
  return table.concat(lines)
end

---The panes that `layout.describe` tells of: all but the floats that Lua fills.
---@param session lunette.Session
---@return lunette.Pane[]
local function described(session)
  local panes = {}
  for _, pane in ipairs(session:panes()) do
    panes[#panes + 1] = (not pane.floating or pane.pid or pane:get("layout")) and pane or nil
  end
  return panes
end

---@param pane lunette.Pane
---@return lunette.SavedPane
local function savePane(pane)
  pace()
  local source = object.read("pane", pane[1], "source")
  local unit = source == nil and pane:get("layout")
  return {
    source = source or unit and { place = unit.place, alias = unit.alias } or nil,
    text = options.values.saveScreens and textOf(pane) or nil,
  }
end

---@param session lunette.Session
---@return table? save nil if the session changed while this waited
local function makeSave(session)
  local values, before = options.values, described(session)
  local layout = require("lunette.layout.describe").session(session)
  local panes, leaves = described(session), file.leaves(layout)
  local save = { layout = layout, panes = {}, origin = session:get("layoutOrigin") }
  for i = 1, math.max(#before, #panes) do
    if before[i] ~= panes[i] then return nil end
    save.panes[i] = savePane(panes[i])
  end
  assert(#leaves == #panes, "its layout does not tell of every pane")
  if save.origin then save.origin.text = nil end
  save.optedIn = (values.saveEnv and "env " or "") .. (values.saveScreens and "screens" or "")
  for _, node in ipairs(values.saveEnv and {} or { layout, table.unpack(leaves) }) do
    save.lacksEnv, node.env = save.lacksEnv or node.env and true, nil
  end
  return save
end

---It waits for the disk if it runs in a task.
---@param session lunette.Session
---@return boolean done
return function(session)
  local token, name = object.read("session", session[1], "token"), session.name
  if not options.values.saveSessions then
    file.remove(token)
    return true
  end
  if session:get("layoutPhase") == "stopping" then return true end
  local panes = session:panes()
  local ok, result = pcall(function()
    local save = makeSave(session)
    if not save or session.closed then return false end
    local written, problem = file.write(token, save)
    return written or error(problem, 0)
  end)
  if ok then
    told = told and not result
    return result
  end
  for _, pane in ipairs(panes) do
    if pane.closed then return false end -- which is the cause, and asks for another save
  end
  if not told then
    events.report(("cannot save the session '%s' for `lunette restore`: %s"):format(name, result))
  end
  told = true
  return false
end
