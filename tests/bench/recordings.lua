-- Output of real programs, recorded when it is needed, and workloads from a folder.
local Client = require("tests.bench.client")
local Server = require("tests.support.server")
local files = require("tests.support.files")
local uv = require("luv")

local recordings = { names = { "vim", "ls", "grep" } }

local SCRIPTS = {
  vim = [[cat "$1"/src/*/*.c >all.c
    vim -n -u NONE -N -c 'syntax on | set number termguicolors' \
      -c 'for i in range(150) | execute "normal! " . (i % 3 ? "\<C-D>" : "\<C-F>") | redraw | endfor | quit' all.c]],
  ls = "ls -lR --color=always /usr/share | head -n 20000",
  grep = [[cd "$1"; grep -rn --color=always -E 'return|if|local' src lua tests]],
}

-- Their answers would reach the actor as keys.
local QUERIES =
  { "\27%[[?>]?%d*[cn]", "\27%[%??%d+%$p", "\27%[%?u", "\27%[>0?q", "\27%]%d+;%?\a", "\27P.-\27\\" }

local function repeated(bytes, size)
  for _, query in ipairs(QUERIES) do
    bytes = bytes:gsub(query, "")
  end
  return bytes:rep(math.ceil(size / #bytes))
end

function recordings.bytes(name, size)
  local server <close> = Server.start()
  local argv = { "sh", "-c", SCRIPTS[name] .. "\nprintf '\u{f300}'; cat", "sh", uv.cwd() }
  local client = Client.start(server, argv, 48, 200)
  client.answerer = nil
  client:waitFor("\u{f300}")
  local bytes = table.concat(client.output):gsub("\u{f300}", "")
  -- Up to where a full-screen program leaves, so that there is a screen to check.
  return repeated(bytes:match("^(.*)\27%[%?1049l") or bytes, size)
end

function recordings.fromFile(path, size)
  return repeated(assert(files.read(path)), size)
end

return recordings
