-- Seeded output for floods, as a program in raw mode writes it to a terminal of at least 200x48.
--
-- As a script, it writes each workload to FOLDER/NAME.bin:
--   lua5.4 tests/bench/workloads.lua FOLDER [SEED] [MEGABYTES]

local random, concat = math.random, table.concat
local ROWS, COLS = 48, 200

local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1] = word
  end
  return list
end

local function pick(list)
  return list[random(#list)]
end

local LEVELS = words("INFO INFO INFO INFO DEBUG DEBUG WARN ERROR")
local MODULES = words("http.server db.pool auth cache scheduler mailer billing search storage queue.worker")
local WORDS = words([[
  request response handled started finished retrying connection closed opened timeout user session token
  refreshed query rows fetched written commit rollback upload download chunk index rebuilt job queued for
  from to with after before in on failed accepted rejected pending invoice order item cart payload bytes
]])
local FOREIGN = words([[
  привет мир соединение запрос ошибка готово файл 日本語 東京 接続 完了 ファイル を 開く 中文 服务器 请求 错误
  한국어 연결 완료 ελληνικά σφάλμα café naïve über 😀 🚀 🎉 📦 🔥 → ✓ │ ─
]] .. " e\u{301}te\u{301} n\u{303}u a\u{308}o\u{308} Vie\u{323}\u{302}t")
local CODE =
  words("if else for return static const int char size_t struct buf len ( ) { } = == + -> ; , 0 1 NULL")

local function phrase(list, count)
  local chosen = {}
  for i = 1, count do
    chosen[i] = list[random(#list)]
  end
  return concat(chosen, " ")
end

local function logLine(format, n)
  local ms = n * 37 + random(36)
  local time = ("2025-03-14 %02d:%02d:%02d.%03d"):format(
    ms // 3600000 % 24,
    ms // 60000 % 60,
    ms // 1000 % 60,
    ms % 1000
  )
  local text = phrase(WORDS, random(2, 7))
  return format:format(time, pick(LEVELS), pick(MODULES), text, random(0, 0xffffff), random(900))
end

local function rgb()
  return ("%d;%d;%d"):format(random(0, 255), random(0, 255), random(0, 255))
end

-- Each returns the nth piece of its workload.
local generators = {}

function generators.log(n)
  return logLine("%s %-5s [%s] %s id=%06x %dms\r\n", n)
end

function generators.color(n)
  local level = "\27[1;3" .. random(6) .. "m%-5s\27[0m"
  return logLine(
    "\27[90m%s\27[0m " .. level .. " [\27[38;5;110m%s\27[39m] %s id=\27[36m%06x\27[m %dms\r\n",
    n
  )
end

function generators.unicode()
  return phrase(FOREIGN, random(6, 18)) .. "\r\n"
end

local THEME = words("198;120;221 97;175;239 152;195;121 229;192;123 224;108;117 171;178;191 92;99;112")

function generators.editor(n)
  local row = { n == 1 and "\27[?1049h" or "" }
  row[2] = ("\27[%d;1H\27[48;2;40;44;52m\27[38;2;75;82;99m%4d "):format(random(ROWS), random(9999))
  row[3] = ("    "):rep(random(0, 4))
  for _ = 1, random(2, 9) do
    row[#row + 1] = ("\27[38;2;%sm%s "):format(pick(THEME), phrase(CODE, random(3)))
  end
  return concat(row) .. "\27[K\27[m"
end

function generators.cells(n)
  local row = { ("\27[%d;1H"):format((n - 1) % ROWS + 1) }
  for x = 1, COLS do
    row[x + 1] = ("\27[38;2;%s;48;2;%sm%c"):format(rgb(), rgb(), random(97, 122))
  end
  return concat(row) .. "\27[m"
end

function generators.region(n)
  return (n == 1 and ("\27[2;%dr\27[%d;1H"):format(ROWS - 1, ROWS - 1) or "") .. generators.log(n)
end

function generators.short(n)
  return ("%d\r\n%d\r\ny\r\n%d\r\n"):format(n % 1000, random(99), random(9))
end

function generators.links(n)
  local row = {}
  for i = 1, 12 do
    local name = ("%s-%04x"):format(pick(WORDS), random(0, 0xffff))
    row[i] = ("\27]8;;https://example.com/%d/%s\27\\%s\27]8;;\27\\"):format(n, name, name)
  end
  return concat(row, " ") .. "\r\n"
end

local workloads = {
  -- The set that the flood targets are about.
  names = { "log", "color", "unicode", "editor", "cells", "region", "short" },
}

---Returns whole pieces of a workload, until `enough(count, bytes)`.
local function generate(name, seed, enough)
  local generator = assert(generators[name], "there is no such workload")
  math.randomseed(seed)
  local pieces, size = {}, 0
  repeat
    local piece = generator(#pieces + 1)
    pieces[#pieces + 1], size = piece, size + #piece
  until enough(#pieces, size)
  return concat(pieces)
end

---Returns at least `size` bytes, ending between sequences.
function workloads.bytes(name, seed, size)
  return generate(name, seed, function(_, bytes)
    return bytes >= size
  end)
end

function workloads.lines(name, seed, lines)
  return generate(name, seed, function(count)
    return count >= lines
  end)
end

if ... == "tests.bench.workloads" then return workloads end

local folder = assert(arg[1], "usage: workloads.lua FOLDER [SEED] [MEGABYTES]")
for name in pairs(generators) do
  local file <close> = assert(io.open(("%s/%s.bin"):format(folder, name), "wb"))
  assert(file:write(workloads.bytes(name, tonumber(arg[2]) or os.time(), (tonumber(arg[3]) or 8) * 1e6)))
end
