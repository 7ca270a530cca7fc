local rig = require("tests.copy.rig")

local RECORD = '#!/bin/sh\nprintf "%s\\n" "$@" >opened\n'

describe("hints", function()
  describe("find", function()
    local screen
    lazy_setup(function()
      screen = rig.start(nil, { cols = 50 })
    end)
    lazy_teardown(function()
      screen:close()
    end)
    for line, expected in pairs({
      ["(see https://example.org/a_(b)?q=1#x)."] = "https://example.org/a_(b)?q=1#x",
      ["wrapped: http://example.org/" .. ("x"):rep(60) .. ", yes"] = "http://example.org/" .. ("x"):rep(60),
      ["日本 src/größe.c:12:5: error"] = "src/größe.c:12:5",
      ["in '~/.config/lunette'."] = "~/.config/lunette",
      ["text.find() or view.cursor in README.md."] = "README.md",
      ["4434171a Add 1/2 of it, e.g. this"] = "4434171a",
      ["id 123e4567-e89b-12d3-a456-426614174000"] = "123e4567-e89b-12d3-a456-426614174000",
      ["clone git@example.org:a/b.git now"] = "git@example.org:a/b.git",
      ['puts("https://example.org/c\\n")'] = "https://example.org/c",
      ["on 192.0.2.1:8080"] = "192.0.2.1:8080",
      ["\27]8;;https://example.org/link\27\\a \27[1mlink\27[m\27]8;;\27\\"] = "https://example.org/link",
    }) do
      it(expected, function()
        rig.feed(screen, "\27[H\27[2J" .. line)
        screen:type("\2fa")
        rig.expectCopied(screen, expected)
      end)
    end
  end)

  it("label from the bottom, equal texts alike, and any other key leaves", function()
    local screen <close> = rig.start("/one /two\n/one\n")
    screen:type("\2f")
    screen:expect({ "aones/two", "aone" })
    screen:type("1x")
    screen:expect({ "/one /two" })
    rig.expectInput(screen, "x")
  end)

  it("use two letters once single ones run out, and work in history", function()
    local screen <close> =
      rig.start(rig.numbered(60):gsub("line ", "/p"):gsub("\n", " ") .. ("\n"):rep(40), { rows = 12 })
    screen:type("\2[g\2f")
    local label = screen:expectMatch("^(%l%l)1 ")
    screen:type(label)
    rig.expectCopied(screen, "/p1")
    screen:expectMatch("^/p1 ")
  end)

  it("open a URL in the browser as one word, but no other scheme", function()
    local url = "https://example.org/$HOME;x&y"
    local screen <close> = rig.start(
      "odd://thing " .. url,
      { cols = 80, files = { browse = RECORD }, env = { BROWSER = "./browse" } }
    )
    screen:type("\2fA")
    screen:expectText("only web and mail")
    assert.is_false(screen.server:exists("opened"))
    screen:type("\2fS")
    assert.equal(url .. "\n", screen.server:expectFile("opened", "\n"))
  end)

  it("open a path in the editor at its line, and tell if there is no such file", function()
    local screen <close> = rig.start("no/such -x/y.c:7:2", {
      cols = 80,
      files = { edit = RECORD, ["-x/y.c"] = "" },
      env = { EDITOR = "./edit" },
    })
    screen:type("\2fA")
    screen:expectText("no such file")
    screen:type("\2fS")
    assert.equal("+7\n" .. screen.server:path("-x/y.c") .. "\n", screen.server:expectFile("opened", "y.c"))
  end)

  it("say when there are none, and go when the pane is resized", function()
    local screen <close> = rig.start("plain", { cols = 60 })
    screen:type("\2f")
    screen:expectText("No URL, path or hash")
    rig.feed(screen, " /path")
    screen:type("\2f")
    screen:expect({ "plaina/path" })
    screen:resize(7, 50)
    screen:expect({ "plain /path" })
    screen:type("a")
    rig.expectInput(screen, "a")
  end)
end)
