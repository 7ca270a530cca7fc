-- Ways to choose among panes, windows and sessions.
local lunette = require "lunette"

local choose = {}

---The item `step` places from `current`, going round at the ends.
---@generic T
---@param list T[]
---@param current T
---@param step integer
---@return T
function choose.beside(list, current, step)
  for i, item in ipairs(list) do
    if item == current then return list[(i - 1 + step) % #list + 1] end
  end
  return list[1]
end

---@generic T
---@param list T[]
---@param keep fun(item: T): any
---@return T[]
function choose.filter(list, keep)
  local kept = {}
  for _, item in ipairs(list) do
    kept[#kept + 1] = keep(item) and item or nil
  end
  return kept
end

---@param window lunette.Window
---@return lunette.Pane[]
function choose.tiled(window)
  return choose.filter(window:panes(), function(pane)
    return not pane.floating
  end)
end

---The panes that get what is typed into this one.
---@param pane lunette.Pane
---@return lunette.Pane[]
function choose.typedInto(pane)
  return pane.window.synchronized and not pane.floating and choose.tiled(pane.window) or { pane }
end

---@return lunette.Pane?
function choose.marked()
  return choose.filter(lunette.panes(), function(pane)
    return pane:get("marked")
  end)[1]
end

---The one that had the focus before `current`.
---@generic T: lunette.Object
---@param list T[]
---@param current T
---@param what string
---@return T
function choose.last(list, current, what)
  local best
  for _, item in ipairs(list) do
    if item ~= current and (not best or item.lastUsed > best.lastUsed) then best = item end
  end
  return best or error("there is no other " .. what, 0)
end

---@param pane lunette.Pane
---@return string
function choose.describe(pane)
  local window = pane.window
  local program = pane.name or pane.foreground or "ended"
  return ("%s:%d  %s  %s  %s"):format(window.session.name, window.index, pane.id, program, pane.cwd or "")
end

---The pane that `target` names, or else the marked one, or else one that the user picks.
---@param target? string
---@param title string
---@param keep fun(pane: lunette.Pane): any which panes are offered
---@return lunette.Pane?
function choose.pane(target, title, keep)
  if target then
    local pane, problem = lunette.pane(target)
    return pane or error(problem, 0)
  end
  local panes, marked = choose.filter(lunette.panes(), keep), choose.marked()
  if marked and keep(marked) then return marked end
  if #panes == 0 then error("there is no other pane", 0) end
  return (lunette.ui.pick(panes, { title = title, format = choose.describe }))
end

return choose
