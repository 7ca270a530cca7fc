-- The command line: finds the command, parses its words and runs it.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local lunette = require "lunette"
local object = require "lunette.object"
local paths = require "lunette.paths"
local target = require "lunette.target"

---One command. Its module in this folder returns a table of them by name.
---@class lunette.CliCommand
---@field options? fun(parser: any) adds its options and arguments to an argparse parser
---@field target? boolean takes `-t`
---@field argv? boolean words after `--` are a program to run, in `args.argv`
---@field raw? string its usage; its words are not parsed, and `args` is their list
---@field apart? boolean it needs no running server
---@field run fun(args: table, caller: lunette.Caller)

local cli = {}

---Name, module and summary, in the order of the help.
cli.COMMANDS = {
  { "new", "sessions", "Start a session" },
  { "attach", "sessions", "Attach to a session; inside a pane, switch this client" },
  { "detach", "sessions", "Detach a client" },
  { "ls", "list", "List sessions, windows and panes" },
  { "window", "panes", "Open a window and print its pane's id" },
  { "split", "panes", "Split a pane and print the new one's id" },
  { "float", "panes", "Open a floating pane and print its id" },
  { "send", "panes", "Type literal text into a pane" },
  { "send-keys", "panes", "Press keys in a pane" },
  { "capture", "panes", "Print a pane's screen" },
  { "wait", "panes", "Wait for text in a pane, or for its program to end" },
  { "resize", "panes", "Resize a pane, or a window that no client shows" },
  { "kill", "panes", "Hang up on a pane, a window or a session" },
  { "pipe", "streams", "Copy a pane's output to standard output, a file or a command" },
  { "events", "streams", "Stream events as JSON lines" },
  { "up", "layouts", "Bring a layout up" },
  { "down", "layouts", "Stop a session and all its processes" },
  { "save", "layouts", "Print a running session as a layout" },
  { "import", "layouts", "Print a tmuxp or tmuxinator file as a layout" },
  { "trust", "layouts", "Allow a folder's .lunette.lua to run" },
  { "restore", "restore", "Bring back the sessions saved before a reboot" },
  { "eval", "scripts", "Run Lua in the server" },
  { "run", "scripts", "Run a Lua file in the server" },
  { "reload", "server", "Run the config again" },
  { "check", "server", "Try a config, apart from any server" },
  { "info", "server", "Print the server's version, processes and paths" },
  { "restart", "server", "Move to the installed binary, keeping every program" },
  { "kill-server", "server", "End the server and hang up on every pane" },
  { "doctor", "doctor", "Check the terminal and the set-up" },
  { "keys", "keys", "Show how each key pressed is decoded" },
  { "complete", "help", "List commands, sessions, targets or layouts, for a shell's completion" },
  { "help", "help", "Show this, or the usage of a command" },
}

local ALIASES = { ["--help"] = "help", ["-h"] = "help", ["-V"] = "--version", a = "attach" }

---What does the job of a tmux command. The nearest name would be a wrong guess for these.
local FOR_TMUX = {
  ["attach-session"] = "attach",
  ["capture-pane"] = "capture",
  ["detach-client"] = "detach",
  ["display-popup"] = "float",
  ["has-session"] = "ls",
  ["kill-pane"] = "kill",
  ["kill-session"] = "kill",
  ["kill-window"] = "kill",
  ["list-panes"] = "ls",
  ["list-sessions"] = "ls",
  ["list-windows"] = "ls",
  ["new-window"] = "window",
  ["pipe-pane"] = "pipe",
  ["resize-pane"] = "resize",
  ["select-layout"] = "arrange",
  ["source-file"] = "reload",
  ["split-window"] = "split",
  ["switch-client"] = "attach",
}

local byName = { ["--version"] = { "--version", "help" }, [""] = { "", "sessions" } }
for _, entry in ipairs(cli.COMMANDS) do
  byName[entry[1]] = entry
end

local parsers = {}

---@param name string
---@return lunette.CliCommand?
function cli.find(name)
  return byName[name] and require("lunette.cli." .. byName[name][2])[name]
end

---@param name string
---@return any parser
local function parserOf(name)
  if parsers[name] then return parsers[name] end
  local command = assert(cli.find(name))
  local parser = require("argparse")("lunette " .. name, byName[name][3] .. ".")
  if command.target then
    parser:option("-t --target", "SESSION, SESSION:WINDOW or %PANE; by default the caller's own pane.")
  end
  if command.options then command.options(parser) end
  if command.argv then parser:epilog("Words after -- are a program and its arguments, run with no shell.") end
  parsers[name] = parser
  return parser
end

---@param name string
---@return string
function cli.usage(name)
  local raw = assert(cli.find(name)).raw
  return raw and ("Usage: lunette %s %s\n\n%s."):format(name, raw, byName[name][3])
    or parserOf(name):get_help()
end

---An argparse converter for a whole number.
---@param low integer
---@param high integer
---@return fun(word: string): integer?, string?
function cli.integer(low, high)
  return function(word)
    local number = word:find("^%d+$") and math.tointeger(tonumber(word))
    if number and number >= low and number <= high then return number end
    return nil, ("'%s' is not a number from %d to %d"):format(word, low, high)
  end
end

---The pane that a command's `-t` names, or else the caller's own.
---@param args { target?: string }
---@param caller lunette.Caller
---@param readable? boolean a pane that closed within the last minute will do
---@return lunette.Pane
---@return string kind "pane", "window" or "session": what was named
function cli.target(args, caller, readable)
  local env = caller.context.env
  local name = args.target or env.LUNETTE_SOCKET == paths.setup.socket and env.LUNETTE_PANE
  if not name then caller:fail(2, "outside a pane, a target must be given with -t") end
  ---@cast name string
  local pane, kind = target.find(name, readable)
  if not pane then caller:fail(name == "" and 2 or 1, "%s", kind) end
  ---@cast pane lunette.Pane
  return pane, kind
end

---Prints what a script returned: strings as they are, tables as JSON, and nothing for the handle of a registration.
local function printValues(...)
  local values = table.pack(...)
  for i = 1, values.n do
    local value = object.target(values[i]) or values[i]
    local class = type(value) == "table" and debug.getmetatable(value) or {}
    local plain = type(value) == "table" and not (class.__name or class.__tostring)
    local text = (plain or value == core.NULL) and lunette.json.encode(value) or tostring(value)
    if class.__name ~= "Handle" then io.stdout:write(text, text:sub(-1) == "\n" and "" or "\n") end
  end
end

---Runs a user's function where relative paths are the caller's, and prints what it returns.
---@param caller lunette.Caller
---@param fn function
function cli.runInCallersFolder(caller, fn, ...)
  caller.context.enter = caller.context.cwd or "/"
  lunette.sleep(0) -- a task enters its folder when it resumes
  printValues(fn(...))
end

---@param caller lunette.Caller
---@param name string
---@param words string[]
local function runUsersCommand(caller, name, words)
  local known = select(2, require("lunette.commands").list())
  if not known[name] then
    if FOR_TMUX[name] then caller:fail(2, "tmux's '%s' is `lunette %s` here", name, FOR_TMUX[name]) end
    local names = check.merge(byName, known)
    names[""] = nil
    local hint = paths.setup.socket and "" or "; the commands of your config need a running server"
    local problem = check.describeUnknown(name:find("^%-") and "option" or "command", name, names)
    caller:fail(2, "%s (see lunette --help%s)", problem, hint)
  end
  if words[1] == "--help" and not words[2] then
    return print(("Usage: lunette %s [-t TARGET] [ARG...]\n\n%s"):format(name, known[name].desc or ""))
  end
  if not paths.setup.socket then caller:fail(1, "no server is running") end
  local client = lunette.client()
  local pane = lunette.pane() or client and client.pane
  if words[1] == "-t" then
    pane, words = cli.target({ target = words[2] or "" }, caller), table.move(words, 3, #words, 1, {})
  end
  local ctx = {
    client = client,
    pane = pane,
    window = pane and pane.window,
    session = pane and pane.session,
    args = words,
  }
  cli.runInCallersFolder(caller, function()
    local results = table.pack(known[name].fn(ctx, table.unpack(words)))
    if results[1] ~= nil or results.n > 1 then return table.unpack(results, 1, results.n) end
  end)
end

---@param caller lunette.Caller
---@param name string
---@param command lunette.CliCommand
---@param words string[]
---@return table args
local function parse(caller, name, command, words)
  local argv
  for i, word in ipairs(command.argv and words or {}) do
    if word == "--" then
      argv, words = table.move(words, i + 1, #words, 1, {}), table.move(words, 1, i - 1, 1, {})
      break
    end
  end
  local ok, args = true, {}
  if name ~= "" then
    ok, args = parserOf(name):pparse(words)
  end
  local advice = args == "too many arguments" and command.argv and "; put -- before a program to run" or ""
  if not ok then caller:fail(2, "%s%s\n%s", args, advice, parserOf(name):get_usage()) end
  args.argv = argv and argv[1] and argv
  return args
end

---@param caller lunette.Caller
function cli.main(caller)
  local name, words = caller.args[1] or "", table.move(caller.args, 2, #caller.args, 1, {})
  if caller.args[1] == "" then caller:fail(2, "the command is empty (see lunette --help)") end
  name = ALIASES[name] or name
  local command = cli.find(name)
  if not command then return runUsersCommand(caller, name, words) end
  -- With tmux's -h, a script would get the help and status 0.
  for _, word in ipairs(name == "split" and words or {}) do
    if word == "--" then break end
    if word == "-v" or word == "-h" and #words > 1 then
      caller:fail(2, "tmux's %s is %s here", word, word == "-h" and "--right" or "--down")
    end
  end
  if byName[name][3] and (words[1] == "--help" or words[1] == "-h") then return print(cli.usage(name)) end
  local args = command.raw and words or parse(caller, name, command, words)
  if not (paths.setup.socket or command.apart) then caller:fail(1, "no server is running") end
  command.run(args, caller)
end

return cli
