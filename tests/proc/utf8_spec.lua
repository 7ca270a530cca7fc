local native = require("tests.proc.native")

local function repair(...)
  return table.concat({ native.repair(...) })
end

---The rule, put another way: a maximal invalid subsequence is the longest start that could still become a character.
local function reference(bytes)
  local function couldComplete(start)
    for _, filler in ipairs({ "\x80", "\xbf" }) do
      for count = 1, 3 do
        if utf8.len(start .. filler:rep(count)) == 1 then return true end
      end
    end
    return false
  end
  local out, at = {}, 1
  while at <= #bytes do
    local length = 1
    while at + length <= #bytes and couldComplete(bytes:sub(at, at + length)) do
      length = length + 1
    end
    local whole = utf8.len(bytes:sub(at, at + length)) == 1
    local piece = bytes:sub(at, at + length - (whole and 0 or 1))
    out[#out + 1], at = utf8.len(piece) == 1 and piece or "\u{fffd}", at + #piece
  end
  return table.concat(out)
end

describe("the repair of UTF-8", function()
  it("replaces each maximal invalid subsequence once", function()
    for bytes, text in pairs({
      ["a\0é€😀"] = "a\0é€😀",
      ["\x80\xbf"] = "??",
      ["\xc0\xaf"] = "??",
      ["\xe0\x80\x80"] = "???",
      ["\xed\xa0\x80"] = "???",
      ["\xf4\x90\x80\x80"] = "????",
      ["\xf0\x9f\x98a"] = "?a",
      ["\xe2\x82\xe2\x82\xac"] = "?€",
      ["a\xf0\x9f\x98"] = "a?",
    }) do
      assert.equal(text:gsub("%?", "\u{fffd}"), repair(bytes))
    end
  end)

  it("gives the same valid text wherever the stream is split", function()
    local seed = tonumber(os.getenv("LUNETTE_SEED")) or 1
    math.randomseed(seed)
    local parts = { "a", "\0", "12345678", "é", "€", "😀", "\u{10ffff}", "\u{d7ff}" }
    for byte in ("\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff"):gmatch(".") do
      parts[#parts + 1] = byte
    end
    for _ = 1, 3000 do
      local bytes = ""
      for _ = 1, math.random(12) do
        bytes = bytes .. parts[math.random(#parts)]
      end
      local expected, message = reference(bytes), ("seed %d: %q"):format(seed, bytes)
      for cut = 0, #bytes do
        assert(expected == repair(bytes:sub(1, cut), bytes:sub(cut + 1)), message)
      end
      local pieces, at = {}, 1
      while at <= #bytes do
        pieces[#pieces + 1] = bytes:sub(at, at + math.random(-1, 2))
        at = at + #pieces[#pieces]
      end
      local chunks = { native.repair(table.unpack(pieces)) }
      assert.equal(expected, table.concat(chunks), message)
      for _, chunk in ipairs(chunks) do
        assert(utf8.len(chunk), message)
      end
    end
  end)
end)
