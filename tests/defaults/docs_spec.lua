local files = require("tests.support.files")
local helpers = require("tests.defaults.helpers")
local manual = require("tests.support.manual")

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
    for _, page in ipairs({ "docs/first-steps.md", "docs/from-tmux.md" }) do
      for _, example in ipairs(manual.examples(page)) do
        screen.server:ok("check", screen.server:write("example.lua", example))
      end
    end
  end)

  it("have command lines that work", function()
    local screen <close> =
      helpers.start({ files = { ["bin/make"] = "#!/bin/sh\n", ["bin/top"] = "#!/bin/sh\n" } })
    local lines = manual.examples("docs/first-steps.md", "sh")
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
