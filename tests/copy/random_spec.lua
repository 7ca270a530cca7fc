local rig = require("tests.copy.rig")

local SEEDS = tonumber(os.getenv("LUNETTE_SPEC_SEEDS")) or 2

local KEYS = "h j k l w b e W B E 0 ^ $ { } g G H M L z v V o c y n N * # [ ] ; , q 3j 9k 12w fa Ta \22 \21 \4 \25 \5"
  .. " \2[ \2[ \2[ \2o \2z \2fa \2y /a.\r ?日|\\s*\r \27f \27b \27< \27> \0 \16 \14 \6 R \27w"
local OUTPUT = {
  "a word ",
  "日本語",
  "e\u{301}",
  "👩‍🔬",
  "\n",
  "\n\n",
  "   ",
  "/a/b.c:3 ",
  ("long"):rep(30),
  "\27[31m",
  "\27[H",
  "\27[2J",
  "\27[3J",
  "\27[?1049h",
  "\27[?1049l",
  ("x\n"):rep(40),
  "\27]133;A\a$ \27]133;B\ax\n\27]133;C\a",
  "\27]133;D;1\a",
}

describe("copy mode and the mouse, used at random,", function()
  for seed = 1, SEEDS do
    it("raise no error with seed " .. seed, function()
      local style = seed % 2 == 0 and "emacs" or "vi"
      local config = ("local opt = require('lunette').opt; opt.scrollback, opt.copyKeys = 30, %q"):format(
        style
      )
      local screen <close> = rig.start(nil, { rows = 12, config = config })
      rig.lua(
        screen,
        "local pane = lunette.panes()[1]; pane:split { process = false }; pane.window:float { process = false, cols = 8, rows = 2 }"
      )
      local keys = {}
      for key in KEYS:gmatch("[^ ]+") do
        keys[#keys + 1] = key
      end
      math.randomseed(seed)
      for _ = 1, 40 do
        local text = {}
        for i = 1, 12 do
          text[i] = OUTPUT[math.random(#OUTPUT)]
        end
        rig.feed(screen, table.concat(text), "%" .. math.random(3))
        if math.random(5) == 1 then screen:resize(math.random(2, 14), math.random(2, 45)) end
        for _ = 1, 25 do
          if math.random(4) > 1 then
            screen:type(keys[math.random(#keys)])
          else
            local action = ({ "press", "drag", "release", "release", "up", "down" })[math.random(6)]
            screen:mouse(action, math.random(45), math.random(14), { alt = math.random(4) == 1 })
          end
        end
      end
      assert.is_true(rig.lua(screen, "return #lunette.clipboard.list()") > 0)
      assert.is_nil(screen.server:read(rig.lua(screen, "return lunette.info().log")))
    end)
  end
end)
