-- restore, and the offer of it that lunette with no command makes.
local file = require "lunette.saved.file"
local lunette = require "lunette"
local object = require "lunette.object"
local paths = require "lunette.paths"
local task = require "lunette.task"
local uv = require "luv"

---@type table<string, lunette.CliCommand|function>
local commands = {}

---The tokens of the saves that are being restored, so that two commands at once bring each back once.
---@type table<string, true>
local claimed = {}

---@return lunette.Found[] found the saves of sessions that do not run
local function findSaves()
  local running = {}
  for _, session in ipairs(lunette.sessions()) do
    running[object.read("session", session[1], "token")] = true
  end
  return file.list(running)
end

---Text from a file, made fit for a terminal.
---@param text any
---@return string
local function plain(text)
  return lunette.text.new(tostring(text)):string()
end

---@param save lunette.Save
---@return boolean
local function isUpAgain(save)
  local namesake = lunette.session(save.layout.name)
  return type(save.origin) == "table"
    and namesake ~= nil
    and lunette.layout.origin(namesake) == save.origin.file
end

---@param found lunette.Found
---@param warn fun(text: string)
---@return lunette.Session? session
---@return boolean? failed
local function restore(found, warn)
  local save, path, previous = found.save, file.paths(found.token)
  if found.problem then
    warn(found.problem .. (save and "; it is kept, and the save before it is used" or "; it is kept"))
  end
  if not save then return nil, true end
  local name = save.layout.name
  local function note(text)
    warn(("'%s': %s"):format(name, text))
  end
  if claimed[found.token] or not (uv.fs_stat(path) or uv.fs_stat(previous)) then return nil end
  if isUpAgain(save) then return note("its layout is up already; the save is kept") end
  claimed[found.token] = true
  local _ <close> = task.finally(function()
    claimed[found.token] = nil
  end)
  local ok, session = pcall(require "lunette.saved.revive", save, note)
  if not ok then return note(("cannot restore it: %s; %s is kept"):format(session, path)), true end
  -- The old save goes only once the session has its own.
  if require("lunette.saved").saveNow(session) then
    uv.fs_unlink(previous)
    if not found.problem then file.remove(found.token) end
  end
  return session
end

---@param found lunette.Found
---@return string
local function summary(found)
  local save = found.save
  local count = save and #save.panes
  return plain(
    ("%s  %s"):format(
      os.date("%Y-%m-%d %H:%M", found.time // 1),
      save and ("%s (%d pane%s)"):format(save.layout.name, count, count == 1 and "" or "s") or found.problem
    )
  )
end

---@param names string[] none for all
---@param caller lunette.Caller
---@return lunette.Found[]
local function choose(names, caller)
  local chosen, wanted, seen = {}, {}, {}
  for _, name in ipairs(names) do
    wanted[name] = true
  end
  for _, found in ipairs(findSaves()) do
    local name = found.save and found.save.layout.name or ""
    chosen[#chosen + 1], seen[name] = (not names[1] or wanted[name]) and found or nil, true
  end
  for _, name in ipairs(names) do
    if not seen[name] then
      caller:fail(1, "no saved session is named '%s' (see lunette restore --list)", name)
    end
  end
  return chosen
end

commands.restore = {
  options = function(parser)
    parser:argument("name", "Only the sessions of these names."):args("*")
    parser:mutex(
      parser:flag("--list", "List the saves of sessions that do not run."),
      parser:flag("--forget", "Delete those saves.")
    )
  end,
  run = function(args, caller)
    local chosen, status = choose(args.name, caller), 0
    if not (chosen[1] or args.list or args.forget) then
      caller:fail(1, "there is no saved session to restore")
    end
    for _, found in ipairs(chosen) do
      if args.list then
        print(summary(found))
      elseif args.forget then
        file.remove(found.token)
      else
        local session, failed = restore(found, function(text)
          caller:write("lunette: " .. plain(text) .. "\n", true)
        end)
        if session then print(session.name) end
        status = failed and 1 or status
      end
    end
    os.exit(status)
  end,
}

---@param offered lunette.Found[]
---@return string
local function question(offered)
  local names = {}
  for i = #offered, 1, -1 do
    names[#names + 1] = offered[i].save and #names < 3 and offered[i].save.layout.name or nil
  end
  local more = #offered > #names and (" and %d more"):format(#offered - #names) or ""
  return plain(
    ("Restore the saved session%s %s%s?"):format(#offered == 1 and "" or "s", table.concat(names, ", "), more)
  )
end

---Restores in place of the session that a client was given to look at meanwhile.
---@param offered lunette.Found[]
---@param client lunette.Client
local function accept(offered, client)
  local blank, notes, last = client.session, {}, nil
  local name = blank.name
  blank:rename(require("lunette.session").freeName("restoring"))
  for _, found in ipairs(offered) do
    last = restore(found, function(text)
      notes[#notes + 1] = text
    end) or last
  end
  if last and not (last.closed or client.closed) then client:show(last.window) end
  if not blank.closed then
    if last and #blank:panes() == 1 then
      blank:close()
    elseif not lunette.session(name) then
      blank:rename(name)
    end
  end
  if notes[1] then lunette.notify(table.concat(notes, "\n"), { level = "error", client = client }) end
end

---Asks a client that has just started the first session. Each save is offered until the user has answered once.
---@param client lunette.Client
function commands.offer(client)
  local record, offered, tokens = paths.state() .. "/offered", {}, {}
  local before = paths.read(record) or ""
  for i, found in ipairs(findSaves()) do
    tokens[i] = found.token .. "\n"
    local fresh = not before:find(tokens[i], 1, true)
    offered[#offered + 1] = fresh and found.save and found or nil
    if fresh and not found.save then
      lunette.notify(found.problem .. "; it is kept", { level = "error", client = client })
    end
  end
  lunette.persist(function()
    local yes = offered[1] and lunette.ui.confirm(question(offered), { client = client })
    if client.closed then return end
    if yes then
      accept(offered, client)
    elseif offered[1] then
      lunette.notify("`lunette restore` brings saved sessions back later", { client = client })
    end
    if tokens[1] and table.concat(tokens) ~= before then paths.replace(record, table.concat(tokens)) end
  end)
end

return commands
