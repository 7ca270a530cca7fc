-- What a real pane answers, and what printed text cannot do.
local Puppet = require("tests.terminal.puppet")

describe("a query", function()
  for _, attached in ipairs({ true, false }) do
    it("is answered in order, " .. (attached and "with" or "without") .. " a client", function()
      local pane <close> = Puppet.start()
      if not attached then
        pane.server:ok("detach", "-t", "main")
        pane.screen:waitExit()
      end
      assert.matches("^\27%[1;3R\27%[%?[%d;]+c\27P>|lunette %d[%d.]*\27\\$", pane:ask("ab\27[6n\27[c\27[>q"))
      assert.equal("\27[?25;1$y\27[?2026;2$y\27[?9999;0$y", pane:ask("\27[?25$p\27[?2026$p\27[?9999$p"))
      assert.matches('^\27P1%$r6%d;1"p\27\\$', pane:ask('\27P$q"p\27\\'))
      assert.matches("^\27%[>[%d;]+c\27%[8;6;20t$", pane:ask("\27[>c\27[18t"))
      assert.matches("^\27P1%+r436f=323536\27\\$", pane:ask("\27P+q436f\27\\"))
      assert.matches(
        "^\27]4;1;rgb:[%x/]+\a\27]10;rgb:ffff/ffff/ffff\a\27]11;rgb:0000/0000/0000\a$",
        pane:ask("\27]4;1;?\a\27]10;?\a\27]11;?\a")
      )
    end)
  end

  it("about colours is answered when the outer terminal is silent", function()
    local pane <close> = Puppet.start({ terminal = "silent" })
    assert.matches("^\27]11;rgb:[%x/]+\a$", pane:ask("\27]11;?\a"))
  end)

  it("about the theme stands, and hears of each change", function()
    local pane <close> = Puppet.start()
    assert.equal("\27[?997;1n", pane:ask("\27[?2031h\27[?996n"))
    pane.screen:setColors("#000000", "#ffffff")
    pane:expectInput("\27[?997;2n")
  end)
end)

describe("printed text", function()
  it("reads neither the clipboard nor the title", function()
    local pane <close> = Puppet.start()
    assert.equal("", pane:ask("\27]52;c;c2VjcmV0\a\27]2;rm -r\a\27]52;c;?\a\27[21t\27[20t"))
    assert.is_nil(pane.screen:raw():find("52;c;?", 1, true))
  end)

  it("reads the screen only when that is allowed", function()
    local pane <close> = Puppet.start()
    assert.equal("", pane:ask("A\27[1;1;1;1;1;1*y"))
    pane.server:eval("lunette.opt.allowScreenReports = true")
    assert.equal("\27P1!~0041\27\\", pane:ask("\27[1;1;1;1;1;1*y"))
  end)

  it("sets the clipboard from the focused pane alone, with a notice", function()
    local hidden <close> = Puppet.start({ cols = 60, config = 'lunette.opt.status = "bottom"' })
    local shown = hidden:open("second", "split", "--right")
    hidden:ask("\27]52;c;aGlkZGVu\a")
    shown:print("\27]52;c;c2hvd24=\a")
    hidden.screen:expectRaw("\27]52;c;c2hvd24=")
    hidden.screen:expectMatch("[Cc]opied")
    assert.is_nil(hidden.screen:raw():find("aGlkZGVu"))
  end)

  it("never reaches the outer terminal raw", function()
    local pane <close> = Puppet.start()
    pane:print("\27Ptmux;\27\27[3;7;7t\27\\\27]2;a\u{9b}3;7;7t\a\27]8;;x:\u{9c}\u{9b}3;7;7t\alink\27]8;;\a")
    pane:print("\27]9;b\u{9b}3;7;7t\a\27[3;7;7t\r\ndone")
    pane.screen:expectText("done")
    assert.is_nil(pane.screen:raw():find("[[\x9b]3;7;7t"))
  end)
end)
