-- Faults that people have met in other multiplexers, in the pane and as the outer terminal shows them.
local Puppet = require("tests.terminal.puppet")
local Screen = require("tests.support.screen")

local function peakKb(server)
  return tonumber(server:read(("/proc/%d/status"):format(server:info().serverPid)):match("VmHWM:%s*(%d+)"))
end

describe("a pane's screen", function()
  it("keeps combining marks", function()
    local pane <close> = Puppet.start()
    assert.equal("\27[1;5R", pane:ask("e\u{301}\u{30cf}\u{309a}X\27[6n"))
    pane:expect({ "e\u{301}\u{30cf}\u{309a}X" })
    pane.screen:expectCursor(5, 1)
  end)

  it("moves the saved cursor in a reflow", function()
    local pane <close> = Puppet.start({ cols = 10 })
    pane:ask("0123456789abcde\0277\r\n")
    pane.screen:resize(6, 20)
    pane:expect({ "0123456789abcde" })
    pane:print("\0278X")
    pane:expect({ "0123456789abcdeX" })
  end)

  it("has one prompt after reflows under zsh's", function()
    local screen <close> = Screen.start({
      rows = 10,
      cols = 40,
      shell = "zsh",
      config = 'require("lunette").opt.status = "off"',
      files = { [".zshrc"] = "PS1='left> ' RPS1='<right'" },
    })
    local function prompt(cols, typed)
      return ("%-" .. cols - 7 .. "s<right"):format("left> " .. typed)
    end
    screen:expect({ prompt(40, "") })
    screen:type("echo keep\r")
    screen:expect({ [2] = "keep", [3] = prompt(40, "") })
    for _, cols in ipairs({ 30, 20, 40 }) do
      screen:resize(10, cols)
      screen:expectMatch("\nkeep\n" .. prompt(cols, "") .. "\n*$")
    end
    local all = screen.server:eval("lunette.panes()[1]:capture({ history = true })")
    assert.equal(prompt(40, "echo keep") .. "\nkeep\n" .. prompt(40, ""), all:match("^(.-)\n*$"))
  end)

  it(
    "keeps its scroll region through a clear and the alternate screen, and what leaves that region",
    function()
      local pane <close> = Puppet.start()
      local output = "\27[1;3r\27[2J\27[?1049h\27[?1049l\27[5;1HKEEP\27[1;1H1\r\n2\r\n3\r\n4\27[6n"
      assert.equal("\27[3;2R", pane:ask(output))
      pane:expect({ "2", "3", "4", "", "KEEP" })
      assert.matches("^1\n2\n3\n4\n\nKEEP", pane.server:ok("capture", "-t", "main", "--history"))
    end
  )

  it("holds nothing of a string that never ends", function()
    local pane <close> = Puppet.start()
    local before = peakKb(pane.server)
    pane:print("\27]0;" .. ("x"):rep(50e6) .. "\24later")
    pane:expect({ "later" })
    assert.is_true(peakKb(pane.server) - before < 20000)
  end)

  it("takes huge counts", function()
    local pane <close> = Puppet.start()
    pane:print(("x\27[2147483647b\27[2147483647L\27[2147483647S"):rep(1000) .. "\27[Hdone")
    pane:expect({ "done", "" })
  end)

  it("shows no trace of images and unknown sequences", function()
    local pane <close> = Puppet.start()
    pane:print("a\27Pq#0;2;0;0;0~~@@\27\\b\27_Gf=100;QUJD\27\\c\27]1337;File=inline=1:QUJD\ad\27[?1;2;3$~e")
    pane:expect({ "abcde", "" })
    assert.is_nil(pane.screen:raw():find("QUJD"))
  end)

  it("blanks the half of a wide character that a float leaves", function()
    local pane <close> = Puppet.start({ rows = 9 })
    pane:ask((("漢"):rep(10) .. "\r\n"):rep(8))
    pane.server:eval(
      'lunette.pane("main").window:float({ command = { "cat" }, x = 5, y = 3, cols = 6, rows = 2 })'
    )
    pane.screen:expectMatch("\n漢 │      │ 漢漢漢漢\n")
  end)

  it("shows a synchronized update whole, and one that never ends after a while", function()
    local pane <close> = Puppet.start()
    pane:print("old")
    pane:expect({ "old" })
    pane:print("\27[?2026h\27[Hhalf\27[Hwhole\27[?2026l")
    pane:expect({ "whole" })
    pane:print("\27[?2026h\r\nlate")
    pane:expect({ "whole", "late" })
  end)
end)

describe("the outer terminal", function()
  it("gets the cursor's shape, colour and visibility, and its own back at the end", function()
    local pane <close> = Puppet.start()
    local screen = pane.screen
    pane:print("\27[6 q\27]12;#ff8700\a\27[?25lx")
    screen:expect({ "x" })
    screen:expectRaw("\27]12;#ff8700")
    assert.same({ x = 2, y = 1, visible = false, style = 6 }, screen:cursor())
    screen:sendKeys("ctrl+b", "d")
    assert.equal(0, screen:waitExit())
    assert.same({ true, 0 }, { screen:cursor().visible, screen:cursor().style })
    assert.equal("112", screen.terminal.strings[#screen.terminal.strings - 1])
  end)

  it("gets underline colours, overline and joined emoji", function()
    local pane <close> = Puppet.start()
    pane:print("\27[4:3;58:2::1:2:3mA\27[0;53mB\27[m👨‍👩‍👧")
    pane.screen:expectRaw("👨‍👩‍👧")
    assert.matches("58:2::1:2:3[^A]*A.*53m[^B]*B", pane.screen:raw())
  end)

  it("gets the bell and notifications", function()
    local pane <close> = Puppet.start()
    pane:print("\a")
    pane.screen:waitUntil(function()
      return pane.screen.terminal.bells == 1
    end, "the bell")
    pane:print("\27]777;notify;Build;it is done\a")
    pane.screen:expectRaw("\27]777;notify;Build;it is done")
  end)

  it("shows the last output when it reads again after a stall, while another goes on", function()
    local pane <close> = Puppet.start()
    local other <close> = Screen.start({ server = pane.server, args = { "attach" }, rows = 6, cols = 20 })
    pane:print("start")
    other:expect({ "start" })
    pane.screen:stopReading()
    for round = 1, 100 do
      local lines = {}
      for i = 1, 120 do
        lines[i] = ("\27[38;2;%d;%d;0m%d"):format(round, i, (round + i) % 10)
      end
      pane:print("\27[H" .. table.concat(lines))
    end
    pane:print("\27[m\27[2J\27[HFIN")
    other:expect({ "FIN", "" })
    pane.screen:resumeReading()
    pane:expect({ "FIN", "" })
  end)
end)
