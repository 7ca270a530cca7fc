local keys = require("tests.keys.native")
local vectors = require("tests.keys.vectors")

local function checker(encode)
  return function(modes, cases)
    for from, expected in pairs(cases) do
      assert.equal(("%q"):format(expected), ("%q"):format(encode(from, modes)), ("%q"):format(from))
    end
  end
end

local typed, named = checker(keys.encodeTyped), checker(keys.encodeId)

describe("a key for a pane", function()
  it("is what kitty sends, for every vector", function()
    for _, row in ipairs(vectors("encode")) do
      typed(
        { flags = tonumber(row.flags), appCursor = row.appcursor == "1" },
        { [row.outer_hex] = row.inner_hex }
      )
    end
  end)

  it("keeps the meaning of legacy bytes", function()
    local all = "é\27é\xff\27[25~"
    for byte = 0, 127 do
      all = all .. string.char(byte) .. "\27" .. string.char(byte) .. "\r"
    end
    typed({}, { [all] = all })
    typed({ modifyOtherKeys = 1 }, { [all] = all })
    typed({ modifyOtherKeys = 2 }, { ["a\t\r\127é\27j"] = "a\t\r\127é\27j" })
    typed({ modifyOtherKeys = 2 }, { ["\12\8\0"] = "\27[27;5;108~\27[27;5;104~\27[27;5;32~" })
    typed({ flags = 1 }, { ["\8\127\ré"] = "\8\127\ré", ["\27"] = "\27[27u", ["\1"] = "\27[97;5u" })
    typed({ flags = 5 }, { ["\27B"] = "\27[98:66;4u", ["\27!"] = "\27[33;3u", ["\27\r"] = "\27[13;3u" })
  end)

  it("is xterm's, whichever terminal it came from", function()
    typed(
      {},
      { ["\27[7~"] = "\27[H", ["\27[[A"] = "\27OP", ["\27Oa"] = "\27[1;5A", ["\27\27[3~"] = "\27[3;3~" }
    )
    typed(
      {},
      { ["\27[27;5;99~"] = "\3", ["\27[27;2;65~"] = "A", ["\27[27;6;95~"] = "\31", ["\27OA"] = "\27[A" }
    )
    typed(
      { flags = 1 },
      { ["\27[27;2;33~"] = "!", ["\27[27;6;65~"] = "\27[97;6u", ["\27[27;6;95~"] = "\27[95;5u" }
    )
    typed({}, { ["\27[27;6;67~"] = "\3", ["\27[27;5;67~"] = "\3" })
    typed({ flags = 1 }, { ["\27[27;2;13~"] = "\27[13;2u", ["\27[Z"] = "\27[9;2u" })
  end)

  it("follows the newline, backarrow and keypad modes", function()
    typed({ newline = true }, { ["\r"] = "\r\n" })
    typed({ backarrow = true }, { ["\127"] = "\8", ["\27[127;5u"] = "\127" })
    typed({ appKeypad = true }, { ["\27[57414u"] = "\27OM", ["\27Oq"] = "\27Oq", ["1"] = "1" })
    typed({ appKeypad = true }, { ["\27[57414;129u"] = "\r", ["\27[57419u"] = "\27[A" })
    typed({}, { ["\27Oq"] = "1" })
  end)

  it("follows modifyOtherKeys", function()
    local both = { ["\27[49;5u"] = "\27[27;5;49~", ["\27[13;2u"] = "\27[27;2;13~", ["\27[9;2u"] = "\27[Z" }
    both["\27[97:65;2u"], both["\27[1;5A"], both["\27[27u"] = "A", "\27[1;5A", "\27"
    typed({ modifyOtherKeys = 1 }, both)
    typed({ modifyOtherKeys = 2 }, both)
    typed({ modifyOtherKeys = 1 }, { ["\27[97;5u"] = "\1", ["\27[97;3u"] = "\27a" })
    typed({ modifyOtherKeys = 2 }, { ["\27[97;5u"] = "\27[27;5;97~", ["\27[97:65;6u"] = "\27[27;6;65~" })
    typed({ modifyOtherKeys = 2, flags = 1 }, { ["\27[97;5u"] = "\27[97;5u" })
  end)

  it("has event types only under flag 2", function()
    typed({ flags = 1 }, { ["\27[97;5:2u"] = "\27[97;5u", ["\27[97;5:3u"] = "" })
    typed(
      { flags = 3 },
      { ["\27[97;5:1u"] = "\27[97;5u", ["\27[1;1:3A"] = "\27[1;1:3A", ["\27[13;1:3u"] = "" }
    )
    typed({ flags = 2 }, { ["\27[97;5u"] = "\1", ["\27[97;5:2u"] = "\27[97;5:2u" })
  end)

  it("has alternates only under flag 4, and text only under flags 8 and 16", function()
    typed(
      { flags = 5 },
      { ["\27[1089:1057:99;6u"] = "\27[1089:1057:99;6u", ["\27[1089::99;5u"] = "\27[1089::99;5u" }
    )
    typed({ flags = 1 }, { ["\27[1089:1057:99;6u"] = "\27[1089;6u" })
    typed(
      { flags = 24 },
      { a = "\27[97;;97u", A = "\27[97;2;65u", ["é"] = "\27[233;;233u", ["\1"] = "\27[97;5u" }
    )
    typed({ flags = 17 }, { a = "a" })
  end)

  it("carries the locks only in the kitty protocol", function()
    typed({}, { ["\27[99;133u"] = "\3", ["\27[1;129A"] = "\27[A" })
    typed({ flags = 1 }, { ["\27[99;133u"] = "\27[99;133u", ["\27[13;129u"] = "\r" })
  end)

  it("may have no ID", function()
    typed(
      {},
      { ["\27[57376u"] = "\27[57376u", ["\27[57428;5u"] = "\27[57428;5u", ["\27[99;9u"] = "\27[99;9u" }
    )
    typed({}, { ["\27[1089::99;5u"] = "\3", ["\27[233;3u"] = "\27é", ["\27[233;5u"] = "\27[233;5u" })
    typed({ flags = 1 }, { ["\27[57441;2u"] = "" })
    typed({ flags = 8 }, { ["\27[57441;2u"] = "\27[57441;2u" })
  end)

  it("can be made from an ID", function()
    named(
      {},
      { a = "a", A = "A", ["shift+a"] = "A", ["shift+1"] = "!", ["é"] = "é", space = " ", esc = "\27" }
    )
    named({}, { ["ctrl+c"] = "\3", ["ctrl+_"] = "\31", ["alt+enter"] = "\27\r", ["shift+tab"] = "\27[Z" })
    named({ appCursor = true }, { up = "\27OA", f3 = "\27OR", ["ctrl+f3"] = "\27[13;5~", f12 = "\27[24~" })
    named({ flags = 13 }, { ["!"] = "\27[49:33;2u", enter = "\27[13u", ["shift+ctrl+a"] = "\27[97:65;6u" })
  end)
end)

describe("a mouse event for a pane", function()
  it("is sent only in the tracking modes that want it", function()
    local wanted = { [0] = "", [9] = "p", [1000] = "pr", [1002] = "prd", [1003] = "prdm" }
    for tracking, expected in pairs(wanted) do
      local sent = ""
      for _, action in ipairs({ "press", "release", "drag", "move" }) do
        local bytes = keys.encodeMouse(
          action,
          { button = action == "move" and 0 or 1 },
          { tracking = tracking }
        )
        sent = sent .. (bytes ~= "" and action:sub(1, 1) or "")
      end
      assert.equal(expected, sent)
    end
  end)

  it("comes in every encoding", function()
    local mouse = { button = 3, x = 299, y = 1, mods = 4 }
    local releases = {
      [0] = '\27[M3\255"',
      [1005] = '\27[M3\u{14c}"',
      [1006] = "\27[<18;300;2m",
      [1015] = "\27[51;300;2M",
      [1016] = "\27[<18;2996;31m",
    }
    for encoding, expected in pairs(releases) do
      local modes = { tracking = 1000, encoding = encoding, cellWidth = 10, cellHeight = 20 }
      assert.equal(expected, keys.encodeMouse("release", mouse, modes))
    end
    assert.equal('\27[M"\255"', keys.encodeMouse("press", mouse, { tracking = 9 }))
  end)

  it("reads back as the same event", function()
    for button = 1, 11 do
      local mouse = { button = button, x = 7, y = 9, mods = button % 8 }
      local bytes = keys.encodeMouse("press", mouse, { tracking = 1000, encoding = 1006 })
      assert.same({ ("press %d at 7,9 mods %d"):format(button, button % 8) }, keys.stream():push(bytes))
    end
  end)
end)
