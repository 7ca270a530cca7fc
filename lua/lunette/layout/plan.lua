-- Checks a whole layout and works out what to start, in which order. It changes nothing.
local check = require "lunette.check"
local fields = require "lunette.layout.fields"
local launch = require "lunette.launch"
local object = require "lunette.object"
local pace = require "lunette.layout.pace"
local paths = require "lunette.paths"
local presets = require "lunette.layout.presets"
local tree = require "lunette.tree"
local uv = require "luv"

local PANES_MAX, DEPTH_MAX = 4000, 64

---One pane of a plan: its checked fields, with `cwd` and `env` worked out.
---@class lunette.Step: lunette.LayoutFloat
---@field name? string
---@field place string as in `windows[1].panes[2]`
---@field alias? string what `after` calls it: its name, or that of the window which it is
---@field after string[]
---@field keys? lunette.TypedLine[]
---@field ready? lunette.Ready
---@field restart? lunette.Restart
---@field needs lunette.Step[]
---@field neededBy lunette.Step[]
---@field leaf? lunette.Tree unless it floats
---@field pane lunette.Pane once it is built

---@class lunette.WindowPlan
---@field name? string
---@field tree lunette.Tree
---@field steps lunette.Step[]
---@field focus? lunette.Step
---@field synchronize? boolean

---@class lunette.Plan
---@field name? string
---@field cwd string
---@field env table<string, string|false>?
---@field cols integer
---@field rows integer
---@field onStart? lunette.Hook
---@field onStop? lunette.Hook
---@field windows lunette.WindowPlan[]
---@field focus? lunette.WindowPlan
---@field steps lunette.Step[] in the order of starting
---@field package place string what is being checked
---@field package label? any its name
---@field package places table<lunette.Tree, string>
local Plan = {}
Plan.__index = Plan

---@param outer string
---@param list string
---@param index integer
---@return string
local function placeOf(outer, list, index)
  return ("%s%s%s[%d]"):format(outer, outer == "" and "" or ".", list, index)
end

---What a part of a layout inherits.
---@alias lunette.Surroundings { cwd: string, base: string, env: table?, depth: integer }

---Checks one table of the layout.
---@package
---@param given any
---@param known table<string, lunette.Expected>
---@param place string
---@param outer lunette.Surroundings
---@return table node
---@return lunette.Surroundings inner
function Plan:enter(given, known, place, outer)
  pace()
  self.place, self.label = place, type(given) == "table" and given.name or nil
  if outer.depth > DEPTH_MAX then check.fail("splits are nested more than %d deep", DEPTH_MAX) end
  given = type(given) == "string" and { command = given } or check.value(given, "table", "it")
  for name in pairs(given) do
    if math.type(name) then
      check.fail("it holds a list where fields are expected; is `panes =` or `command =` missing?")
    end
    if
      not known[name]
      and (known.panes and fields.PANE or fields.SPLIT)[name]
      and known ~= fields.SESSION
    then
      check.fail("'%s' has no meaning here, %s `panes`", name, known.panes and "beside" or "without")
    end
  end
  local node = check.fields(given, known)
  local cwd = node.cwd and paths.resolve(launch.checkCommand(node.cwd, "cwd") --[[@as string]], outer.base)
  if cwd then
    cwd = cwd:gsub("(.)/+$", "%1")
    local stat = uv.fs_stat(cwd)
    if not stat then check.fail("the directory %s does not exist", cwd) end
    if stat.type ~= "directory" or not uv.fs_access(cwd, "x") then
      check.fail("%s is not a directory that can be entered", cwd)
    end
  end
  node.name = node.name and object.checkName(node.name, "name")
  if node.size then tree.cells(node.size, 100) end
  local env = node.env and check.merge(outer.env or {}, launch.checkEnv(node.env)) or outer.env
  return node, { cwd = cwd or outer.cwd, base = cwd or outer.base, env = env, depth = outer.depth + 1 }
end

---@package
---@param step table from `enter`
---@param inner lunette.Surroundings
---@param window lunette.WindowPlan
---@return lunette.Step
function Plan:addStep(step, inner, window)
  if #self.steps == PANES_MAX then check.fail("the limit is %d panes", PANES_MAX) end
  step.place, step.alias, step.cwd, step.env = self.place, step.name, inner.cwd, inner.env
  step.command = step.command and fields.command(step.command, "command")
  step.keys = step.keys and fields.keys(step.keys)
  step.after, step.needs, step.neededBy = fields.after(step.after or {}), {}, {}
  step.ready = step.ready and fields.ready(step.ready)
  step.restart = step.restart and fields.restart(step.restart)
  fields.duration(step.graceMs, "graceMs")
  if not step.command and (step.restart or step.ready and step.ready.exit) then
    check.fail(
      "%s needs a command: a shell does not end with what is typed into it",
      step.restart and "restart" or "ready.exit"
    )
  end
  if step.restart and (step.keep or "always") ~= "always" then
    check.fail('a pane with restart must stay open, so keep cannot be "%s"', step.keep)
  end
  if step.focus or step.zoom then
    if window.focus then check.fail("%s has the focus of this window already", window.focus.place) end
    window.focus = step
  end
  self.steps[#self.steps + 1], window.steps[#window.steps + 1] = step, step
  return step
end

---@package
---@param node table from `enter`
---@param inner lunette.Surroundings
---@param window lunette.WindowPlan
---@return lunette.Tree
function Plan:tile(node, inner, window)
  local place, children = self.place, {}
  if not node.panes then
    self:addStep(node, inner, window).leaf = { size = node.size }
    return node.leaf
  end
  if node.split and node.preset then check.fail("it has both split and preset") end
  for index, given in fields.entries(node.panes, "panes") do
    local known = type(given) == "table" and given.panes and fields.SPLIT or fields.PANE
    local child, within = self:enter(given, known, placeOf(place, "panes", index), inner)
    if child.size and node.preset == "tiled" then check.fail("the preset tiled gives every pane its size") end
    children[#children + 1] = self:tile(child, within, window)
  end
  if #children == 0 then check.fail("panes is empty") end
  local split = node.preset and presets.arrange(node.preset, children)
    or { split = node.split, panes = children }
  split.size, self.places[split] = node.size, place
  return split
end

---@package
---@param node lunette.Tree
---@param cols integer
---@param rows integer
function Plan:checkFit(node, cols, rows)
  if not node.panes then return end
  pace()
  self.place, self.label = self.places[node] or self.place, nil
  local down, percent, cells = node.split == "down", 0, 0
  local extent = down and rows or cols
  for _, child in ipairs(node.panes) do
    local size = child.size or 0
    if type(size) == "string" then
      percent = percent + tonumber(size:sub(1, -2))
    else
      cells = cells + size
    end
  end
  if percent > 100.001 then check.fail("the sizes cannot fit: they add up to %g%%", percent) end
  local sizes = cells + extent * (percent - 0.001) / 100 <= extent and tree.share(node, extent)
  if not sizes then
    check.fail(
      "the sizes of its panes cannot fit in %d %s (the window is %dx%d)",
      extent,
      down and "rows" or "columns",
      self.cols,
      self.rows
    )
  end
  for i, size in ipairs(sizes or {}) do
    self:checkFit(node.panes[i], down and cols or size, down and size or rows)
  end
end

---@package
---@param given any
---@param place string
---@param outer lunette.Surroundings
function Plan:addWindow(given, place, outer)
  local known = type(given) == "table" and given.panes and fields.WINDOW or fields.LONE_WINDOW
  local node, inner = self:enter(given, known, place, outer)
  local window = { name = node.name, synchronize = node.synchronize, steps = {} }
  if node.focus and self.focus then check.fail("an earlier window has the focus already") end
  self.windows[#self.windows + 1], self.focus, node.focus = window, node.focus and window or self.focus, nil
  local floats = fields.entries(node.floats or {}, "floats")
  window.tree, node.name = self:tile(node, inner, window), nil
  self:checkFit(window.tree, self.cols, self.rows)
  for index, float in floats do
    local step, within = self:enter(float, fields.FLOAT, placeOf(place, "floats", index), inner)
    for _, extent in ipairs { "cols", "rows" } do
      if step[extent] and tree.cells(step[extent], self[extent], extent) > self[extent] then
        check.fail("%s %s cannot fit (the window is %dx%d)", step[extent], extent, self.cols, self.rows)
      end
    end
    self:addStep(step, within, window)
  end
end

---@package
function Plan:link()
  local named = {}
  for _, step in ipairs(self.steps) do
    if step.alias then
      named[step.alias] = named[step.alias] or {}
      table.insert(named[step.alias], step)
    end
  end
  for _, step in ipairs(self.steps) do
    pace()
    self.place, self.label = step.place, step.alias
    for i, name in ipairs(step.after) do
      local found = named[name]
      if not found then check.fail("after: %s", check.describeUnknown("pane", name, named)) end
      if found[2] then
        check.fail("after: both %s and %s are named '%s'", found[1].place, found[2].place, name)
      end
      step.needs[i] = found[1]
      table.insert(found[1].neededBy, step)
    end
  end
end

---Puts each step behind those that it needs, and otherwise keeps the order of the file.
---@package
function Plan:sort()
  local order, done, trail = {}, {}, {}
  ---@param step lunette.Step
  local function visit(step)
    if done[step] then return end
    trail[#trail + 1] = step.alias or ""
    if trail[step] then
      self.place, self.label = step.place, step.alias
      check.fail("after makes a cycle: %s", table.concat(trail, " -> ", trail[step]))
    end
    trail[step] = #trail
    for _, needed in ipairs(step.needs) do
      visit(needed)
    end
    order[#order + 1], done[step], trail[#trail] = step, true, nil
  end
  for _, step in ipairs(self.steps) do
    visit(step)
  end
  self.steps = order
end

---@param program string
---@param path string
---@param cwd string
---@return boolean
local function canRun(program, path, cwd)
  for folder in (program:find("/") and ".:" or path .. ":"):gmatch("(.-):") do
    local file = program:find("^/") and program or paths.resolve(folder, cwd) .. "/" .. program
    if uv.fs_access(file, "x") and (uv.fs_stat(file) or {}).type == "file" then return true end
  end
  return false
end

---Only of the panes that start at once: a hook or another pane may make the programs of the rest.
---@package
function Plan:checkPrograms()
  local inherited = check.merge(launch.parseEnv(launch.callerEnv()), self.env or {}).PATH
  for _, step in ipairs(self.onStart and {} or self.steps) do
    pace()
    local program, path =
      type(step.command) == "table" and step.command[1], (step.env or {}).PATH or inherited
    if program and path and not (step.hold or step.needs[1] or canRun(program, tostring(path), step.cwd)) then
      self.place, self.label = step.place, step.alias
      check.fail("cannot run %s: there is no such program", program)
    end
  end
end

---@package
---@param layout any
---@param options lunette.PlanOptions
function Plan:read(layout, options)
  local outer = { cwd = options.cwd, base = options.base, depth = 0 }
  local node, inner = self:enter(check.value(layout, "table", "a layout"), fields.SESSION, "", outer)
  local cols, rows = require("lunette.session").defaultSize()
  self.cols = check.range(options.cols or node.cols or cols, 1, 2000, "cols")
  self.rows = check.range(options.rows or node.rows or rows, 1, 1000, "rows")
  self.name, self.cwd, self.env, inner.env = node.name, inner.cwd, inner.env, nil
  for _, hook in ipairs { "onStart", "onStop" } do
    self[hook] = type(node[hook]) == "function" and node[hook]
      or node[hook] and fields.command(node[hook], hook)
  end
  local only = {}
  for name in pairs(fields.ONLY_WINDOW) do
    if node.windows and node[name] ~= nil then check.fail("%s belongs in one of the windows", name) end
    only[name] = node[name]
  end
  if not node.windows and not node.panes then check.fail("a layout needs windows or panes") end
  if node.panes then self:addWindow(only, "", inner) end
  for index, window in fields.entries(node.windows or {}, "windows") do
    self:addWindow(window, placeOf("", "windows", index), inner)
  end
  if #self.windows == 0 then check.fail("windows is empty") end
  self:link()
  self:sort()
  self:checkPrograms()
end

---@class lunette.PlanOptions
---@field file? string for errors
---@field base string where relative paths start
---@field cwd string of a layout that names none
---@field cols? integer
---@field rows? integer

---Raises an error that names the file and the place, or returns the plan.
---@param layout any
---@param options lunette.PlanOptions
---@return lunette.Plan
return function(layout, options)
  local self = setmetatable({ windows = {}, steps = {}, places = {}, place = "" }, Plan)
  local ok, problem = pcall(self.read, self, layout, options)
  if ok then return self end
  local where, place = check.where(), self.place
  problem = tostring(problem)
  if problem:sub(1, #where) == where then problem = problem:sub(#where + 1) end
  if place ~= "" then
    place = place .. (self.label and (" (%.60s): "):format(tostring(self.label):gsub("%c", "?")) or ": ")
  end
  error((options.file and options.file .. ": " or where) .. place .. problem, 0)
end
