local Server = require("tests.support.server")

describe("a server with many panes", function()
  it("starts programs as one with few does", function()
    local server <close> = Server.start({ files = { ["no-shebang"] = 'echo "got $# words"' } })
    server:ok("new", "-d", "-s", "main", "--", "cat")
    server:eval('for _ = 1, 100 do lunette.session("main"):newWindow { command = { "cat" } } end')

    local probe = "read x; echo typed $x >/dev/tty; ls -m /proc/$$/fd; echo end; cat"
    local pane = server:ok("window", "-t", "main", "--", "bash", "-c", probe)
    server:ok("send", "-t", pane, "this\n")
    assert.matches("typed this\n0, 1, 2\n", server:expectCapture(pane, "end"))

    local missing = server:cli("window", "-t", "main", "--", "no-such-program")
    assert.matches("cannot run no-such-program", missing.stderr, 1, true)

    server:run({ "chmod", "+x", "no-shebang" })
    local long = [[
      local command = { "./no-shebang" }
      for i = 2, 50001 do command[i] = "x" end
      return lunette.session("main"):newWindow({ command = command, keep = "always" }).pane]]
    server:expectCapture(server:eval(long), "got 50000 words")
  end)
end)
