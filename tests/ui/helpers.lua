local Screen = require("tests.support.screen")

local helpers = {}

---A screen whose shell is ready. Its config has `lunette` and `ui`.
function helpers.start(options)
  options = options or {}
  options.config = "local lunette = require 'lunette' local ui = lunette.ui " .. (options.config or "")
  local screen = Screen.start(options)
  screen:expectText("$")
  return screen
end

---Runs Lua that asks something. -> a function that waits for its end, and gives its output and its status
function helpers.ask(screen, code)
  local process = screen.server:spawn("eval", "local ui = lunette.ui " .. code)
  return function()
    process:wait()
    return (process.stdout .. process.stderr):gsub("\n$", ""), process.status
  end,
    process
end

return helpers
