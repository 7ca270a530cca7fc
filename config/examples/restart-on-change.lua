-- A script, for use in a pane: runs a server in a split, and restarts it when a file under FOLDER changes.
--   lunette run restart-on-change.lua FOLDER COMMAND [ARG...]
local lunette = require "lunette"

assert(arg[2], "usage: restart-on-change.lua FOLDER COMMAND [ARG...]")
local own = assert(lunette.pane())
local server = own:split { command = { table.unpack(arg, 2) }, cwd = ".", keep = "always", focus = false }

lunette.watch(arg[1], function(changed)
  print("restarting for " .. changed[1])
  server:killTree() -- returns once the old one has let go of its port
  server:respawn()
end, { ignore = [[^(build|node_modules)$|\.log$]] })

print("watching " .. arg[1])
server:waitClosed()
