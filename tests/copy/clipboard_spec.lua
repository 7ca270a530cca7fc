local rig = require("tests.copy.rig")

describe("the clipboard", function()
  it("pastes the latest buffer, in brackets if the program asked", function()
    local screen <close> = rig.start("\27[?2004h")
    screen:type("\2]")
    screen:expectText("Nothing has been copied")
    rig.lua(screen, "lunette.clipboard.set 'old' lunette.clipboard.set 'a\\nb'")
    rig.expectCopied(screen, "a\nb")
    screen:type("\2]")
    rig.expectInput(screen, "\27[200~a\rb\27[201~")
  end)

  it("pastes an older one from the picker", function()
    local screen <close> = rig.start(nil, { rows = 14, cols = 80 })
    rig.lua(screen, "lunette.clipboard.set 'older\\27[2J' lunette.clipboard.set 'newer'")
    screen:type("\2=")
    screen:expectMatch("newer.*older")
    screen:type("old\r")
    rig.expectInput(screen, "older\27[2J")
  end)

  it("keeps 50 different buffers, also through a restart", function()
    local screen <close> = rig.start()
    rig.lua(
      screen,
      "for i = 1, 60 do lunette.clipboard.set('n' .. i) end lunette.clipboard.set 'n30' lunette.clipboard.set ''"
    )
    screen.server:ok("restart")
    local list = rig.lua(screen, "return lunette.clipboard.list()")
    assert.same({ 50, "n30", "n60", "n11" }, { #list, list[1], list[2], list[50] })
  end)

  it("refuses what is past its limits, and keeps what it had", function()
    local screen <close> = rig.start(nil, { cols = 80 })
    rig.lua(screen, "lunette.clipboard.set(('x'):rep(1 << 20):rep(33))")
    screen:expectText("a copy over 16 MiB is not sent to the terminal")
    local result =
      screen.server:cli("eval", "require('lunette').clipboard.set(require('lunette').clipboard.get():rep(2))")
    assert.matches("at most 64 MiB", result.stderr)
    assert.equal(33 << 20, rig.lua(screen, "return #lunette.clipboard.get()"))
  end)

  it("pastes a long copy whole, with line ends and brackets across its slices", function()
    local screen <close> = rig.start("\27[?2004h")
    local MIB = ("x"):rep(1 << 20)
    screen.server:write("text", MIB:sub(2) .. "\r\n" .. MIB:sub(6) .. "\27[201~" .. MIB:rep(32))
    rig.lua(screen, "lunette.clipboard.set(io.open('text'):read('a'))")
    screen:type("\2]")
    local expected = "\27[200~"
      .. MIB:sub(2)
      .. "\r"
      .. MIB:sub(6)
      .. "\u{241b}[201~"
      .. MIB:rep(32)
      .. "\27[201~"
    screen:waitUntil(function()
      return require("luv").fs_stat(screen.server:path("input")).size >= #expected
    end, "the whole paste")
    assert.is_true(screen.server:read("input") == expected)
  end)

  it("gives each copy to clipboardCommand, and tells when that fails", function()
    local screen <close> =
      rig.start(nil, { config = "require('lunette').opt.clipboardCommand = 'cat >got'", cols = 80 })
    rig.lua(screen, "lunette.clipboard.set '$(x) é'")
    assert.equal("$(x) é", screen.server:expectFile("got", "é"))
    rig.lua(
      screen,
      "lunette.opt.messageMs = 60000 lunette.opt.clipboardCommand = 'exit 3' lunette.clipboard.set(('x'):rep(70000))"
    )
    screen:expectText("clipboardCommand failed: exit status 3")
    rig.lua(screen, "lunette.opt.clipboardCommand = { 'no-such' } lunette.clipboard.set 'x'")
    screen:expectText("no-such: no such file")
  end)

  it("finds the desktop's program by the client's environment", function()
    local screen <close> = rig.start(nil, {
      files = { ["bin/wl-copy"] = "#!/bin/sh\ncat >got\n" },
      env = { WAYLAND_DISPLAY = "none", PATH = "bin:" .. os.getenv("PATH") },
    })
    rig.lua(screen, "lunette.clipboard.set 'text'")
    screen.server:expectFile("got", "text")
  end)

  it("is set by a program in the focused pane only, with a notice, and never read", function()
    local screen <close> = rig.start(nil, { cols = 60 })
    local other = screen.server:ok("split", "-t", "main", "--no-focus", "--", "cat")
    rig.feed(screen, "\27]52;c;bm8=\a", other)
    rig.feed(screen, "\27]52;c;eWVz\a\27]52;c;?\a")
    rig.expectCopied(screen, "yes")
    screen:expectText("copied 3 characters")
    assert.same({ "yes" }, rig.lua(screen, "return lunette.clipboard.list()"))
    screen:type("x")
    rig.expectInput(screen, "x")
  end)

  it("is not flushed by a program that copies in a flood", function()
    local screen <close> = rig.start()
    rig.lua(screen, "lunette.clipboard.set 'mine'")
    local flood = {}
    for i = 1000, 1200 do
      flood[#flood + 1] = "\27]52;c;" .. i .. "\a"
    end
    rig.feed(screen, table.concat(flood) .. "\27]52;c;eWVz\a")
    rig.expectCopied(screen, "yes")
    assert.equal("mine", rig.lua(screen, "return lunette.clipboard.get(3)"))
  end)
end)
