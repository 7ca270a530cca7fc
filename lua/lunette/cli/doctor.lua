-- doctor: checks the terminal and the set-up, and says how to mend each fault. It runs in a server apart, after
-- the client has questioned the terminal (src/client/survey.h).
local launch = require "lunette.launch"
local lunette = require "lunette"
local paths = require "lunette.paths"
local uv = require "luv"

local PATIENCE_MS = 5000
local TRUE_COLOR = 1 << 24

---@class lunette.Survey
---@field env table<string, string>
---@field colors? integer absent if the terminal could not be questioned
---@field answers string what the terminal sent back

---Returns "ok", "note" for what works but could be better, or "fault"; then the finding and its remedy.
---@alias lunette.Checkup fun(survey: lunette.Survey): string?, string?, string?

---@type table<string, lunette.Checkup>
local checks = {}

function checks.terminal(survey)
  local env = survey.env
  if not env.LUNETTE_SURVEY then
    return "note", "standard input is not a terminal", "run this in the terminal that you attach from"
  elseif not survey.colors then
    return "fault", env.LUNETTE_SURVEY:sub(3), "export TERM=xterm-256color, or your terminal's own name"
  end
  local name = survey.answers:match("\27P>|([^\27]+)")
  local found = ("%sTERM=%s"):format(name and name .. ", " or "", env.TERM or "")
  if env.LUNETTE_PANE or env.TMUX or env.STY or env.ZELLIJ then
    return "note", found .. ", inside a multiplexer", "run this outside it to check your own terminal"
  end
  return "ok", found
end

function checks.colour(survey)
  if not survey.colors then return end
  if survey.colors == TRUE_COLOR then return "ok", "true colour" end
  local found = survey.colors == 0 and "no colours" or survey.colors .. " colours"
  if survey.answers:find("\27P1%$r[%d;:]*48[;:]2[%d;:]*[;:]1[;:]2[;:]3m") then
    return "fault", found .. ", though the terminal has true colour", "export COLORTERM=truecolor"
  end
  return "note", found, "if your terminal has true colour, export COLORTERM=truecolor"
end

function checks.keys(survey)
  if not survey.colors then return end
  if survey.answers:find("\27%[%?%d+u") then return "ok", "the kitty keyboard protocol" end
  if survey.answers:find("\27%[>4;?%d*m") then return "ok", "modifyOtherKeys" end
  return "note",
    "keys such as shift+enter and ctrl+i may not be told from others",
    "try them in `lunette keys`; turn on your terminal's kitty keyboard protocol if it has one"
end

---@param program string
---@param env table<string, string>
---@return boolean
local function installed(program, env)
  for folder in (program:find("/") and "/" or env.PATH or ""):gmatch("[^:]+") do
    if uv.fs_access(paths.resolve(program, folder), "x") then return true end
  end
  return false
end

function checks.clipboard(survey)
  local env, chosen = survey.env, lunette.opt.clipboardCommand
  if type(chosen) == "table" and not installed(chosen[1], env) then
    return "fault",
      ("clipboardCommand: %s is not found"):format(chosen[1]),
      "install it, or change that option"
  elseif chosen then
    return "ok", "clipboardCommand"
  end
  for _, program in ipairs(lunette.clipboard.PROGRAMS) do
    if (env[program[1]] or "") ~= "" and installed(program[2][1], env) then return "ok", program[2][1] end
  end
  if not survey.colors then return end
  local attributes = survey.answers:match("\27%[%?([%d;]+)c") or ""
  if (attributes .. ";"):find(";52;") or survey.answers:lower():find("\27p1%+r4d73=") then
    return "ok", "the terminal's own, by OSC 52"
  end
  return "note",
    "copies go to the terminal by OSC 52, and it does not say that it takes them",
    "allow that in its settings, or install wl-clipboard or xclip"
end

function checks.locale(survey)
  local variable = "LANG"
  for _, name in ipairs { "LC_CTYPE", "LC_ALL" } do
    variable = (survey.env[name] or "") ~= "" and name or variable
  end
  local found = ("%s=%s"):format(variable, survey.env[variable] or "")
  local locale = os.setlocale("", "ctype")
  os.setlocale("C", "ctype")
  local remedy = ("export %s=C.UTF-8, or another UTF-8 locale that `locale -a` lists"):format(variable)
  if not locale then return "fault", found .. " is not installed", remedy end
  if locale:lower():find("utf%-?8") then return "ok", found end
  return "fault", found .. " is not UTF-8, so programs in panes garble other scripts", remedy
end

function checks.config()
  local file = paths.configFile()
  local ok, problem = require("lunette.config").load(file, paths.setup.config ~= nil)
  if not ok then return "fault", problem, "mend that; `lunette check` tries the config again" end
  return "ok", file .. (uv.fs_stat(file) and "" or " does not exist; the defaults apply")
end

---Runs a program in a pane until `done` or the program's end. The config's own panes stay without one.
---@param spec lunette.Launch
---@param done fun(pane: lunette.Pane): boolean
---@return lunette.Pane? pane
---@return string? problem why it did not start
local function try(spec, done)
  spec.keep, launch.dry = "always", false
  local ok, session = pcall(lunette.newSession, spec)
  launch.dry = true
  if not ok then return nil, tostring(session) end
  local pane, deadline = session.pane, uv.now() + PATIENCE_MS
  while not (pane.exited or done(pane) or uv.now() > deadline) do
    lunette.sleep(10)
  end
  return pane
end

function checks.socket(survey)
  local socket = survey.env.LUNETTE_SOCKET
  local pane = assert(try({ command = { paths.setup.binary, "-S", socket, "info", "--json" } }, function()
    return false
  end))
  local said = pane:capture({ join = true }):match("^%s*(.-)%s*$")
  if not pane.exited then
    pane:killTree()
    return "fault", "the server on " .. socket .. " does not answer", "`lunette restart --force` replaces it"
  elseif said:find("no server is running") then
    return "ok", socket .. "; no server is running"
  elseif pane.exitCode ~= 0 then
    return "fault", (said:gsub("^lunette: ", "")), "mend that, or name another socket in LUNETTE_SOCKET"
  end
  return "ok", ("%s; the server is process %d"):format(socket, lunette.json.decode(said).serverPid)
end

function checks.shell()
  if not lunette.opt.shellIntegration then
    return "note",
      "shell integration is off",
      "set lunette.opt.shellIntegration = true to have commands marked"
  end
  local folder = assert(uv.fs_mkdtemp(uv.os_tmpdir() .. "/lunette-doctor-XXXXXX"))
  paths.setup.folder = folder
  local pane, problem = try({}, function(pane)
    return pane.atPrompt
  end)
  paths.setup.folder = nil
  local marked, exited, shell = pane and pane.atPrompt, pane and pane.exited, pane and pane.foreground
  if pane then pane:close() end
  local wrapped = false
  for _, name in ipairs(paths.list(folder)) do
    wrapped = wrapped or not name:find("^agent%-")
    uv.fs_unlink(folder .. "/" .. name)
  end
  uv.fs_rmdir(folder)

  if marked then return "ok", (shell or "it") .. " marks its prompts and commands" end
  if not pane then return "fault", problem, "set SHELL, or lunette.opt.shell, to an installed shell" end
  if exited then return "fault", "it ends as soon as it starts", "look for an exit in its start-up files" end
  if not wrapped then
    return "note", "there is no integration for this shell", "use bash, zsh or fish to have commands marked"
  end
  return "fault",
    ("no marked prompt within %d s"):format(PATIENCE_MS // 1000),
    "see that its start-up files neither wait nor exec another shell; name that one in lunette.opt.shell"
end

---The config comes before the checks that read its options.
local ORDER = { "terminal", "colour", "keys", "locale", "config", "clipboard", "socket", "shell" }

---@type table<string, lunette.CliCommand>
return {
  doctor = {
    apart = true,
    run = function(_, caller)
      local env, faults = caller.context.env, 0
      local colors, answers = (env.LUNETTE_SURVEY or ""):match("^(%d+) (.*)")
      local survey = { env = env, colors = tonumber(colors), answers = answers or "" }
      launch.dry, require("lunette.events").silent = true, true
      for _, name in ipairs(ORDER) do
        local level, finding, remedy = checks[name](survey)
        if finding then print(("%-6s%-11s%s"):format(level, name, lunette.text.new(finding):string())) end
        if remedy then print(("%17s%s"):format("", remedy)) end
        faults = faults + (level == "fault" and 1 or 0)
      end
      if faults > 0 then caller:finish(1) end
    end,
  },
}
