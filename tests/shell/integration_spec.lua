local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local files = require("tests.support.files")
local uv = require("luv")

-- The binary embeds these.
package.loaded["lunette.files"] = setmetatable({}, {
  __index = function(_, path)
    return assert(files.read(path))
  end,
})
local integration = require("lunette.integration")

-- A name that each shell would misread if it were not quoted.
local FOLDER = "it's a $dir `x` \\"

local function start(argv, options)
  options = options or {}
  local server = Server.start(options)
  finally(function()
    server:close()
  end)
  local command = integration.wrap(argv, server.env, server:path(FOLDER))
  return Screen.start({ server = server, command = command, rows = 12, cols = 60 })
end

local function decode(text)
  return (text:gsub("%%(%x%x)", function(hex)
    return string.char(tonumber(hex, 16))
  end))
end

---Returns the C and D marks so far, decoded.
local function commandMarks(screen)
  local marks = {}
  for _, body in ipairs(screen.terminal.strings) do
    local mark = body:match("^133;([CD].*)")
    if mark then
      assert.matches("^[%w;=%%/._~-]+$", mark)
      marks[#marks + 1] = decode(mark)
    end
  end
  return marks
end

local function expectPrompt(screen)
  screen:waitUntil(function()
    for i = #screen.terminal.strings, 1, -1 do
      local kind = screen.terminal.strings[i]:match("^133;(.)")
      if kind then return kind == "B" end
    end
  end, "a marked prompt")
end

---Runs a command line and returns the marks of its start and end.
local function run(screen, line)
  expectPrompt(screen)
  local before = #commandMarks(screen)
  screen:type(line .. "\r")
  screen:waitUntil(function()
    return #commandMarks(screen) >= before + 2
  end, "the end of " .. line)
  expectPrompt(screen)
  return table.unpack(commandMarks(screen), before + 1)
end

local function lastDirectory(screen)
  local url
  for _, body in ipairs(screen.terminal.strings) do
    url = body:match("^7;file://[^/]*(.*)") or url
  end
  return url
end

local REPLACE_PROMPT = { bash = "PS1='new> '", zsh = "PS1='new> '" }
REPLACE_PROMPT.fish = "function fish_prompt; echo 'new> '; end"

for _, argv in ipairs({
  { "bash" },
  { "bash", "-l" },
  { "zsh" },
  { "zsh", "-l" },
  { "fish" },
  { "fish", "-l" },
}) do
  local shell = argv[1]

  describe(table.concat(argv, " "), function()
    it("marks the prompt, the command and its status, and looks as before", function()
      local screen = start(argv)
      local line = "sh -c 'echo é%41; exit 3'"
      assert.same({ shell == "bash" and "C" or "C;cmdline_url=" .. line, "D;3" }, { run(screen, line) })
      screen:expect({ "$ " .. line, "é%41", "$", "" })
      screen:expectCursor(3, 3)
      screen:expectRaw(shell == "bash" and "\27]133;A;redraw=0\a$ " or "\27]133;A\a$ ")
      assert.equal("D;0", select(2, run(screen, "true")))
    end)

    it("takes an empty line for no command", function()
      local screen = start(argv)
      expectPrompt(screen)
      screen:type("\r")
      screen:expectCursor(3, 2)
      run(screen, "false")
      assert.equal(2, #commandMarks(screen))
    end)

    it("ends the output before the shell's mark for a missing line feed", function()
      local screen = start(argv)
      run(screen, "printf %s ab cd")
      assert.equal("", (screen:raw():match("abcd(.-)\27]133;D;0"):gsub("\27[[(][%d;?]*%a", "")))
    end)

    it("reports the directory encoded, with its symlink", function()
      local screen = start(argv, { files = { ["real/.keep"] = "" } })
      assert(uv.fs_symlink("real", screen.server:path("a é%;")))
      run(screen, "cd a*")
      assert.equal(screen.server.home .. "/a%20%C3%A9%25%3B", lastDirectory(screen))
    end)

    it("marks a prompt that is set later", function()
      local screen = start(argv)
      run(screen, REPLACE_PROMPT[shell])
      screen:expectRaw("\anew> \27]133;B")
    end)

    it("leaves nothing in the environment", function()
      local screen = start(argv)
      run(screen, "env >env.txt")
      local environment = "\n" .. screen.server:read("env.txt")
      for _, name in ipairs({ "ENV", "ZDOTDIR", "LUNETTE_LOGIN_SCRIPT", "LUNETTE_ENV", "LUNETTE_ZDOTDIR" }) do
        assert.is_nil(environment:find("\n" .. name .. "=", 1, true))
      end
    end)
  end)
end

describe("the user's set-up", function()
  local function logging(...)
    local texts = {}
    for _, name in ipairs({ ... }) do
      texts[name] = ("echo %s >>~/log; PS1='$ '\n"):format(name)
    end
    return texts
  end

  for _, case in ipairs({
    { argv = { "bash" }, log = ".bashrc\n" },
    { argv = { "bash", "--login" }, log = ".bash_profile\n.bash_logout\n" },
    { argv = { "zsh" }, log = "z/.zshenv\nz/.zshrc\n" },
    { argv = { "zsh", "-il" }, log = "z/.zshenv\nz/.zprofile\nz/.zshrc\nz/.zlogin\nz/.zlogout\n" },
  }) do
    it("is read in the usual order by " .. table.concat(case.argv, " "), function()
      local texts = logging(
        ".bashrc",
        ".bash_profile",
        ".profile",
        ".bash_logout",
        "z/.zshenv",
        "z/.zprofile",
        "z/.zshrc",
        "z/.zlogin",
        "z/.zlogout"
      )
      local screen = start(case.argv, { files = texts, env = { ZDOTDIR = "z", ENV = "mine" } })
      run(screen, "printenv ZDOTDIR ENV")
      screen:expect({ [2] = "z", [3] = "mine" })
      screen:type("exit\r")
      screen:waitExit()
      assert.equal(case.log, screen.server:read("log"))
    end)
  end

  it("finds a login bash with its usual options and history file", function()
    local line = "{ set -o; shopt; echo ${HISTFILE#~}; } >state; exit\r"
    local wrapped = start({ "bash", "-l" })
    local plain <close> = Screen.start({ command = { "bash", "-l" } })
    for _, screen in ipairs({ wrapped, plain }) do
      screen:expectText("$")
      screen:type(line)
      screen:waitExit()
    end
    assert.equal(plain.server:read("state"), wrapped.server:read("state"))
  end)

  it("keeps bash's PROMPT_COMMAND, PS0, traps and strict options", function()
    local bashrc = [[
      set -u
      alias printf=false
      PS0='go\n'
      PROMPT_COMMAND='PS1="[${PIPESTATUS[*]}] "'
      trap 'echo "$BASH_COMMAND" >>~/debug' DEBUG
      trap 'echo err' ERR
    ]]
    local screen = start({ "bash" }, { files = { [".bashrc"] = bashrc } })
    assert.same({ "C", "D;1" }, { run(screen, "true | false") })
    run(screen, "echo last")
    screen:expect({ "[0] true | false", "go", "err", "[0 1] echo last", "go", "last" })
    screen.server:expectFile("debug", "echo last")
  end)

  it("takes a block pasted into bash for one command", function()
    local screen = start({ "bash" })
    assert.same({ "C", "D;1" }, { run(screen, "\27[200~true\nfalse\27[201~") })
  end)

  it("keeps zsh's hooks and options", function()
    local zshrc = [[
      setopt ksh_arrays no_unset warn_create_global no_prompt_sp
      mine() { PS1="[$?] " }
      precmd_functions=(mine)
    ]]
    local screen = start({ "zsh" }, { files = { [".zshrc"] = zshrc } })
    assert.same({ "C;cmdline_url=false", "D;1" }, { run(screen, "false") })
    screen:expect({ "[0] false", "[1]" })
  end)

  it("keeps a fish prompt of two lines that shows the status, also when that is wrapped again", function()
    local config = [[
      set fish_greeting
      function fish_prompt; echo "[$pipestatus]"; echo '> '; end
      function venv; functions -c fish_prompt old; function fish_prompt; echo -n '(v)'; old; end; end
    ]]
    local screen = start({ "fish" }, { files = { [".config/fish/config.fish"] = config } })
    run(screen, "true | false")
    run(screen, "venv")
    screen:expect({ "[0]", "> true | false", "[0 1]", "> venv", "(v)[0]", ">" })
  end)
end)

describe("integration.wrap", function()
  it("returns any other argv as it is", function()
    for _, argv in ipairs({ { "vim" }, { "bash", "-c", "ls" }, { "zsh", "script" }, { "bash", "--norc" } }) do
      local env = {}
      assert.equal(argv, integration.wrap(argv, env, "/nonexistent"))
      assert.same({}, env)
    end
  end)

  it("starts the plain shell when the folder cannot be made", function()
    local argv, env = { "zsh" }, {}
    assert.equal(argv, integration.wrap(argv, env, "/dev/null/folder"))
    assert.same({}, env)
  end)

  it("replaces a stale script", function()
    local server <close> = Server.start({ files = { ["scripts/lunette.bash"] = "old" } })
    integration.wrap({ "/bin/bash" }, {}, server:path("scripts"))
    assert.equal(files.read("share/shell/lunette.bash"), server:read("scripts/lunette.bash"))
  end)
end)
