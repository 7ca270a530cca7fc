-- The commands that Lua has in flight. Each carries a token as `LUNETTE_JOB`, and the checkpoint lists those tokens, so
-- that this server or the next can end them and spare what finished commands have left running.
local core = require "lunette.core.mux"
local launch = require "lunette.launch"
local object = require "lunette.object"
local uv = require "luv"

local jobs = {}

---@type table<string, string>
local flying = {}

local function record()
  local tokens = {}
  for _, token in pairs(flying) do
    tokens[#tokens + 1] = token
  end
  object.write("server", 0, "jobs", tokens[1] and table.concat(tokens, " "))
end

---Call before a command starts.
---@param env? table<string, string> what its first process would get; by default the server's own
---@param shell? table the lasting shell that runs it, which is in flight for as long as the command is
---@return string token for `finish`
---@return table<string, string> env
function jobs.begin(env, shell)
  local token = launch.newToken()
  if shell then shell.token = shell.token or launch.newToken() end
  flying[token] = shell and token .. " " .. shell.token or token
  record()
  core.checkpoint()
  env = env and require("lunette.check").merge(env) or uv.os_environ()
  env.LUNETTE_JOB = shell and shell.token or token
  return token, env
end

---@param token string
function jobs.finish(token)
  flying[token] = nil
  record()
end

---Ends what is in flight, or was when the server before ended.
function jobs.endAll()
  local tokens = object.read("server", 0, "jobs")
  if tokens then require("lunette.processes").signal(nil, "LUNETTE_JOB=" .. tokens, uv.constants.SIGKILL) end
  flying = {}
  record()
end

return jobs
