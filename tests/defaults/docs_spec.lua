local files = require("tests.support.files")
local helpers = require("tests.defaults.helpers")

local firstSteps, fromTmux =
  assert(files.read("docs/first-steps.md")), assert(files.read("docs/from-tmux.md"))

local function names(screen, list, field)
  local set = {}
  local code =
    "local all = {} for i, item in ipairs(require('lunette').%s()) do all[i] = item.%s end return all"
  for _, name in ipairs(screen.server:value(code:format(list, field))) do
    set[name] = true
  end
  return set
end

---The code spans in one column of the tables under a heading row.
local function spans(page, heading, column)
  local found = {}
  for rows in page:gmatch("\n| " .. heading .. " |[^\n]*\n|%-[^\n]*\n(.-\n)\n") do
    for row in rows:gsub("\\|", "\1"):gmatch("[^\n]+") do
      for span in row:match(("|[^|]*"):rep(column - 1) .. "|([^|]*)"):gmatch("`(.-)`") do
        found[#found + 1] = span:gsub("\1", "|")
      end
    end
  end
  assert.is_true(#found > 8)
  return found
end

describe("the pages for newcomers", function()
  it("have configs that load", function()
    local screen <close> = helpers.start()
    local count = 0
    for example in (firstSteps .. fromTmux):gmatch("```lua\n(.-)```") do
      screen.server:ok("check", screen.server:write("example.lua", example))
      count = count + 1
    end
    assert.equal(4, count)
  end)

  it("have command lines that work", function()
    local screen <close> =
      helpers.start({ files = { ["bin/make"] = "#!/bin/sh\n", ["bin/top"] = "#!/bin/sh\n" } })
    local lines = {}
    for example in firstSteps:gmatch("```sh\n(.-)```") do
      lines[#lines + 1] = example
    end
    lines[#lines + 1] = "lunette kill -t work"
    for _, words in ipairs(spans(fromTmux, "tmux | lunette", 2)) do
      lines[#lines + 1] = "lunette " .. words
    end
    local env = { LUNETTE_PANE = "%1", PATH = screen.server:path("bin:") .. screen.server.env.PATH }
    local shell = screen.server:run({ "sh", "-ex", "-c", table.concat(lines, "\n") }, { env = env })
    assert.equal(0, shell.status, shell.stderr)
  end)

  it("name keys and commands that exist", function()
    local screen <close> = helpers.start()
    local keys, commands = names(screen, "bindings", "keys"), names(screen, "commands", "name")
    for _, key in ipairs(spans(firstSteps, "After the prefix", 1)) do
      assert.is_true(keys["prefix " .. key:gsub("^ctrl%+b$", "prefix")], key)
    end
    for _, usage in ipairs(spans(firstSteps, "Command", 1)) do
      assert.is_true(commands[usage:match("%S+")], usage)
    end
  end)
end)
