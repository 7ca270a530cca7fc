local bindings = require("tests.keys.native")
local keys = require("lunette.natives")
local noise = require("tests.keys.noise")
local vectors = require("tests.keys.vectors")

local function parses(cases, kitty)
  for data, id in pairs(cases) do
    assert.equal(id or nil, keys.parseKey(data, kitty), ("%q"):format(data))
  end
end

local function matches(expected, data, kitty, ...)
  for _, id in ipairs({ ... }) do
    assert.equal(expected, keys.matchesKey(data, id, kitty), ("%q against %q"):format(data, id))
  end
end

describe("parseKey", function()
  it("gives the answer of every vector", function()
    for _, row in ipairs(vectors("decode")) do
      parses({ [row.hex] = row.key ~= "-" and row.key }, row.kitty == "1")
    end
  end)

  it("names single bytes", function()
    parses({ ["\0"] = "ctrl+space", ["\8"] = "backspace", ["\n"] = "ctrl+j", ["\28"] = "ctrl+\\" })
    parses({ A = "A", ["-"] = "-", [" "] = "space", ["\x80"] = false, ["é"] = false, [""] = false })
  end)

  it("knows the sequences of rxvt, Konsole, the Linux console and the keypad", function()
    parses({ ["\27[2$"] = "shift+insert", ["\27[24@"] = "shift+ctrl+f12", ["\27[e"] = "shift+clear" })
    parses({
      ["\27Od"] = "ctrl+left",
      ["\27O8S"] = "shift+ctrl+alt+f4",
      ["\27O9P"] = false,
      ["\27O2A"] = false,
    })
    parses({ ["\27[[E"] = "f5", ["\27[[6~"] = "pageDown", ["\27[G"] = "clear", ["\27OG"] = false })
    parses({ ["\27Oy"] = "9", ["\27Ol"] = ",", ["\27OX"] = "=", ["\27OM"] = "enter", ["\27[02$"] = false })
  end)

  it("reads an ESC in front as alt, unless the kitty protocol is active", function()
    local prefixed = { ["\27B"] = "shift+alt+b", ["\27\27"] = "alt+escape", ["\27["] = "alt+[" }
    prefixed["\27\27[Z"], prefixed["\27\27OM"] = "shift+alt+tab", "alt+enter"
    parses(prefixed, false)
    for data in pairs(prefixed) do
      parses({ [data] = false }, true)
    end
    parses({ ["\27\r"] = "alt+enter", ["\27\t"] = "alt+tab", ["\27\8"] = "alt+backspace" }, true)
    parses({ ["\27\27[1;5A"] = false, ["\27\27[97u"] = false, ["\27\27a"] = false }, false)
  end)

  it("needs every part of modifyOtherKeys", function()
    parses({ ["\27[27;5;99~"] = "ctrl+c", ["\27[27;6;67~"] = "shift+ctrl+c", ["\27[27;5;9"] = false })
    parses({ ["\27[27;5~"] = false, ["\27[27;;99~"] = false, ["\27[27;5:1;99~"] = false })
  end)

  it("follows the kitty protocol's modifiers and events", function()
    parses({
      ["\27[97;197u"] = "ctrl+a",
      ["\27[97;9u"] = false,
      ["\27[97;257u"] = false,
      ["\27[97;0u"] = false,
    })
    parses({ ["\27[97;1:2u"] = "a", ["\27[97;1:3u"] = false, ["\27[97;1:0u"] = false, ["\27[97;:1u"] = "a" })
    parses({ ["\27[97:;;u"] = "a", ["\27[97::u"] = false, ["\27[3;~"] = false, ["\27[1;A"] = false })
    parses({
      ["\27[1A"] = false,
      ["\27[2;5A"] = false,
      ["\27[57427;5~"] = "ctrl+clear",
      ["\27[57352u"] = false,
    })
    parses({ ["\27[97:1114112u"] = false, ["\27[97;1;97:1114112u"] = false, ["\27[65;5u"] = "ctrl+a" })
  end)

  it("names the code, then the base layout, then the text", function()
    parses({ ["\27[49:33;2u"] = "shift+1", ["\27[1089::99;5u"] = "ctrl+c", ["\27[107::118;5u"] = "ctrl+k" })
    parses({ ["\27[57400::97u"] = "1", ["\27[97;65;65u"] = "A", ["\27[97;2;66u"] = "shift+a" })
    parses({ ["\27[97;;66:67u"] = "a", ["\27[0;;32u"] = "space" })
  end)
end)

describe("matchesKey", function()
  it("gives the answer of every vector", function()
    for _, row in ipairs(vectors("match")) do
      matches(row.expected == "1", row.hex, row.kitty == "1", row.keyId)
    end
  end)

  it("takes IDs as people write them", function()
    matches(true, "\27[43;7u", true, "alt+ctrl++", " Ctrl + ALT + + ", "ctrl+alt+PLUS")
    matches(false, "\27[43;5u", true, "ctrl+", "+ctrl", "ctrl+++", "", " ", "ctrl+\0", "control++")
    matches(true, "A", false, "A", "shift+a", "Shift+A")
    matches(false, "A", false, "a")
    matches(true, "\3", false, "Ctrl+C")
  end)

  it("has no IDs beyond those of parseKey", function()
    matches(false, "\27[99;9u", true, "super+c", "c")
    matches(false, "é", false, "é")
  end)

  it("accepts the shifted symbol, but assumes no layout", function()
    matches(true, "\27[61:43;6u", true, "shift+ctrl+=", "ctrl++")
    matches(true, "\27[1078:58;6u", true, "ctrl+:")
    matches(false, "\27[61:43;5u", true, "ctrl++")
    matches(false, "\27[97:65;6u", true, "ctrl+a")
    matches(false, "%", false, "shift+5")
  end)

  it("accepts other readings of a byte only without the kitty protocol", function()
    local others = { ["\0"] = "@", ["\8"] = "h", ["\t"] = "i", ["\r"] = "m", ["\27"] = "[", ["\31"] = "/" }
    for data, name in pairs(others) do
      matches(true, data, false, "ctrl+" .. name)
      matches(true, "\27" .. data, false, "ctrl+alt+" .. name)
      matches(false, data, true, "ctrl+" .. name)
    end
    matches(false, "\27[Z", false, "shift+ctrl+i")
    matches(false, "\27OM", false, "ctrl+m")
  end)

  it("matches any bytes that parse against their own ID", function()
    math.randomseed(1)
    local parsed = 0
    for _ = 1, 200000 do
      local data, kitty = (math.random(2) == 1 and "\27[" or "") .. noise(math.random(5)), math.random(2) == 1
      local id = keys.parseKey(data, kitty)
      if id then
        parsed = parsed + 1
        if not keys.matchesKey(data, id, kitty) then matches(true, data, kitty, id) end
      end
    end
    assert.is_true(parsed > 5000)
  end)
end)

describe("the lower-level key functions", function()
  it("give the fields of a kitty sequence", function()
    local full = { codepoint = 1089, shiftedKey = 1057, baseLayoutKey = 99, modifier = 9, eventType = 3 }
    assert.same(full, keys.parseKittySequence("\27[1089:1057:99;74:3u"))
    assert.same({ codepoint = 57376, modifier = 0 }, keys.parseKittySequence("\27[57376u"))
    local codes =
      { ["1;1A"] = -1, ["1;1D"] = -4, ["3~"] = -10, ["8~"] = -15, ["57427~"] = -16, ["24~"] = -31 }
    for rest, code in pairs(codes) do
      assert.same({ codepoint = code, modifier = 0 }, keys.parseKittySequence("\27[" .. rest))
    end
    for _, data in ipairs({ "a", "\27[A", "\27[3$", "\27\27[3~", "\27[25~", "\27[27;5;99~" }) do
      assert.is_nil(keys.parseKittySequence(data))
    end
  end)

  it("match a kitty sequence by numbers", function()
    assert.is_true(keys.matchesKittySequence("\27[99;69:2u", 99, 4 + 128))
    assert.is_true(keys.matchesKittySequence("\27[1089::99;5u", 99, 4))
    assert.is_true(keys.matchesKittySequence("\27[1089::99;5u", 1089, 4))
    assert.is_false(keys.matchesKittySequence("\27[107::118;5u", 118, 4))
    assert.is_false(keys.matchesKittySequence("\27[99;5:3u", 99, 4))
    assert.is_false(keys.matchesKittySequence("\27[99;13u", 99, 4))
  end)

  it("match the legacy table by the exact ID", function()
    assert.is_true(keys.matchesLegacySequence("\27[5^", "ctrl+pageUp"))
    local near = { ["\27[5~"] = "pageup", ["\27OM"] = "return", ["\t"] = "tab", ["\27[1;5A"] = "ctrl+up" }
    near["\27\27[A"] = "alt+up"
    for data, name in pairs(near) do
      assert.is_false(keys.matchesLegacySequence(data, name))
    end
  end)

  it("name the argument of a wrong type", function()
    local function raises(name, fn, ...)
      assert.matches(name .. " must be", select(2, pcall(fn, ...)))
    end
    raises("data", keys.parseKey, 27)
    raises("kittyProtocolActive", keys.parseKey, "a", "yes")
    raises("keyId", keys.matchesKey, "a")
    raises("data", keys.parseKittySequence, {})
    raises("expectedCodepoint", keys.matchesKittySequence, "a", "97", 0)
    raises("expectedModifier", keys.matchesKittySequence, "a", 97, 0.5)
    raises("keyName", keys.matchesLegacySequence, "a", true)
  end)
end)

describe("the IDs of bindings", function()
  it("have one form for all spellings", function()
    local spellings = { ["Shift+g"] = "G", G = "G", ["Alt+Ctrl+Esc"] = "ctrl+alt+escape", PAGEUP = "pageUp" }
    spellings["super+shift+K"], spellings["alt+é"] = "shift+super+k", "alt+é"
    for id, expected in pairs(spellings) do
      assert.equal(expected, bindings.canonical(id))
    end
    for _, id in ipairs({ "f13", "hyper+a", "éé", "\xff", "\1", "ctrl+" }) do
      assert.is_nil(bindings.canonical(id))
    end
  end)

  it("list a key's own first, and say what it types", function()
    assert.same({ { "ctrl+_", "ctrl+-", "ctrl+/" }, "" }, { bindings.readings("\31") })
    assert.same({ { "ctrl+c", "ctrl+с" }, "" }, { bindings.readings("\27[1089::99;5u", true) })
    assert.same({ { "shift+alt+é", "alt+É" }, "" }, { bindings.readings("\27[233:201;4u", true) })
    assert.same({ { "shift+5", "%" }, "%" }, { bindings.readings("\27[53:37;2u", true) })
    assert.same({ { "A" }, "A" }, { bindings.readings("\27[27;2;65~") })
    assert.same({ { "漢" }, "漢" }, { bindings.readings("漢") })
    assert.same({ { "7" }, "7" }, { bindings.readings("\27[57406u", true) })
    assert.same({ { "super+c" }, "" }, { bindings.readings("\27[99;9u", true) })
    for _, data in ipairs({ "\27[99;1:3u", "\27[99;17u", "\27[57376u" }) do
      assert.same({ {}, "" }, { bindings.readings(data, true) })
    end
  end)
end)
