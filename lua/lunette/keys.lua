-- The key tables: what is bound, in which mode.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local options = require "lunette.options"
local scope = require "lunette.scope"

---Where a key was pressed or a command was given. From the command line, any of these may be absent.
---@class lunette.Context
---@field client lunette.Client
---@field session lunette.Session
---@field window lunette.Window
---@field pane lunette.Pane
---@field key? string the ID of the last key of the binding
---@field args? string[] the words after a command's name

---@class lunette.BindOptions
---@field desc? string shown in the help and the palette
---@field mode? string `"normal"` by default
---@field when? string|fun(ctx: lunette.Context): any a pattern that the name of the pane's foreground program must match, or a test that does not wait. If it fails, an earlier binding or the pane gets the key
---@field repeats? boolean the last key can be pressed again without those before it
---@field readOnly? boolean a read-only client may use it too

---@class lunette.Binding: lunette.BindOptions
---@field keys string canonical IDs, with `prefix` as it was written
---@field fn? fun(ctx: lunette.Context)
---@field handle lunette.Handle
---@field test? table runs `when`; not for users

---A step in a key sequence.
---@class lunette.KeyNode
---@field next table<string, lunette.KeyNode>
---@field bindings lunette.Binding[] the latest first
---@field keys string

local keys = {}

local NAMES =
  [[escape tab enter space backspace insert delete home end pageUp pageDown up down left right clear
  f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 prefix]]
local FIELDS =
  { desc = "string", mode = "string", when = "string|function", repeats = "boolean", readOnly = "boolean" }

---Bindings in order. One without `fn` hides those before it.
---@type lunette.Binding[]
local registered = {}

---Raises for an unknown key, and names the nearest.
---@param id string
---@return string
function keys.canonical(id)
  local canonical = core.keyId(id)
  if canonical then return canonical end
  -- As tmux and emacs write it.
  local spelled = id:gsub("%f[%w]([CMS])%-", { C = "ctrl+", M = "alt+", S = "shift+" })
    :gsub("^%^(.)", "ctrl+%1")
  spelled = core.keyId(spelled:lower())
  if spelled then check.unknown("key", id, { [spelled] = true }) end
  local known, last = {}, id:match("[^+-]+$") or id
  for modifiers in ("  ctrl+ alt+ shift+ super+ ctrl+alt+ shift+ctrl+ shift+alt+"):gmatch(" (%S*)") do
    for name in (NAMES .. (core.keyId(last) and " " .. last or "")):gmatch("%S+") do
      known[modifiers .. name] = true
    end
  end
  return check.unknown("key", id, known) --[[@as string]]
end

---@param sequence string
---@param binding table
---@return lunette.Handle
local function register(sequence, binding)
  local ids = {}
  for id in check.value(sequence, "string", "keys"):gmatch("[^ \t\n]+") do
    ids[#ids + 1] = id == "prefix" and id or keys.canonical(id)
  end
  if #ids == 0 then check.fail("keys must name at least one key") end
  binding.keys, binding.ids, binding.mode = table.concat(ids, " "), ids, binding.mode or "normal"
  return scope.append(registered, binding)
end

---@param sequence string
---@param fn fun(ctx: lunette.Context)
---@param bindOptions? lunette.BindOptions
---@return lunette.Handle
function keys.bind(sequence, fn, bindOptions)
  local binding = bindOptions == nil and {} or check.fields(bindOptions, FIELDS)
  binding.fn = check.value(fn, "function", "the action")
  if type(binding.when) == "string" then
    local pattern = check.pattern(binding.when --[[@as string]])
    binding.when = function(ctx)
      return pattern:find(ctx.pane.foreground or "")
    end
  end
  return register(sequence, binding)
end

---@param sequence string
---@param unbindOptions? table
---@return lunette.Handle
function keys.unbind(sequence, unbindOptions)
  return register(sequence, check.fields(unbindOptions, { mode = "string" }))
end

---@param mode string
---@param fn function
---@return lunette.Handle
function keys.defer(mode, fn)
  check.value(fn, "function", "the bindings")
  return scope.append(registered, { mode = check.value(mode, "string", "mode"), deferred = fn })
end

---Makes the bindings that were put off, and moves them to where they would have been.
---@param counts fun(entry: table): boolean
---@param mode? string every mode by default
local function bindDeferred(counts, mode)
  for at = #registered, 1, -1 do
    local entry = registered[at] --[[@as table]]
    if entry.deferred and entry.mode == (mode or entry.mode) and counts(entry) then
      entry.handle:cancel()
      local count = #registered
      require("lunette.task").start({ context = { scope = entry.handle.scope } }, entry.deferred)
      for _ = count + 1, #registered do
        table.insert(registered, at, table.remove(registered))
      end
    end
  end
end

---@type table<string, lunette.KeyNode>
local roots = {}
local builtAt

---A binding without `when` replaces whatever was bound to its keys, to their start or to more that follow.
---@param node lunette.KeyNode
---@param binding table
---@param depth integer
local function insert(node, binding, depth)
  local id = binding.ids[depth]
  if id then
    local key = id == "prefix" and options.values.prefix or id
    local child = node.next[key]
      or { next = {}, bindings = {}, keys = table.concat(binding.ids, " ", 1, depth) }
    if binding.fn and not binding.when then node.bindings = {} end
    insert(child, binding, depth + 1)
    node.next[key] = (#child.bindings > 0 or next(child.next)) and child or nil
    return
  end
  if not binding.when then
    node.next, node.bindings = {}, {}
  end
  if binding.fn then table.insert(node.bindings, 1, binding) end
end

---@param counts fun(entry: table): boolean
---@return table<string, lunette.KeyNode> roots by mode
local function build(counts)
  local built = { normal = { next = {}, bindings = {}, keys = "" } }
  for _, binding in ipairs(registered) do
    if counts(binding) then
      built[binding.mode] = built[binding.mode] or { next = {}, bindings = {}, keys = "" }
      if binding.keys then insert(built[binding.mode], binding, 1) end
    end
  end
  return built
end

---@param mode string
---@return lunette.KeyNode?
function keys.root(mode)
  if builtAt ~= scope.version or mode ~= "normal" then bindDeferred(scope.isActive, mode) end
  if builtAt ~= scope.version then
    roots, builtAt = build(scope.isActive), scope.version
  end
  return roots[mode]
end

---Raises unless something is bound in `mode`.
---@param mode string
function keys.checkMode(mode)
  if not keys.root(mode) then check.unknown("mode", mode, roots) end
end

---@return lunette.Binding[]
function keys.list()
  local live, list = {}, {}
  ---@param node lunette.KeyNode
  local function collect(node)
    for _, binding in ipairs(node.bindings) do
      live[binding] = true
    end
    for _, child in pairs(node.next) do
      collect(child)
    end
  end
  -- A config that is loading sees its own bindings in place of those that it will replace.
  local own = scope.current()
  local function counts(entry)
    local owner = entry.handle.scope
    return owner == own or scope.isActive(entry) and (own.active or owner ~= scope.config)
  end
  bindDeferred(counts)
  for _, root in pairs(build(counts)) do
    collect(root)
  end
  for _, binding in ipairs(registered) do
    list[#list + 1] = live[binding] and check.merge(binding) or nil
  end
  return list
end

return keys
