local rig = require("tests.copy.rig")

local TEXT = "alpha beta.gamma  delta\n  two words\n\nnaïve 日本語 e\u{301}nd\n"

describe("copy mode's keys", function()
  local function cases(config, list)
    local screen
    lazy_setup(function()
      screen = rig.start(TEXT, { config = config })
    end)
    lazy_teardown(function()
      screen:close()
    end)
    for _, case in ipairs(list) do
      it(case[1], function()
        screen.terminal.clipboard = nil
        screen:type("\2[" .. case[2])
        rig.expectCopied(screen, case[3])
        rig.expectInput(screen, "")
      end)
    end
  end

  describe("of vi", function()
    cases(nil, {
      { "select to a word's end", "gvey", "alpha" },
      { "count words, and punctuation as one", "g3wvey", "gamma" },
      { "take big words", "gWvEy", "beta.gamma" },
      { "go back by words", "g$v2by", "gamma  delta" },
      { "go back by big words over a line's end", "gj^vBy", "delta\n  t" },
      { "pass blank lines by words", "gj$wvey", "naïve" },
      { "take a count with a zero in it", "g10lv0y", "alpha beta." },
      { "go to the line of a count", "2GVy", "  two words\n" },
      { "select lines in either direction", "gjVky", "alpha beta.gamma  delta\n  two words\n" },
      { "move by whole wide characters", "4Gwlvly", "本語" },
      { "keep a mark with its letter", "4G$hhvy", "e\u{301}" },
      { "keep the column across a short line", "g8l3jvy", "本" },
      { "select a block", "g2l\22j4ly", "pha b\ntwo w" },
      { "take a wide character that a block cuts", "4G\22g8ly", "alpha bet\n  two wor\n\nnaïve 日本" },
      { "turn a selection into another shape", "gvjVy", "alpha beta.gamma  delta\n  two words\n" },
      { "swap the ends", "gwvlohy", " be" },
      { "jump to a character, and again", "gvfa;y", "alpha beta" },
      { "jump up to a character, and again", "gvta;y", "alpha bet" },
      { "jump backward", "4G$vF本y", "本語 e\u{301}nd" },
      { "jump back up to a character, then the other way", "g$Tbv,y", "e" },
      { "move by paragraphs", "gv}y", "alpha beta.gamma  delta\n  two words\n" },
      { "stop at the ends, whatever the count", "99999999k99999999bv99999999w99999999jk$y", TEXT:sub(1, -2) },
      { "go to rows of the screen", "HjVMy", "  two words\n\n" },
    })
  end)

  describe("of emacs", function()
    cases("require('lunette').opt.copyKeys = 'emacs'", {
      { "select up to the cursor", "\27<\0\27f\27w", "alpha" },
      { "take a count", "\27<\0\0273\6\23", "alp" },
      { "select to a line's end", "\27<\14\27m\0\5\r", "two words" },
      { "select backward", "\27<\5\0\27b\27w", "delta" },
      { "search", "\18wor\r\0\5\27w", "words" },
    })
  end)

  it("can be bound anew, and are described", function()
    local screen <close> = rig.start(TEXT, {
      config = [[
        local lunette, copy = require "lunette", require "lunette.config.copy"
        lunette.bind("x", copy.action "lineEnd", { mode = "copy" })
        lunette.bind("alt+u", copy.action "top")]],
    })
    screen:type("\27uvxy")
    rig.expectCopied(screen, "alpha beta.gamma  delta")
    local find =
      "for _, b in ipairs(lunette.bindings()) do if b.mode == 'copy' and b.keys == 'w' then return b.desc end end"
    assert.equal("Next word", rig.lua(screen, find))
    assert.matches(
      "no action 'nope'",
      screen.server:cli("eval", "require('lunette.config.copy').action 'nope'").stderr
    )
  end)

  it("clear the selection on escape, and then leave", function()
    local screen <close> = rig.start(TEXT)
    screen:type("\2[gve")
    screen:expectCell(2, 1, { reverse = true })
    screen:expectCursor(5, 1)
    screen:sendKeys("escape")
    screen:expectCell(2, 1, { reverse = false })
    rig.expectMode(screen, "copy")
    screen:sendKeys("escape")
    screen:expectCursor(1, 5)
    screen:type("hi")
    rig.expectInput(screen, "hi")
  end)
end)
