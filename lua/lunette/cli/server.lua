-- The commands about the server and its config.
local lunette = require "lunette"
local paths = require "lunette.paths"

---@type table<string, lunette.CliCommand>
local commands = {}

commands.reload = {
  run = function(_, caller)
    local ok, problem = lunette.reload()
    if not ok then caller:fail(1, "%s", problem) end
  end,
}

commands.check = {
  apart = true,
  options = function(parser)
    parser:argument("file", "By default, your config."):args("?")
  end,
  run = function(args, caller)
    paths.setup.config = args.file and paths.resolve(args.file, caller.context.cwd or "/")
      or paths.setup.config
    require("lunette.launch").dry, require("lunette.events").silent = true, true
    local file = paths.configFile()
    local ok, problem = require("lunette.config").load(file, paths.setup.config ~= nil)
    if not ok then caller:fail(1, "%s", problem) end
    print(file .. (lunette.uv.fs_stat(file) and ": ok" or ": no such file; the defaults apply"))
  end,
}

commands.info = {
  options = function(parser)
    parser:flag("--json", "As JSON.")
  end,
  run = function(args)
    local info = lunette.info()
    if args.json then return print(lunette.json.encode(info)) end
    for name in ("version serverPid keeperPid socket config log binary"):gmatch("%S+") do
      print(("%-10s %s"):format(name, info[name]))
    end
  end,
}

-- The client itself has had the old server replaced by the time that this runs, in the new one.
commands.restart = {
  options = function(parser)
    parser:flag("--force", "Replace a server that does not answer. Its latest second of output may be lost.")
  end,
  run = function() end,
}

commands["kill-server"] = {
  run = function()
    lunette.quit()
    lunette.await(function() end)
  end,
}

return commands
