local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")
local files = require("tests.support.files")
local manual = require("tests.support.manual")
local uv = require("luv")

local PAGES = { "README.md", "CHANGELOG.md" }
for _, name in ipairs(files.list("docs")) do
  PAGES[#PAGES + 1] = name:find("%.md$") and "docs/" .. name or nil
end

local function prose(path)
  return "\n" .. assert(files.read(path)):gsub("\n```.-\n```", "")
end

---As GitHub makes them from the headings.
local function anchors(path)
  local found = {}
  for heading in prose(path):gmatch("\n#+ ([^\n]+)") do
    found[heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-")] = true
  end
  return found
end

describe("the manual", function()
  for _, page in ipairs(PAGES) do
    it("has links and paths in " .. page .. " that lead somewhere", function()
      local broken = {}
      for link in prose(page):gsub("`[^`\n]*`", ""):gmatch("%]%(([^)]*)%)") do
        local file, anchor = link:match("^([^#]*)#?(.*)")
        local path = file == "" and page or (page:match("^.*/") or "") .. file
        local valid = link:find("^https://") or uv.fs_stat(path) and (anchor == "" or anchors(path)[anchor])
        broken[#broken + 1] = not valid and link or nil
      end
      for path in prose(page):gmatch("`([%l%d_./-]+)`") do
        local inTree = (" cmake config src tests "):find(
          " " .. (path:match("^(%a+)/") or "?") .. " ",
          1,
          true
        )
        broken[#broken + 1] = (inTree or path:find("^lua/lunette")) and not uv.fs_stat(path) and path or nil
      end
      assert.same({}, broken)
    end)
  end

  it("has every page in the README's table", function()
    for i = 3, #PAGES do
      H.holds(files.read("README.md"), "(" .. PAGES[i] .. ")")
    end
  end)
end)

describe("the README", function()
  it("has a config that serves, waits and tests", function()
    local makefile = "serve:\n\t@read go; echo listening on 80; cat\ntest:\n\t@false\n"
    local screen <close> =
      Screen.start({ config = manual.examples("README.md")[1], files = { Makefile = makefile } })
    screen:expectText("$")
    screen:sendKeys("ctrl+b", "t")
    screen:expectText("│")
    assert.equal(2, screen.server:value("#lunette.panes()"))
    screen:sendKeys("enter")
    screen:expectText("tests failed")
  end)
end)
