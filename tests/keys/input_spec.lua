local keys = require("tests.keys.native")
local noise = require("tests.keys.noise")
local vectors = require("tests.keys.vectors")

local WAIT = {} -- stands for a pause that is longer than the stream's timeout

---Returns the events of these reads and pauses, with the parts of a paste joined.
local function events(...)
  local stream, all = keys.stream(), {}
  for _, step in ipairs({ ... }) do
    for _, event in ipairs(step == WAIT and stream:expire() or stream:push(step)) do
      if event:find("^pasted ") and all[#all]:find("^pasted ") then
        all[#all] = all[#all] .. event:sub(#"pasted " + 1)
      else
        all[#all + 1] = event
      end
    end
  end
  return all
end

local function timeoutAfter(bytes)
  local stream = keys.stream()
  stream:push(bytes)
  return stream:timeoutMs()
end

describe("the input stream", function()
  it("cuts keys of every form out of one read", function()
    assert.same({ "a", "up", "é", "alt+b", "shift+insert", "f1" }, events("a\27[Aé\27b\27[2$\27[[A"))
    assert.same({ "ctrl+f1", "alt+down", "ctrl+tab" }, events("\27O5P\27\27[B\27[27;5;9~"))
    assert.same({ "super+a", "alt+é" }, events("\27[97;9u\27é"))
  end)

  it("finds every key that parseKey knows", function()
    for _, row in ipairs(vectors("decode")) do
      if row.key ~= "-" then assert.same({ keys.canonical(row.key) }, events(row.hex, WAIT)) end
    end
  end)

  it("holds a lone ESC for under 20 ms, and the kitty protocol's not at all", function()
    assert.is_true(timeoutAfter("\27") < 20)
    assert.same({}, events("\27"))
    assert.same({ "escape" }, events("\27", WAIT))
    assert.same({ "escape" }, events("\27[27u"))
    assert.equal(-1, timeoutAfter("\27[27u"))
  end)

  it("tells Escape from a sequence that follows it", function()
    assert.same({ "escape", "focus 1", "escape", "ctrl+up" }, events("\27\27[I\27\27[1;5A"))
    assert.same({ "escape", "press 1 at 0,0 mods 0" }, events("\27\27[<0;1;1M"))
  end)

  it("takes an introducer for alt when no sequence follows", function()
    assert.same({ "alt+[", "shift+alt+o", "alt+escape" }, events("\27[", WAIT, "\27O", WAIT, "\27\27", WAIT))
    assert.same({ "alt+]", "x", "shift+alt+p", "x", "alt+_", "x" }, events("\27]x\27Px\27_x"))
    assert.same({ "shift+alt+o", "h", "alt+[", "enter" }, events("\27Oh\27[\r"))
  end)

  it("learns from the terminal's answer that the kitty protocol is active", function()
    local stream = keys.stream()
    assert.is_false(stream:kittyActive())
    assert.same({}, stream:push("\27[?5u"))
    assert.is_true(stream:kittyActive())
    stream:push("\27[?0u")
    assert.is_false(stream:kittyActive())
  end)

  it("passes on invalid UTF-8 and keys without a name", function()
    assert.same({ "unnamed \xe9", "a", "unnamed \xff" }, events("\xe9a\xff"))
    assert.same({ "unnamed \xe6", "unnamed \xbc" }, events("\xe6\xbc", WAIT))
    assert.same({ "unnamed \27[25~", "unnamed \27[57428u" }, events("\27[25~\27[57428u"))
  end)

  it("reads the mouse in SGR and X10 form", function()
    assert.same({ "press 3 at 299,1 mods 5" }, events("\27[<22;300;2M"))
    assert.same({ "drag 1 at 0,2 mods 0", "move 0 at 0,0 mods 2" }, events("\27[<32;-4;3M\27[<43;1;1M"))
    assert.same({ "press 5 at 4,2 mods 0", "release 8 at 0,0 mods 0" }, events("\27[<65;5;3M\27[<128;1;1m"))
    assert.same({ "press 2 at 167,0 mods 0", "release 2 at 223,0 mods 0" }, events("\27[M!\xc8!\27[M#\0!"))
  end)

  it("reads the answers that it knows, and drops the rest", function()
    assert.same({ "color 257 #1a2b3c" }, events("\27]11;rgb:1a1a/2b2b/3c3c\27\\"))
    assert.same(
      { "color 9 #ff8000", "color 258 #010203" },
      events("\27]4;9;rgb:f/80/000\a\27]12;rgb:01/02/03\a")
    )
    assert.same({ "cell 9x18", "theme changed", "focus 0" }, events("\27[6;18;9t\27[?997;2n\27[O"))
    local others =
      "\27[?62;22c\27[>1;2;3c\27[?2026;2$y\27[24;80R\27P>|name\27\\\27_Gi=1;OK\27\\\27]4;999;rgb:0/0/0\a"
    assert.same({ "x" }, events(others .. "\27[201~x"))
  end)

  it("never makes text of a sequence that is split by a pause", function()
    assert.is_true(timeoutAfter("\27[<65;5") > 200)
    for _, sequence in ipairs({ "\27[<65;5;3M", "\27[?62;22c", "\27]11;rgb:00/00/00\27\\", "\27[1;5A" }) do
      for cut = 1, #sequence - 1 do
        local got = events(sequence:sub(1, cut), WAIT, sequence:sub(cut + 1))
        if cut <= 2 then table.remove(got, 1) end -- it had to be taken for a key
        assert.same(events(sequence), got)
      end
    end
  end)

  it("leaves alone what a person types after Escape", function()
    assert.same({ "escape", "[", "A" }, events("\27", WAIT, "[A"))
    assert.same({ "escape", "O", "p" }, events("\27", WAIT, "Op"))
    assert.same({ "escape", "]", "1" }, events("\27", WAIT, "]1"))
  end)

  it("is not locked by a sequence that never ends", function()
    assert.same({ "h", "i" }, events("\27[<65;5", WAIT, "hi"))
    assert.same({ "h", "i" }, events("\27]11;rgb", WAIT, "hi"))
    assert.same({ "ctrl+c", "up" }, events("\27]11;rgb\3\27P1$r\27[A"))
    assert.same({ "x" }, events("\27]52;c;" .. ("QUJD"):rep(50000) .. "\ax"))
    assert.same({ "x" }, events("\27[" .. ("1;"):rep(50000) .. "ux"))
  end)

  it("streams a paste, whatever is in it", function()
    local text = "\2d\27[A\27[20\xff\r\n\27"
    assert.same(
      { "begin paste", "pasted " .. text, "end paste", "x" },
      events("\27[200~" .. text .. "\27[201~x")
    )
    local stream, part = keys.stream(), ("x"):rep(65536)
    stream:push("\27[200~")
    for _ = 1, 200 do
      assert.same({ "pasted " .. part }, stream:push(part))
    end
  end)

  it("lets no bracket form inside a paste", function()
    assert.same({ "begin paste", "pasted \27[20^[[200~1~" }, events("\27[200~\27[20\27[200~1~"))
  end)

  it("ends a paste that has no end", function()
    assert.is_true(timeoutAfter("\27[200~abc") >= 10000)
    assert.same({ "begin paste", "pasted abc", "end paste", "x" }, events("\27[200~abc\27[2", WAIT, "x"))
  end)

  it("gives the same events wherever the reads are split", function()
    math.randomseed(2)
    for round = 1, 5000 do
      local bytes = noise(math.random(20)) .. ("1"):rep(round % 50 == 0 and math.random(600) or 0) .. noise(5)
      local steps, at = {}, 1
      while at <= #bytes do
        steps[#steps + 1] = bytes:sub(at, at + math.random(0, 4))
        at = at + #steps[#steps]
      end
      steps[#steps + 1] = WAIT
      assert.same(events(bytes, WAIT), events(table.unpack(steps)), ("%q"):format(bytes))
    end
  end)
end)
