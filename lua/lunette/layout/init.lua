-- Layouts: sessions that are described by a table.
local check = require "lunette.check"
local events = require "lunette.events"
local launch = require "lunette.launch"
local object = require "lunette.object"
local paths = require "lunette.paths"
local presets = require "lunette.layout.presets"
local sessions = require "lunette.session"
local uv = require "luv"

---@class lunette.layout
---@field PRESETS lunette.Preset[] The names that `preset` takes
local layout = { PRESETS = presets.NAMES }

---A tree for `Window:setLayout`.
---@param name lunette.Preset
---@param panes lunette.Pane[] the first is the main one
---@return lunette.Tree
function layout.preset(name, panes)
  local nodes = {}
  for i, pane in ipairs(check.value(panes, "table", "panes")) do
    nodes[i] = { pane = pane }
  end
  if not nodes[1] then check.fail("panes is empty") end
  return presets.arrange(name, nodes)
end

---Checks a whole layout and then makes its session, or raises and leaves none. It returns once the panes that wait for
---nothing have been started. Relative paths start at the caller's directory.
---@param spec lunette.Layout
---@return lunette.Session
function layout.start(spec)
  local cwd = launch.callerCwd()
  return require "lunette.layout.build"(require "lunette.layout.plan"(spec, { base = cwd, cwd = cwd }), spec)
end

---The names of the files in `layouts/`, beside the config.
---@return string[]
function layout.list()
  return require("lunette.layout.source").list()
end

---Runs a layout file and returns its table, with `cwd` made absolute. A `.lunette.lua` must have been trusted.
---@param file string
---@param args? string[]
---@return lunette.Layout
function layout.load(file, args)
  local source = require "lunette.layout.source"
  file = paths.resolve(check.value(file, "string", "the file"), launch.callerCwd())
  local spec = check.merge(source.evaluate(source.open(file, check.value(args, "table?", "args"))))
  spec.cwd = type(spec.cwd) == "string" and paths.resolve(spec.cwd, paths.parent(file))
    or spec.cwd
    or paths.parent(file)
  return spec
end

---The file and the arguments that `up` made a session from.
---@param session lunette.Session
---@return string? file
---@return string[]? args
function layout.origin(session)
  object.id(session, "session")
  local origin = session:get("layoutOrigin")
  if origin then return origin.file, origin.args end
end

---The session that runs a layout: the one of its name; or, as it may have none or have been renamed, one made from it.
---@param name? string
---@param identity string
---@return lunette.Session?
local function findRunning(name, identity)
  local named = name and sessions.find(name)
  if named then return named end
  for _, session in ipairs(object.wrapAll("session")) do
    if (session:get("layoutOrigin") or {}).identity == identity then return session end
  end
end

---@class lunette.UpOptions
---@field args? string[] for a layout that is a function
---@field cwd? string where it is asked for; by default the caller's directory
---@field name? string the session's, in place of the layout's own
---@field cols? integer the size of its windows until a client shows them
---@field rows? integer

---Starts the session of a layout file as `start` does, or finds it running and starts nothing.
---@param name? string a name from `list`, a file, or a folder that has a `.lunette.lua`; by default that file here or above
---@param options? lunette.UpOptions
---@return lunette.Session session
---@return boolean started
function layout.up(name, options)
  local source = require "lunette.layout.source"
  options = check.fields(
    options,
    { args = "table", cwd = "string", name = "string", cols = "integer", rows = "integer" }
  )
  local here = paths.resolve(options.cwd or ".", launch.callerCwd())
  local file = source.find(check.value(name, "string|integer?", "the layout") and tostring(name), here)
  local origin, folder = source.open(file, options.args, here), paths.parent(file)
  local spec, cwd = source.evaluate(origin), folder == source.folder() and here or folder
  local wanted = options.name or spec.name and tostring(spec.name)
  origin.identity = table.concat(
    { uv.fs_realpath(file), wanted or tostring(spec.cwd or uv.fs_realpath(cwd)), table.unpack(origin.args) },
    "\n"
  )
  local plan
  while true do
    local running = findRunning(wanted, origin.identity)
    local phase = running and running:get("layoutPhase")
    if phase == "building" or phase == "stopping" then
      events.await(phase == "building" and "layout built" or "down " .. assert(running)[1])
    elseif running then
      return running, false
    elseif plan then -- checking may have waited, so only now is it certain that no other `up` came first
      break
    else
      plan = require "lunette.layout.plan"(spec, {
        file = file,
        base = folder,
        cwd = cwd,
        cols = options.cols,
        rows = options.rows,
      })
    end
  end
  local stem = source.needsTrust(file) and folder:match("[^/]+$") or file:match("([^/]*)$"):gsub("%.lua$", "")
  stem = require("lunette.text").new((stem:gsub("[:%%]", "-"))):string()
  plan.name = options.name or plan.name or sessions.freeName(stem ~= "" and stem or nil)
  local ok, session = pcall(require "lunette.layout.build", plan, spec, origin)
  if not ok then error(("%s: %s"):format(file, session), 0) end
  return session, true
end

---Waits until each pane of a session's layout is ready, is held, or has failed or waits behind one of those.
---@param session lunette.Session
---@param onProgress? fun(line: string)
---@return boolean? ok
---@return string? problem names the panes that failed, with their last lines
---@return "timeout"|"failed"|nil code
function layout.wait(session, onProgress)
  object.id(session, "session")
  if launch.dry then return true end
  return require "lunette.layout.progress"(session, check.value(onProgress, "function?", "onProgress"))
end

---Stops the panes of any session in the reverse of their order of starting, with TERM and then KILL, runs `onStop`, and
---ends all else that was started there. If the hook fails it raises, once the session has gone all the same.
---@param session lunette.Session
function layout.down(session)
  object.id(session, "session")
  local problem = require("lunette.layout.stop").session(session)
  if problem then check.fail("%s", problem) end
end

---A layout of plain data that brings a session back as it is now. What runs in a shell becomes `keys`.
---@param session lunette.Session
---@return lunette.Layout
---@return string[] lost the functions of its layout, which are left out
function layout.describe(session)
  object.id(session, "session")
  return require("lunette.layout.describe").session(session)
end

---Carries on with the layouts that the server before was running. The defaults call it on `serverRestored`.
function layout.resume()
  local panes = {}
  for _, session in ipairs(object.wrapAll("session")) do
    local phase = session:get("layoutPhase")
    if phase == "building" then
      require("lunette.layout.stop").discard(session)
    elseif phase == "stopping" then
      require("lunette").spawn(layout.down, session)
    else
      table.move(session:panes(), 1, #session:panes(), #panes + 1, panes)
    end
  end
  require("lunette.layout.supervisor").adopt(panes)
end

return layout
