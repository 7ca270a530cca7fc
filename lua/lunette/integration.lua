-- Starts bash, zsh and fish so that they load the scripts of share/shell, with no edit to the user's files.
local paths = require "lunette.paths"
local uv = require "luv"

local integration = {}

local PRIVATE = tonumber("700", 8)

---The options that leave a shell interactive and reading its start-up files, and whether each means login.
local LOGIN = { ["-i"] = false, ["-l"] = true, ["-il"] = true, ["-li"] = true, ["--login"] = true }

---Makes sure that `folder` holds the current script. A shell that is just starting never sees half of one.
---@param shell string
---@param folder string
---@return string? path nil if it cannot be written
local function install(shell, folder)
  local text = require("lunette.files")["share/shell/lunette." .. shell]
  local path = folder .. (shell == "zsh" and "/.zshenv" or "/lunette." .. shell)
  if paths.read(path) == text then return path end

  uv.fs_mkdir(folder, PRIVATE)
  local draft = ("%s.%d"):format(path, uv.os_getpid())
  local file = io.open(draft, "wb")
  if not file then return nil end
  local written = file:write(text)
  if file:close() and written and os.rename(draft, path) then return path end
  os.remove(draft)
  return nil
end

---Each changes the environment and returns the options to put first.
---@type table<string, fun(script: string, env: table<string, string>, login: boolean): string[]>
local loaders = {}

function loaders.bash(script, env, login)
  if not login then return { "--rcfile", script } end
  -- bash expands $ENV, so the path itself goes in another variable.
  env.LUNETTE_LOGIN_SCRIPT, env.LUNETTE_ENV, env.ENV = script, env.ENV, "$LUNETTE_LOGIN_SCRIPT"
  return { "--posix" }
end

function loaders.zsh(script, env)
  env.LUNETTE_ZDOTDIR, env.ZDOTDIR = env.ZDOTDIR, script:match("^(.*)/")
  return {}
end

function loaders.fish(script)
  return { "--init-command", ("source '%s'"):format(script:gsub("[\\']", "\\%0")) }
end

---For an interactive bash, zsh or fish, changes `env` and returns a new argv that loads the integration.
---Any other argv is returned as it is, and so is this one if the script cannot be written.
---@param argv string[]
---@param env table<string, string> the program's whole environment
---@param folder string a private folder for the scripts, as an absolute path; made if it is missing
---@return string[] argv
function integration.wrap(argv, env, folder)
  local shell, login = argv[1]:match("[^/]*$"), false
  if not loaders[shell] then return argv end
  for i = 2, #argv do
    if LOGIN[argv[i]] == nil then return argv end
    login = login or LOGIN[argv[i]]
  end
  -- Apple's bash ignores $ENV, and is too old for the script anyway.
  if argv[1] == "/bin/bash" and uv.os_uname().sysname == "Darwin" then return argv end

  local script = install(shell, folder)
  if not script then return argv end
  local wrapped = { argv[1], table.unpack(loaders[shell](script, env, login)) }
  return table.move(argv, 2, #argv, #wrapped + 1, wrapped)
end

return integration
