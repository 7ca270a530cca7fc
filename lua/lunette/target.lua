-- Targets: `SESSION`, `SESSION:WINDOW` and `%PANE`, matched exactly.
local core = require "lunette.core.mux"
local object = require "lunette.object"
local session = require "lunette.session"

local target = {}

---The closed panes that can still be read, oldest first, by the names that they had.
---@type { pane: lunette.Pane, session?: string, window?: string }[]
local closed = {}

---@param pane lunette.Pane
---@param window lunette.Window
---@param holder lunette.Session
function target.remember(pane, window, holder)
  closed[#closed + 1] = { pane = pane, session = holder.name, window = object.name(window) }
end

---@param id integer
function target.forget(id)
  if closed[1] and closed[1].pane[1] == id then table.remove(closed, 1) end
end

---@param holder lunette.Session
---@param name string a window's name, or else its index
---@return lunette.Window?
---@return string? problem
local function findWindow(holder, name)
  local windows, named, automatic = holder:windows(), {}, {}
  for _, window in ipairs(windows) do
    if window.name == name then table.insert(window.named and named or automatic, window) end
  end
  local found = named[1] and named or name:find("^[1-9]%d*$") and { windows[tonumber(name)] } or automatic
  if #found == 1 then return found[1] end
  return nil,
    ("session '%s' has %s '%s'"):format(
      holder.name,
      #found == 0 and "no window" or "several windows named",
      name
    )
end

---@param text string
---@param readable? boolean a pane that closed within the last minute will do
---@return lunette.Pane? pane the active one, if a session or window is named
---@return string kind which of the three was named; or, with no pane, why
function target.find(text, readable)
  if text == "" then return nil, "the target is empty" end
  local id = math.tointeger(tonumber(text:match("^%%([1-9]%d*)$") or ""))
  if id then
    local open, exists = core.status("pane", id)
    if open or exists and readable then return object.wrap("pane", id), "pane" end
    return nil, (exists and "pane %s is closed" or "no pane %s"):format(text)
  end
  local name, windowName = text:match("^([^:]*):(.*)$")
  local holder = session.find(name or text)
  if holder and not windowName then return holder.pane, "session" end
  ---@type lunette.Window?, string?
  local window, problem = nil, ("no session named '%s'"):format(name or text)
  if holder then
    window, problem = findWindow(holder, windowName)
  end
  if window then return window.pane, "window" end
  for i = readable and #closed or 0, 1, -1 do
    local last = closed[i]
    if last.session == (name or text) and (not windowName or last.window == windowName) then
      return last.pane, "pane"
    end
  end
  return nil, problem --[[@as string]]
end

return target
