-- manual.lua BINARY TEMPLATE OUTPUT writes the man page, with the binary's own help in place of @COMMANDS@.
local binary, template, output = ...

local function help(command)
  local pipe = assert(io.popen(("'%s' help %s"):format(binary:gsub("'", [['\'']]), command)))
  local text = pipe:read("a")
  assert(pipe:close(), "no help for " .. command)
  return text
end

local function escape(text)
  return "\\&" .. text:gsub("\\", "\\e"):gsub("%-", "\\-")
end

---Sets options in bold, and what stands for a value in italics.
local function typeset(words)
  return (escape(words):gsub("%f[\\]\\%-[%w\\-]*%w", "\\fB%0\\fR"):gsub("<([%w_]+)>", "\\fI%1\\fR"))
end

---Returns the names and description of each entry of a list. Names that end in a comma go on in the next line.
local function entries(list)
  local found = {}
  for line in list:gmatch("\n([^\n]+)") do
    local names, description = line:match("^ *(.-)   *(%u.*)")
    names, description = names or line:match("^ *(.*)"), description or ""
    local last = found[#found]
    if last and (last.names:find(",$") or names == "") then
      last.names, last.description = last.names .. " " .. names, last.description .. description
    else
      found[#found + 1] = { names = names, description = description }
    end
  end
  return found
end

local lines = {}
local function add(...)
  table.move({ ... }, 1, select("#", ...), #lines + 1, lines)
end

for command in help(""):gmatch("\n  (%l[%l-]*) ") do
  local usage, rest = (help(command) .. "\n"):match("^Usage: lunette %S+(.-)\n\n(.*)")
  usage = usage:gsub("%s+", " "):gsub(" %[%-h%]", "")
  add(".SS " .. escape(command), ".B lunette " .. escape(command), typeset(usage:sub(2)))
  for paragraph in rest:gmatch("(.-)\n\n") do
    if not paragraph:find("^%a+:\n") then add(".PP", escape(paragraph:gsub("\n", " "))) end
    for _, entry in ipairs(paragraph:find("^%a+:\n") and entries(paragraph) or {}) do
      if not entry.names:find("^%-h,") then add(".TP", typeset(entry.names), escape(entry.description)) end
    end
  end
end

local source <close> = assert(io.open(template))
local page <close> = assert(io.open(output, "w"))
assert(page:write((source:read("a"):gsub("@(%u+)@", { COMMANDS = table.concat(lines, "\n") }))))
