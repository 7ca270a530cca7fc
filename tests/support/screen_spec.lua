-- The other specs trust Screen and Server, so these try them on programs that are not lunette.
local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local wait = require("tests.support.wait")

local function script(text, options)
  options = options or {}
  options.command = { "sh", "-c", "stty raw -echo; " .. text }
  return Screen.start(options)
end

describe("Screen", function()
  for _, shell in ipairs({ "sh", "bash", "zsh", "fish" }) do
    it("gives " .. shell .. " a fixed prompt", function()
      local screen <close> = Screen.start({ rows = 4, cols = 20, command = { shell } })
      screen:expect({ "$" })
      screen:type("echo hi")
      screen:sendKeys("enter")
      screen:expect({ "$ echo hi", "hi", "$", "" })
      screen:expectCursor(3, 3)
      screen:type("exit 3\r")
      assert.equal(3, (screen:waitExit()))
    end)
  end

  it("reads cells, wide characters, repeats and control strings", function()
    local screen <close> =
      script([[printf '\33]2;top\7\33]52;c;aGk=\33\\\7漢😀\33[1;4;38;2;1;2;3;41mx\33[2b\33[m.'; cat]])
    assert.same({ 5, 1 }, { screen:expectText("xxx.") })
    assert.same({ text = "x", bold = true, underline = "single", fg = "#010203", bg = 1 }, screen:cell(5, 1))
    screen:expectCell(1, 1, { text = "漢", wide = true, fg = false })
    assert.same(
      { "top", "hi", 1 },
      { screen.terminal.title, screen.terminal.clipboard, screen.terminal.bells }
    )
    assert.is_false(screen:termios().echo)
  end)

  it("answers queries in order, and then encodes keys as asked", function()
    local screen <close> = script([[printf '\33[>1u\33[?u\33[6n\33]11;?\7'; cat -v]], {
      terminal = { kitty = true, background = "#123456" },
    })
    screen:expect({ "^[[?1u^[[1;1R^[]11;rgb:1212/3434/5656^[\\" })
    screen:sendKeys("escape", "ctrl+b", "a")
    screen:expectText("\\^[[27u^[[98;5ua")
  end)

  it("can be silent, and sends legacy keys and the mouse", function()
    local screen <close> = script([[printf '\33[c\33[?u>'; cat -v]], { terminal = "silent" })
    screen:expect({ ">" })
    screen:sendKeys("ctrl+b", "alt+x", "up", "shift+f5", "é")
    screen:click(2, 3, { button = "right" })
    screen:expect({ ">^B^[x^[[A^[[15;2~M-CM-)^[[<2;2;3M^[[<2;2;3m" })
  end)

  it("shows nothing of an unfinished synchronized update", function()
    local screen <close> = script([[printf '\33[?2026hhalf'; head -c 1; printf '\33[?2026l'; cat]])
    screen:expectRaw("half")
    assert.is_nil(screen:find("half"))
    screen:type("!")
    screen:expect({ "half!" })
  end)

  it("resizes and hangs up", function()
    local screen <close> = script("trap 'stty size' WINCH; printf '>'; while :; do read x; done")
    screen:expect({ ">" })
    screen:resize(5, 30)
    screen:expectText("5 30")
    screen:hangup()
    assert.same({ 129, 1 }, { screen:waitExit() })
  end)
end)

describe("Server", function()
  it("runs a program with input, and reports its output and status", function()
    local server <close> = Server.start({ files = { ["a/b"] = "file" }, env = { WORD = "word" } })
    local result = server:run({ "sh", "-c", "cat - b; echo $WORD >&2; exit 4" }, { stdin = "in ", cwd = "a" })
    assert.same({ 4, "in file", "word\n" }, { result.status, result.stdout, result.stderr })
  end)

  it("leaves no process and no file behind", function()
    local server = Server.start()
    local pid = tonumber(server:run({ "sh", "-c", "nohup sleep 600 >/dev/null 2>&1 & echo $!" }).stdout)
    server:waitUntil(function()
      return server:processes()[1] == pid
    end)
    server:close()
    server:waitUntil(function()
      return not Server.isRunning(pid)
    end)
    assert.is_false(server:exists(server.root))
  end)
end)

describe("wait", function()
  it("raises when the condition never holds", function()
    assert.error_matches(function()
      wait(function() end, nil, 10)
    end, "timed out waiting")
  end)
end)
