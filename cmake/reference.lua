-- Writes docs/reference.md from the LuaCATS annotations of lua/lunette. With --check, it fails if that is out of date.
-- What is public is what can be reached from the class `lunette`.
local OUTPUT = "docs/reference.md"

local HEAD = [[
# Lua reference

Everything in `require "lunette"`. [Configuration](configuration.md) explains how the parts fit together. Indexes start
at 1, times are milliseconds, patterns are PCRE2, and `?` marks what may be nil.

`./dev docs` generates this page from the annotations in `lua/lunette`.
]]

-- These come first. The other types follow by name.
local FIRST = "lunette Options EventName Event Context Pane Window Session Client Handle"

---Classes and aliases by their full names.
local types = {}

---The class of each event's payload.
local payloads = {}

---Splits "TYPE the rest". A type has spaces only inside brackets and quotes, or after a colon or comma.
local function splitType(text)
  local depth, quoted = 0, false
  for at, char in text:gmatch("()(.)") do
    quoted = quoted ~= (char == '"')
    if not quoted then
      depth = depth + (char:find("[({[<]") and 1 or char:find("[)}%]>]") and -1 or 0)
      if char == " " and depth == 0 and not text:sub(at - 1, at - 1):find("[:,]") then
        return text:sub(1, at - 1), text:sub(at + 1)
      end
    end
  end
  return text, ""
end

local function declare(name, doc)
  types[name] = types[name]
    or { name = name, doc = "", parents = {}, fields = {}, functions = {}, values = {} }
  types[name].doc = types[name].doc .. doc
  return types[name]
end

local function readMember(text)
  local name, optional, rest = text:match("^(%S-)(%??) (.*)")
  local kind, doc = splitType(rest)
  return { name = name, optional = optional, type = kind, doc = doc }
end

---Each reads the rest of its line into a block of comments.
local TAGS = {}

function TAGS.class(block, text)
  block.type = declare(text:match("^[%w.]+"), block.doc)
  for parent in (text:match(":(.*)") or ""):gmatch("[%w.]+") do
    table.insert(block.type.parents, parent)
  end
end

function TAGS.alias(block, text)
  block.type = declare(text:match("^%S+"), block.doc)
  block.type.alias = text:match(" (.*)")
end

function TAGS.field(block, text)
  if text:find("^package ") or text:find("^private ") or text:find("^%[%d") or text:find("not for users") then
    return
  end
  table.insert(block.type.fields, readMember(text))
end

function TAGS.param(block, text)
  table.insert(block.params, readMember(text))
end

TAGS["return"] = function(block, text)
  local kind, rest = splitType(text)
  local name, doc = rest:match("^(%S*) ?(.*)")
  table.insert(block.returns, { name = name, optional = "", type = kind, doc = doc })
end

function TAGS.overload(_, text)
  local event, class = text:match('^fun%(name: "(%w+)", fn: fun%(event: ([%w.]+)%)')
  if event then payloads[event] = class end
end

function TAGS.private(block)
  block.hidden = true
end
TAGS.package = TAGS.private

local function readFile(path)
  local classes, block = {}, nil -- by the variable that holds each
  for line in io.lines(path) do
    local comment = line:match("^%-%-%-(.*)")
    if comment then
      block = block or { doc = "", params = {}, returns = {} }
      local tag, text = comment:match("^@(%w+) ?(.*)")
      local value, about = comment:match('^| *(%b"") *#? *(.*)')
      if value then
        table.insert(block.type.values, { value = value, doc = about })
      elseif not tag then
        block.doc = block.doc .. comment .. "\n"
      elseif TAGS[tag] then
        TAGS[tag](block, text)
      end
    else
      local variable = line:match("^local (%w+) =")
      if variable and block and block.type then classes[variable] = block.type end
      local holder, dot, name, params = line:match("^function (%w+)([.:])(%w+)(%b())")
      if classes[holder] and not (block and block.hidden) then
        block = block or { doc = "", params = {}, returns = {} }
        block.dot, block.name, block.signature = dot, name, params
        table.insert(classes[holder].functions, block)
      end
      block = nil
    end
  end
end

local function isModule(name)
  return not name:find("%.%u")
end

local function title(name)
  return isModule(name) and name or name:match("[^.]*$")
end

local function link(name)
  return ("[%s](#%s)"):format(title(name), title(name):lower():gsub("%.", ""))
end

---The public types, in the order that they were met.
local reached = {}

local function reach(name)
  if not types[name] then error(name .. " is used but not declared", 0) end
  if not reached[name] then
    reached[name], reached[#reached + 1] = true, name
  end
  return link(name)
end

local function cell(text)
  return (text:gsub("\n", " "):gsub("|", "\\|"))
end

local function showType(text)
  return (text:gsub("[<[]", "\\%0"):gsub("lunette%.[%w.]*%w", reach))
end

local function addTable(out, heads, items, cells)
  if #items == 0 then return end
  local rows = { "| " .. table.concat(heads, " | ") .. " |", ("|---"):rep(#heads) .. "|" }
  for _, item in ipairs(items) do
    local row = cells(item)
    for i = 1, #heads do
      row[i] = cell(row[i])
    end
    rows[#rows + 1] = "| " .. table.concat(row, " | ", 1, #heads) .. " |"
  end
  out[#out + 1] = table.concat(rows, "\n")
end

local function describeMember(member, prefix)
  local name = member.name ~= "" and ("`%s%s` "):format(member.name, member.optional) or ""
  return ("- %s%s%s%s"):format(
    prefix,
    name,
    showType(member.type),
    member.doc ~= "" and ": " .. member.doc or ""
  )
end

local function addFunction(out, class, fn)
  local holder = title(class.name)
  if fn.dot == ":" then holder = holder:gsub("^.", string.lower) end
  out[#out + 1] = ("### `%s%s%s%s`"):format(holder, fn.dot, fn.name, fn.signature)
  out[#out + 1] = fn.doc ~= "" and fn.doc:sub(1, -2) or nil
  local lines = {}
  for _, param in ipairs(fn.params) do
    lines[#lines + 1] = describeMember(param, "")
  end
  for _, result in ipairs(fn.returns) do
    lines[#lines + 1] = describeMember(result, "returns ")
  end
  out[#out + 1] = lines[1] and table.concat(lines, "\n")
end

local function section(class)
  local out, parents = { "## " .. title(class.name) }, {}
  out[#out + 1] = class.doc ~= "" and class.doc:sub(1, -2) or nil
  for i, parent in ipairs(class.parents) do
    parents[i] = reach(parent)
  end
  out[#out + 1] = parents[1] and ("It has all of %s."):format(table.concat(parents, " and "))
  out[#out + 1] = class.alias and showType(class.alias)
  local isEvents = class.name == "lunette.EventName"
  addTable(out, { "Value", "Meaning", isEvents and "Payload" or nil }, class.values, function(item)
    return { "`" .. item.value .. "`", item.doc, reach(payloads[item.value:sub(2, -2)] or "lunette.Event") }
  end)
  addTable(out, { "Field", "Type", "Meaning" }, class.fields, function(field)
    return { ("`%s%s`"):format(field.name, field.optional), showType(field.type), field.doc }
  end)
  for _, fn in ipairs(class.functions) do
    addFunction(out, class, fn)
  end
  return table.concat(out, "\n\n")
end

local function generate()
  local listing <close> = assert(io.popen("find lua/lunette -name '*.lua' | LC_ALL=C sort"))
  for path in listing:lines() do
    readFile(path)
  end
  local sections, ranks = {}, {}
  reach("lunette")
  for _, name in ipairs(reached) do -- which grows meanwhile
    sections[name] = section(types[name])
    ranks[name] = (" " .. FIRST .. " "):find(" " .. title(name) .. " ", 1, true)
      or isModule(name) and 1000
      or 2000
  end
  table.sort(reached, function(a, b)
    return ranks[a] < ranks[b] or ranks[a] == ranks[b] and a < b
  end)
  local contents, out = {}, {}
  for i, name in ipairs(reached) do
    contents[#contents + 1], out[i] = ranks[name] < 2000 and link(name) or nil, sections[name]
  end
  return ("%s\n%s\n\n%s\n"):format(HEAD, table.concat(contents, " · "), table.concat(out, "\n\n"))
end

local text = generate()
if arg[1] == "--check" then
  local file <close> = io.open(OUTPUT)
  if not file or file:read("a") ~= text then
    io.stderr:write(OUTPUT, " is out of date; run ./dev docs\n")
    os.exit(1)
  end
else
  local file <close> = assert(io.open(OUTPUT, "w"))
  assert(file:write(text))
end
