-- help, --version and complete.
local cli = require "lunette.cli"
local lunette = require "lunette"
local paths = require "lunette.paths"

local HEAD = [=[
Usage: lunette [-S SOCKET] [-f CONFIG] [COMMAND [ARG...]]

A terminal multiplexer that you script in Lua. With no command, it attaches to
the last session or starts one. There, press ctrl+b and then ? for the keys.

Commands:]=]

local TAIL = [[

A target -t is SESSION, SESSION:WINDOW or %PANE; inside a pane it defaults to
that pane. Exit status: 0 done, 1 failed, 2 bad usage, 124 timed out.
`lunette COMMAND --help` shows a command's options.]]

---@type table<string, fun(add: fun(word: string))>
local COMPLETIONS = {}

function COMPLETIONS.commands(add)
  for _, entry in ipairs(cli.COMMANDS) do
    add(entry[1])
  end
  for _, command in ipairs(lunette.commands()) do
    if not command.name:find("%s") then add(command.name) end
  end
end

function COMPLETIONS.sessions(add)
  for _, session in ipairs(lunette.sessions()) do
    add(session.name)
  end
end

function COMPLETIONS.targets(add)
  for _, session in ipairs(lunette.sessions()) do
    add(session.name)
    for _, window in ipairs(session:windows()) do
      add(session.name .. ":" .. (window.named and window.name or window.index))
    end
  end
  for _, pane in ipairs(lunette.panes()) do
    add(pane.id)
  end
end

function COMPLETIONS.layouts(add)
  for _, file in ipairs(paths.list(paths.configFolder() .. "/layouts")) do
    if file:find("^%C+%.lua$") then add(file:sub(1, -5)) end
  end
end

---@type table<string, lunette.CliCommand>
return {
  help = {
    raw = "[COMMAND]",
    apart = true,
    run = function(words, caller)
      if words[1] and not (words[1]:find("^%a") and cli.find(words[1])) then
        caller:fail(2, "unknown command '%s'", words[1])
      end
      if words[1] then return print(cli.usage(words[1])) end
      local lines = { HEAD }
      for _, entry in ipairs(cli.COMMANDS) do
        lines[#lines + 1] = ("  %-12s %s"):format(entry[1], entry[3])
      end
      print(table.concat(lines, "\n") .. "\n" .. TAIL)
    end,
  },
  ["--version"] = {
    raw = "",
    apart = true,
    run = function()
      print("lunette " .. paths.setup.version)
    end,
  },
  complete = {
    raw = "commands|sessions|targets|layouts",
    apart = true,
    run = function(words, caller)
      if not COMPLETIONS[words[1]] then caller:fail(2, "%s", cli.usage("complete")) end
      COMPLETIONS[words[1]](print)
    end,
  },
}
