local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local uv = require("luv")

---Returns the report, with runs of blanks as one, and the exit status.
local function onTerminal(options, answer)
  options.args, options.cols, options.shell = { "doctor" }, 200, "bash"
  local screen <close> = Screen.start(options)
  if answer then
    screen:expectRaw("\27[c")
    screen:type(answer)
  end
  local status = screen:waitExit()
  assert.is_true(screen:termios().icanon)
  return screen:text():gsub(" +", " "), status
end

local function examine(server, ...)
  local words = { ... }
  words[#words + 1] = "doctor"
  local result = server:cli(table.unpack(words))
  assert.equal("", result.stderr)
  return result.stdout:gsub(" +", " "), result.status
end

local function expectReport(pattern, wanted, report, status)
  assert.matches(pattern, report)
  assert.equal(wanted, status, report)
end

describe("lunette doctor, on a terminal,", function()
  it("finds a good one good", function()
    local answer = "\27P>|foot(1.2)\27\\\27[?0u\27[?62;22;52c"
    local report, status = onTerminal({ terminal = "silent" }, answer)
    local pattern = "^ok terminal foot%(1.2%), TERM=xterm%-256color\nok colour true colour\nok keys the kitty[^\n]*\n"
      .. "ok locale LANG=C.UTF%-8\nok config [^\n]*\nok clipboard [^\n]*OSC 52\nok socket [^\n]*\nok shell bash marks"
    expectReport(pattern, 0, report, status)
  end)

  it("sees true colour that is not in use", function()
    local answer = "\27[>4;0m\27P1$r0;48:2::1:2:3m\27\\\27[?62c"
    local pattern =
      "fault colour 256 colours, though[^\n]*\n export COLORTERM=truecolor\nok keys modifyOtherKeys"
    expectReport(pattern, 1, onTerminal({ terminal = "silent", term = "xterm-256color" }, answer))
  end)

  it("only advises on one that answers nothing", function()
    local pattern = "note colour 8 colours.*note keys .*note clipboard "
    expectReport(pattern, 0, onTerminal({ terminal = "silent", term = "xterm" }))
  end)

  it("refuses one that cannot be drawn on", function()
    expectReport("^fault terminal [^\n]*TERM=dumb%)\n export TERM=", 1, onTerminal({ term = "dumb" }))
  end)
end)

describe("lunette doctor", function()
  local function expectFinding(options, pattern, status)
    options.shell = options.shell or "bash"
    local server <close> = Server.start(options)
    expectReport(pattern, status, examine(server))
    server:waitUntil(function()
      return #server:processes() == 0
    end, "all that it started to end")
  end

  it("checks the locale", function()
    expectFinding({ env = { LANG = false } }, "fault locale LANG= is not UTF%-8[^\n]*\n export LANG=", 1)
    expectFinding(
      { env = { LC_ALL = "xx_XX.UTF-8" } },
      "LC_ALL=xx_XX.UTF%-8 is not installed\n export LC_ALL=",
      1
    )
  end)

  it("checks the config, and starts none of its programs", function()
    local broken = '\nrequire("lunette").opt.scrolback = 1'
    expectFinding({ config = broken }, "fault config [^\n]*init.lua:2: [^\n]*scrollback", 1)
    local config = 'require("lunette").newSession({ command = "touch ~/ran" })'
    local server <close> = Server.start({ config = config, shell = "bash" })
    expectReport("ok config [^\n]*init.lua\n", 0, examine(server))
    assert.is_false(server:exists("ran"))
  end)

  it("checks the clipboard's program", function()
    local config = 'require("lunette").opt.clipboardCommand = { "nosuch" }'
    expectFinding({ config = config }, "fault clipboard clipboardCommand: nosuch is not found", 1)
    local server <close> = Server.start({ shell = "bash", files = { ["bin/wl-copy"] = "#!/bin/sh" } })
    server.env.PATH, server.env.WAYLAND_DISPLAY = server:path("bin:") .. server.env.PATH, "none"
    expectReport("ok clipboard wl%-copy\n", 0, examine(server))
  end)

  it("finds a running server, and one that has stopped answering", function()
    local server <close> = Server.start({ shell = "bash" })
    server:ok("new", "-d", "--", "cat")
    local pid = server:info().serverPid
    expectReport("ok socket [^\n]*the server is process " .. pid, 0, examine(server))
    uv.kill(pid, "sigstop")
    local report, status = examine(server)
    uv.kill(pid, "sigcont")
    expectReport("fault socket [^\n]*does not answer\n `lunette restart %-%-force`", 1, report, status)
  end)

  it("checks the socket that -S names", function()
    local server <close> = Server.start({ shell = "bash", files = { file = "" } })
    expectReport("fault socket [^\n]*/file exists and is not a socket", 1, examine(server, "-S", "file"))
  end)

  it("tries the shell's integration", function()
    expectFinding({ shell = "zsh" }, "ok shell zsh marks", 0)
    expectFinding({ shell = "fish" }, "ok shell fish marks", 0)
    expectFinding({ shell = "sh" }, "note shell there is no integration", 0)
    expectFinding({ shell = "/no/such" }, "fault shell [^\n]*cannot run /no/such", 1)
    expectFinding({ files = { [".bashrc"] = "exit" } }, "fault shell it ends", 1)
    expectFinding({ files = { [".bashrc"] = "exec sh" } }, "fault shell no marked prompt", 1)
  end)
end)
