-- up, down, save, import and trust.
local cli = require "lunette.cli"
local layout = require "lunette.layout"
local lunette = require "lunette"
local paths = require "lunette.paths"
local source = require "lunette.layout.source"

---@type table<string, lunette.CliCommand>
local commands = {}

---@param caller lunette.Caller
---@param line string shown as plain text, whatever it holds
local function say(caller, line)
  caller:write(lunette.text.new((line:gsub("\t", "  "))):string() .. "\n", true)
end

---On a terminal, shows a project's file that is not yet trusted and asks about it.
---@param caller lunette.Caller
---@param file string
local function offerTrust(caller, file)
  if not caller.context.terminal or not source.needsTrust(file) then return end
  local text = source.read(file)
  local reason = source.distrust(file, text)
  if not reason then return end
  for line in (text:gsub("\r\n?", "\n"):gsub("\n$", "") .. "\n"):gmatch("(.-)\n") do
    say(caller, "  | " .. line)
  end
  say(caller, reason .. ".")
  caller:write("It can run any command. Trust it as shown above? [y/N] ", true)
  local answer = (caller:stdin():read("l") or ""):lower()
  if answer ~= "y" and answer ~= "yes" then caller:fail(1, "nothing was run") end
  source.trust(file, text)
end

commands.up = {
  options = function(parser)
    parser
      :argument("layout", "A name in layouts/, or a file; by default .lunette.lua here or above.")
      :args("?")
    parser:argument("args", "For a layout that is a function."):args("*")
    parser:flag("-d --detached", "Do not attach; show progress and return when all panes are ready.")
    parser:option("-s --name", "The session's name, in place of the layout's.")
    parser:option("-x --cols", "The width of its windows."):convert(cli.integer(1, 2000))
    parser:option("-y --rows", "Their height."):convert(cli.integer(1, 1000))
  end,
  run = function(args, caller)
    local sessions = require "lunette.cli.sessions"
    local file = source.find(args.layout)
    offerTrust(caller, file)
    source.open(file)
    if not args.detached then sessions.needTerminal(caller) end
    caller.context.client = lunette.pane() and lunette.client() -- whose terminal is larger than the pane
    local session, started =
      layout.up(file, { args = args.args, name = args.name, cols = args.cols, rows = args.rows })
    if not args.detached then return sessions.attachTo(caller, session.window) end
    if not started then say(caller, session.name .. " is running already") end
    if session.closed then return end
    local ok, problem, code = layout.wait(session, function(line)
      say(caller, line)
    end)
    if not ok then caller:fail(code == "timeout" and 124 or 1, "%s", problem) end
  end,
}

---@param name? string as `up` takes it
---@return lunette.Session[] sessions that were made from that layout
local function madeFrom(name)
  local found, file = pcall(source.find, name)
  local sessions = {}
  for _, session in ipairs(found and lunette.sessions() or {}) do
    sessions[#sessions + 1] = layout.origin(session) == file and session or nil
  end
  return sessions
end

commands.down = {
  target = true,
  options = function(parser)
    parser:argument("name", "A session, or its layout; by default .lunette.lua here or above."):args("?")
  end,
  run = function(args, caller)
    args.target = args.name or args.target
    local made = args.target and lunette.pane(args.target) and {} or madeFrom(args.target)
    if made[2] then
      caller:fail(
        1,
        "several sessions run that layout, such as '%s' and '%s'; name one",
        made[1].name,
        made[2].name
      )
    end
    if not made[1] and not args.target then caller:fail(2, "name the session to take down") end
    layout.down(made[1] or cli.target(args, caller).session)
  end,
}

---@param caller lunette.Caller
---@param heading string
---@param notes string[]
---@return string[] comments for the head of the layout, which the caller is told too
local function list(caller, heading, notes)
  local lines = { notes[1] and heading }
  for i, note in ipairs(notes) do
    lines[i + 1] = "  " .. note
  end
  for i, line in ipairs(lines) do
    say(caller, i == 1 and "lunette: " .. line:gsub("^.", string.lower) or line)
  end
  return lines
end

commands.save = {
  target = true,
  run = function(args, caller)
    local format = require "lunette.layout.format"
    local spec, lost = layout.describe(cli.target(args, caller).session)
    local small = { base = "/", cwd = "/", cols = 80, rows = 24 }
    if pcall(require "lunette.layout.plan", spec, small) then
      spec.cols, spec.rows = nil, nil
    end
    local function abbreviate(node)
      node.cwd = node.cwd and format.tilde(node.cwd)
      for _, field in ipairs { "windows", "panes", "floats" } do
        for _, child in ipairs(node[field] or {}) do
          abbreviate(child)
        end
      end
    end
    abbreviate(spec)
    caller:write(format.layout(spec, list(caller, "Not saved:", lost)))
  end,
}

commands.import = {
  apart = true,
  options = function(parser)
    parser:argument("file", "A tmuxp file, in YAML or JSON, or a tmuxinator file.")
  end,
  run = function(args, caller)
    local spec, lost, preamble =
      require "lunette.layout.import"(paths.resolve(args.file, caller.context.cwd or "/"))
    caller:write(
      require("lunette.layout.format").layout(spec, list(caller, "Not carried over:", lost), preamble)
    )
  end,
}

commands.trust = {
  apart = true,
  options = function(parser)
    parser:argument("file", "A .lunette.lua or its folder; by default that file here or above."):args("?")
    parser:flag("--revoke", "Take the trust back.")
  end,
  run = function(args, caller)
    local file = source.find(args.file and paths.resolve(args.file, caller.context.cwd or "/"))
    if not source.needsTrust(file) then
      caller:fail(1, "only a %s needs trust, and %s is none", source.PROJECT_FILE, file)
    end
    source.trust(file, not args.revoke and source.read(file) or nil)
    say(caller, (args.revoke and "no longer trusted: " or "trusted: ") .. file)
  end,
}

return commands
