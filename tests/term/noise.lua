-- Random output for property tests, from math.random. It is dense in what makes an emulator go wrong.
local random = math.random
local noise = {}

local function pick(list)
  return list[random(#list)]
end

local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1] = word
  end
  return list
end

local GLYPHS = words(
  "a bc def 1 # é я 漢 字 ─ 😀 ❤ 𠀀 e\u{301} ハ\u{309a} ❤\u{fe0f} 🇩🇪 👍🏽 👨\u{200d}👩\u{200d}👧"
)
local PARTS = words(
  "\u{301} \u{200d} \u{fe0f} \u{e0067} 🇩 🏽 \u{85} \x80 \xc3 \xe6\xbc \xf0\x9f \xed\xa0\x80 \xc0\xaf \xe0\x80\x80 \x7f"
)
local CONTROLS = { "\r\n", "\r\n", "\n", "\r", "\b", "\t", "\a", "\14", "\15", "\24", "\0" }
local ESCAPES = words("7 8 D E M H 6 9 V W N (0 (B (B (B )0 *A = #8 c")
local FINALS =
  words([[@ A B C D E F G H H H I J K K L M P S T X Z a b d e g r s u n $x $z ${ $v $r $t '} '~ "q *x]])
local MODES = words("?1 ?5 ?6 ?7 ?7 ?25 ?41 ?45 ?47 ?69 ?69 ?1000 ?1006 ?1047 ?1048 ?1049 ?2004 4 20")
local STYLES = words("0 0 0 1 7 31 44 49 4:3 24 58:5:9 38;5;200 48;2;1;2;3 38:2::255:0:9 1;4;95")
local STRINGS = {
  "]8;;http://a\a",
  "]8;id=1;http://é\27\\",
  "]8;;\a",
  "]8;;\27\\",
  "]2;tîtle\a",
  "]133;A\a",
  "]133;C\a",
  "]4;1;#123\a",
  "]11;?\a",
  "P$qm\27\\",
  "_Gimage\27\\",
  "]0;cut",
  "[>1u",
  "[22t",
  "[?7s",
  "[?7r",
  "[1;",
  "",
}

local function repeated(count, make, separator)
  local parts = {}
  for i = 1, count do
    parts[i] = make()
  end
  return table.concat(parts, separator)
end

local function glyph()
  return pick(GLYPHS)
end

local function number()
  return pick({ "", random(0, 2), random(6), random(12), random(50), random(70000) })
end

local function piece()
  local roll = random(20)
  if roll <= 5 then return repeated(random(random(30)), glyph) end
  if roll <= 7 then return ("text and more "):rep(5):sub(1, random(70)) end
  if roll <= 9 then return pick(PARTS) end
  if roll <= 12 then return pick(CONTROLS) end
  if roll <= 13 then return "\27" .. pick(ESCAPES) end
  if roll <= 16 then return "\27[" .. repeated(pick({ 0, 1, 1, 2, 2, 7 }), number, ";") .. pick(FINALS) end
  if roll <= 17 then return "\27[" .. pick(MODES) .. pick({ "h", "l", "l" }) end
  if roll <= 19 then return "\27[" .. pick(STYLES) .. "m" end
  return "\27" .. pick(STRINGS)
end

---Anything at all, valid or not.
function noise.output(pieces)
  return repeated(pieces, piece)
end

---Styled lines, as a program that never moves the cursor prints them. They have no background, since
---scrolling would paint it up to the edge.
function noise.prose(lines)
  return repeated(lines, function()
    return repeated(random(0, 6), function()
      local style = pick({ "", "\27[" .. pick(STYLES) .. ";49m", "\27" .. STRINGS[random(4)] })
      return style .. repeated(random(8), glyph, pick({ "", " " }))
    end) .. "\27[m"
  end, "\r\n")
end

---Calls `test` once for each seed, and names the seed in a failure.
function noise.each(seeds, test)
  for seed = 1, seeds * (tonumber(os.getenv("LUNETTE_ROUNDS")) or 1) do
    math.randomseed(seed)
    local ok, failure = pcall(test)
    if not ok then
      error(("seed %d: %s"):format(seed, type(failure) == "table" and failure.message or failure), 0)
    end
  end
end

return noise
