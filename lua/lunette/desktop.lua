-- Programs that run on a client's behalf, such as its desktop's clipboard or browser.
local launch = require "lunette.launch"
local task = require "lunette.task"
local uv = require "luv"

local desktop = {}

---Nothing ends the program or what it leaves behind: a clipboard's owner or a browser must outlive the server.
---@param env table<string, string>
---@param command string|string[]
---@param input string
---@return integer? exitCode
---@return string? problem
function desktop.run(env, command, input)
  local argv = type(command) == "string" and { "/bin/sh", "-c", command } or command --[[@as string[] ]]
  local pipe = assert(uv.new_pipe())
  local options = {
    args = table.move(argv, 2, #argv, 1, {}),
    env = launch.listEnv(env),
    cwd = require("lunette.paths").home(),
    stdio = { pipe },
    detached = true,
  }
  return task.await(function(wake)
    local process, problem
    process, problem = uv.spawn(argv[1], options, function(code, signal)
      process:close()
      wake(signal == 0 and code or 128 + signal)
    end)
    local function close()
      pipe:close()
    end
    if not (process and pipe:write(input, close)) then close() end
    if not process then wake(nil, ("%s: %s"):format(argv[1], (tostring(problem):gsub("^%u+: ", "")))) end
  end)
end

return desktop
