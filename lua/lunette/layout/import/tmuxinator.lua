-- A tmuxinator project as a layout.
local Reader = require "lunette.layout.import.reader"
local tile = require "lunette.layout.import.tiling"

local PROJECT =
  [[name project_name root project_root windows tabs pre_window pre_tab rbenv rvm pre on_project_start
  on_project_first_start on_project_stop startup_window startup_pane]]
local WINDOW = "root layout pre panes synchronize focused_pane"

---@param reader lunette.Reader
---@param given table
---@param separator string
---@param ... string keys of `given`
---@return string?
local function joined(reader, given, separator, ...)
  local parts = {}
  for _, key in ipairs { ... } do
    local texts = reader:texts(given[key], key)
    table.move(texts, 1, #texts, #parts + 1, parts)
  end
  return parts[1] and table.concat(parts, separator)
end

---A window or a pane is a map of one key, its name. Keys that were meant to go below it often stand beside it.
---@param reader lunette.Reader
---@param item table
---@param place string
---@return string? name
---@return any value
local function named(reader, item, place)
  local names = {}
  for name in pairs(item) do
    names[#names + 1] = name
  end
  local function rank(name)
    return ((" " .. WINDOW .. " "):find(" " .. tostring(name) .. " ", 1, true) and "2" or "1")
      .. tostring(name)
  end
  table.sort(names, function(a, b)
    return rank(a) < rank(b)
  end)
  for i = 2, #names do
    reader:lose(("%s.%s"):format(place, names[i]), ("it is not indented below '%s'"):format(names[1]))
  end
  return reader:name(names[1], place), item[names[1]]
end

---@param reader lunette.Reader
---@param nodes table[]
---@param wanted any a name, or an index from 0
---@param place string
---@return table?
local function choose(reader, nodes, wanted, place)
  wanted = reader:text(wanted, place)
  if not wanted then return nil end
  local chosen = wanted:find("^%d+$") and nodes[tonumber(wanted) + 1] or nil
  for _, node in ipairs(nodes) do
    chosen = chosen or node.name == wanted and node or nil
  end
  if not chosen then reader:lose(place, ("there is no '%s'"):format(wanted)) end
  return chosen
end

---@param reader lunette.Reader
---@param before string[]
---@param given any
---@param place string
---@return any keys
local function keys(reader, before, given, place)
  local lines = table.move(before, 1, #before, 1, {})
  for _, command in ipairs(reader:texts(given, place)) do
    lines[#lines + 1] = Reader.typed(command)
  end
  return Reader.keys(lines)
end

---@param reader lunette.Reader
---@param item any
---@param place string
---@param project { cwd?: string, pre?: string }
---@return table window
---@return table[] panes
local function readWindow(reader, item, place, project)
  if not Reader.isMap(item) then error(place .. " must be a name, a colon and what runs there", 0) end
  local name, value = named(reader, item, place)
  local given = Reader.isMap(value) and reader:map(value, place, WINDOW) or {}
  local window, panes, before = { name = name }, {}, { project.pre }
  local root = reader:text(given.root, place .. ".root")
  window.cwd = root and not project.cwd and reader:anchor(root) or root
  before[#before + 1] = joined(reader, given, " && ", "pre")
  for i, pane in ipairs(reader:list(given.panes)) do
    local at, title = ("%s.panes[%d]"):format(place, i), nil
    if Reader.isMap(pane) then
      title, pane = named(reader, pane, at)
    end
    panes[i] = { name = title, keys = keys(reader, before, pane, at) }
  end
  if not panes[1] then
    if given.pre then reader:lose(place .. ".pre", "tmuxinator runs it only in a window with panes") end
    panes[1] = { keys = keys(reader, { project.pre }, not Reader.isMap(value) and value, place) }
  end
  local early = given.synchronize == "before" or Reader.isOn(given.synchronize)
  if early then reader:lose(place .. ".synchronize", "it begins after the commands") end
  window.synchronize = early or given.synchronize == "after" or nil
  local focused = choose(reader, panes, given.focused_pane, place .. ".focused_pane")
  if focused then focused.focus = true end
  tile(reader, window, panes, reader:text(given.layout, place .. ".layout") or "tiled", place)
  return window, panes
end

---@param script? string
---@return string? script that succeeds, since tmuxinator goes on whatever becomes of a hook
local function lenient(script)
  return script and script .. "\ntrue"
end

---@param reader lunette.Reader
---@param document table
---@return table layout
---@return table? focus the window that is shown first
return function(reader, document)
  reader:map(document, "", PROJECT)
  local root = reader:text(document.project_root or document.root, "root")
  local layout = {
    name = reader:name(document.project_name or document.name, "name", true),
    cwd = root and root ~= "" and reader:anchor(root) or nil,
    onStart = lenient(joined(reader, document, "\n", "on_project_start", "pre", "on_project_first_start")),
    onStop = lenient(joined(reader, document, "\n", "on_project_stop")),
    windows = {},
  }
  local rbenv, rvm = reader:text(document.rbenv, "rbenv"), reader:text(document.rvm, "rvm")
  local pre = rbenv and "rbenv shell " .. rbenv
    or rvm and "rvm use " .. rvm
    or joined(reader, document, "; ", document.pre_tab and "pre_tab" or "pre_window")
  if document.tabs and document.windows then reader:lose("windows", "tabs takes its place") end
  local panesOf = {}
  for i, item in ipairs(reader:list(document.tabs or document.windows)) do
    local window, panes = readWindow(reader, item, ("windows[%d]"):format(i), { cwd = layout.cwd, pre = pre })
    layout.windows[i], panesOf[window] = window, panes
  end
  local focus = choose(reader, layout.windows, document.startup_window, "startup_window")
  local panes = panesOf[focus or layout.windows[1]] or {}
  local chosen = choose(reader, panes, document.startup_pane, "startup_pane")
  for _, pane in ipairs(chosen and panes[2] and panes or {}) do
    pane.focus = pane == chosen or nil
  end
  return layout, focus
end
