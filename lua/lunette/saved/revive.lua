-- Starts a session from its save. Nothing that was saved runs before the user says so.
local file = require "lunette.saved.file"
local layouts = require "lunette.layout"
local object = require "lunette.object"
local paths = require "lunette.paths"
local sessions = require "lunette.session"
local uv = require "luv"

---Takes the `env` of the session and of each pane from the layout file, as it is now.
---@param save lunette.Save
---@param leaves table[]
---@param note fun(text: string)
local function takeEnv(save, leaves, note)
  local origin, steps = assert(save.origin), {}
  local files, base = require "lunette.layout.source", paths.parent(origin.file)
  local spec = files.evaluate(files.open(origin.file, origin.args, origin.here))
  local plan = require "lunette.layout.plan"(
    spec,
    { file = origin.file, base = base, cwd = origin.here or base, cols = 2000, rows = 1000 }
  )
  for _, step in ipairs(plan.steps) do
    steps[step.place], steps["named " .. (step.alias or "")] = step, step.alias and step
  end
  save.layout.env = plan.env
  for i, leaf in ipairs(leaves) do
    local source = save.panes[i].source
    local step = source and steps[source.place]
    if source and source.alias and not (step and step.alias == source.alias) then
      step = steps["named " .. source.alias]
    end
    leaf.env = step and step.env
    if source and not step then
      note(
        ("%s no longer has the pane '%s', which has only the session's env"):format(
          origin.file,
          source.alias or source.place
        )
      )
    end
  end
end

---@param node table
---@param base string where it starts if its own directory is gone
---@param note fun(text: string)
---@return string cwd
local function findCwd(node, base, note)
  local cwd = node.cwd and paths.resolve(node.cwd, base) or base
  if (uv.fs_stat(cwd) or {}).type == "directory" and uv.fs_access(cwd, "x") then return cwd end
  note(("the directory %s is gone; %s stands in for it"):format(cwd, base))
  return base
end

---@param node table
local function dropSizes(node)
  node.size = nil
  for _, child in ipairs(node.windows or node.panes or {}) do
    dropSizes(child)
  end
end

---@param layout table
---@param count integer of its panes
---@return lunette.Session
local function start(layout, count)
  local ok, result = pcall(layouts.start, layout)
  if ok then return result end
  if not tostring(result):find("cannot fit") then error(result, 0) end
  -- A window can be smaller than its panes need, or than the one whose size was saved.
  dropSizes(layout)
  layout.cols, layout.rows = math.min(layout.cols + 2 * count, 2000), math.min(layout.rows + 2 * count, 1000)
  return layouts.start(layout)
end

---Raises and leaves no session, or returns it.
---@param save lunette.Save
---@param note fun(text: string) gets what could not be as it was
---@return lunette.Session
return function(save, note)
  local layout = save.layout
  local leaves = file.leaves(layout)
  if #leaves ~= #save.panes then error("its panes do not match its layout", 0) end
  if save.origin and not tostring(save.optedIn):find("env") then
    local ok, problem = pcall(takeEnv, save, leaves, note)
    if not ok then note("it has no env, because its layout cannot be used: " .. tostring(problem)) end
  elseif save.lacksEnv then
    note("it has no env, which is saved only with the option saveEnv")
  end
  if layout.onStart then note("its onStart was not run") end
  local sessionCwd = layout.cwd
  layout.cwd = findCwd(layout, paths.home(), note)
  for _, leaf in ipairs(leaves) do
    leaf.cwd = leaf.cwd and paths.resolve(leaf.cwd, sessionCwd)
    leaf.cwd, leaf.hold = findCwd(leaf, layout.cwd, note), (leaf.command or leaf.keys) and true
  end
  local name = layout.name
  layout.name = sessions.freeName(name)
  if layout.name ~= name then
    note(("a session of that name runs, so this one is '%s'"):format(layout.name))
  end

  function layout.onStart(session) -- the panes have their places, and none has begun
    session:set("layoutOrigin", save.origin)
    session:set("layoutHooks", { onStop = layout.onStop })
    for i, pane in ipairs(session:panes()) do
      object.write("pane", pane[1], "source", save.panes[i].source or false)
      pane:feed(save.panes[i].text or "")
      require "lunette.layout.pace"()
    end
  end
  return start(layout, #leaves)
end
