-- A script: runs a command on a terminal, answers its prompts in order, prints what it showed and ends with its status.
--   lunette run expect.lua COMMAND PROMPT ANSWER [PROMPT ANSWER...]
local lunette = require "lunette"

assert(#arg % 2 == 1, "usage: expect.lua COMMAND PROMPT ANSWER [PROMPT ANSWER...]")
local pane = lunette.newSession({ command = arg[1], keep = "never" }).pane

for i = 2, #arg, 2 do
  -- `fresh`, so that a question that is asked twice is not answered before it has come again.
  local prompt, why = pane:waitFor(arg[i], { timeoutMs = 30000, fresh = true })
  if not prompt then
    io.stderr:write(("no prompt like '%s': %s\n"):format(arg[i], why))
    if not pane.closed then pane:close() end
    os.exit(1)
  end
  pane:write(arg[i + 1] .. "\r")
end

local status = pane:wait().exitCode
print((pane:capture({ history = true, join = true }):gsub("\n+$", "")))
os.exit(status or 1)
