-- How each multiplexer is started. `prepare(server, setup)` writes its configuration and returns the argv
-- of a client that starts a session named "bench". The setup has
--   pane      the argv of the pane that has the focus
--   beside    the argv of a second pane, to the right
--   history   lines
--   config    more Lua, for lunette
local Server = require("tests.support.server")

local function joined(...)
  local all = {}
  for _, list in ipairs({ ... }) do
    table.move(list, 1, #list, #all + 1, all)
  end
  return all
end

local function quoted(argv, first)
  return '"' .. table.concat(argv, '" "', first) .. '"'
end

local none = { statusRows = 0 }

function none.prepare(_, setup)
  return setup.pane
end

local lunette = { program = Server.binary, statusRows = 1, attach = { "attach", "bench" } }
lunette.newWindow = { "window", "-t", "bench", "--", "cat" }

function lunette.prepare(server, setup)
  local config = 'local lunette = require "lunette"\nlunette.opt.scrollback = %d\n%s'
  server:write(server.configFile, config:format(setup.history, setup.config or ""))
  return joined({ Server.binary, "new", "-s", "bench", "--" }, setup.pane)
end

function lunette.started(server, setup)
  if setup.beside then
    server:ok("split", "-t", "bench", "--right", "--no-focus", "--", table.unpack(setup.beside))
  end
end

local tmux = { program = "tmux", statusRows = 1, attach = { "attach", "-t", "bench" } }
tmux.newWindow = { "new-window", "-t", "bench:", "--", "cat" }

function tmux.prepare(server, setup)
  server.env.TMUX_TMPDIR = server.root
  local config =
    "set -g history-limit %d\nset -g base-index 1\nset -g mode-keys vi\nset -g assume-paste-time 0\n"
  server:write(".tmux.conf", config:format(setup.history))
  local beside = setup.beside and joined({ ";", "split-window", "-dh" }, setup.beside) or {}
  return joined({ "tmux", "new", "-s", "bench" }, setup.pane, beside)
end

local zellij = { program = "zellij", statusRows = 0 }

function zellij.prepare(server, setup)
  server.env.ZELLIJ_SOCKET_DIR, server.env.TMPDIR = server.root .. "/z", server.root
  local config =
    "pane_frames false\nshow_startup_tips false\nshow_release_notes false\nscroll_buffer_size %d\n"
  server:write(".config/zellij/config.kdl", config:format(setup.history))
  local panes = {}
  for i, argv in ipairs({ setup.pane, setup.beside }) do
    panes[i] = ('pane command="%s" { args %s; }\n'):format(argv[1], quoted(argv, 2))
  end
  local layout = ('layout {\npane split_direction="vertical" {\n%s}\n}\n'):format(table.concat(panes))
  return { "zellij", "--session", "bench", "--new-session-with-layout", server:write("layout.kdl", layout) }
end

local screen = { program = "screen", statusRows = 0 }

function screen.prepare(server, setup)
  server.env.SCREENDIR = server.root .. "/s"
  local config = "startup_message off\naltscreen on\ndefscrollback %d\nscreen %s\n"
  config = config:format(setup.history, quoted(setup.pane))
  if setup.beside then
    config = config .. ("split -v\nfocus\nscreen %s\nfocus\n"):format(quoted(setup.beside))
  end
  return { "screen", "-U", "-S", "bench", "-c", server:write(".screenrc", config) }
end

return { none = none, lunette = lunette, tmux = tmux, zellij = zellij, screen = screen }
