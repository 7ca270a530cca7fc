-- lua5.4 cmake/stylua.lua check|format FILE...: runs StyLua on Lua 5.4.
--
-- conda-forge builds StyLua for the syntax of Lua 5.1 only. So newer syntax is disguised as 5.1 of
-- about the same width and precedence, and put back afterwards. StyLua never reorders operators,
-- so their order says which stand-in was which.

local STAND_INS = { ["//"] = "/", ["<<"] = "..", [">>"] = "..", ["&"] = "..", ["|"] = "..", ["~"] = ".." }
local TRACKED = { ["/"] = true, [".."] = true, ["#"] = true }
local BEFORE_OPERAND = " and elseif if in not or return until while "

local function endOfString(source, at)
  local quote, position = source:sub(at, at), at + 1
  while true do
    position = assert(source:find("[\\" .. quote .. "]", position))
    if source:sub(position, position) == quote then return position end
    position = position + 2
  end
end

---Returns the kind of the token that starts at `at`, and where it ends.
local function scan(source, at)
  local dashes, level = source:match("^(%-?%-?)%[(=*)%[", at)
  if level and dashes ~= "-" then
    return dashes == "" and "value" or "blank", select(2, source:find("]" .. level .. "]", at, true))
  elseif source:find("^[\"']", at) then
    return "value", endOfString(source, at)
  end
  for _, rule in ipairs({
    { "blank", "^%s+" },
    { "blank", "^%-%-[^\n]*" },
    { "disguised", "^goto%s+[%w_]+" },
    { "disguised", "^::[%w_]+::" },
    { "disguised", "^<close>" },
    { "disguised", "^<const>" },
    { "value", "^[%w_]+" },
    { "value", "^%.%.%." },
    { "value", "^[%)%]}]" },
    { "operator", "^[~<>=]=" },
    { "operator", "^([./<>])%1" },
    { "operator", "^." },
  }) do
    local _, last = source:find(rule[2], at)
    if last then return rule[1], last end
  end
end

---Replaces each token with what `change(token, kind, followsValue)` returns, if anything.
local function rewrite(source, change)
  local out, at, followsValue = {}, 1, false
  while at <= #source do
    local kind, last = scan(source, at)
    local token = source:sub(at, last)
    out[#out + 1] = change(token, kind, followsValue) or token
    if kind ~= "blank" then
      followsValue = kind == "value" and not BEFORE_OPERAND:find(" " .. token .. " ", 1, true)
    end
    at = last + 1
  end
  return table.concat(out)
end

local function disguise(source)
  local operators = {}
  local disguised = rewrite(source, function(token, kind, followsValue)
    if kind == "disguised" then
      return (token:gsub("^goto%s+(.*)", "G0_%1()"):gsub("^::(.*)::", "L0_%1()"):gsub("^<(.*)>", "\0%1"))
    end
    local standIn = token == "~" and not followsValue and "#" or STAND_INS[token]
    if standIn or TRACKED[token] then operators[#operators + 1] = token end
    return standIn and " " .. standIn .. " "
  end)
  return disguised:gsub("%s*\0", "_0_"):gsub("\\z\n", "\\z_0_\\\n"), operators
end

local function restore(source, operators)
  local count = 0
  source = rewrite(source, function(token)
    if not TRACKED[token] then return end
    count = count + 1
    return operators[count]
  end)
  assert(count == #operators, "StyLua changed the number of operators")
  return (
    source
      :gsub("%f[%w]G0_([%w_]+)%(%)", "goto %1")
      :gsub("\\z_0_\\\n", "\\z\n")
      :gsub("%f[%w]L0_([%w_]+)%(%)", "::%1::")
      :gsub("_0_(c[lo][on]s[et])%f[^%w_]", " <%1>")
  )
end

local function write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

local scratch = os.tmpname()

local function process(path, mode)
  assert(loadfile(path))
  local file <close> = assert(io.open(path, "rb"))
  local source = file:read("a")
  local disguised, operators = disguise(source)
  write(scratch, disguised)
  local stylua = assert(io.popen("stylua --config-path .stylua.toml - <" .. scratch))
  local formatted = stylua:read("a")
  assert(stylua:close(), "StyLua cannot read it")
  formatted = restore(formatted, operators)
  if formatted == source then return end
  write(mode == "format" and path or scratch, formatted)
  if mode == "format" then return end
  os.execute(("diff -u '%s' %s"):format(path, scratch))
  error("is not formatted; run ./dev format", 0)
end

local clean = true
for i = 2, #arg do
  local ok, message = pcall(process, arg[i], arg[1])
  if not ok then io.stderr:write(arg[i], ": ", message, "\n") end
  clean = clean and ok
end
os.remove(scratch)
os.exit(clean)
