local Screen = require("tests.support.screen")
local helpers = require("tests.ui.helpers")

local start = helpers.start

local LIGHT = { foreground = "#000000", background = "#ffffff" }

describe("the default theme", function()
  it("uses the terminal's palette, and follows its background", function()
    local screen <close> = start({ rows = 5, cols = 21 })
    screen:sendKeys("ctrl+b", "%")
    screen:expectCell(1, 5, { fg = 12, bg = false, reverse = true })
    screen:expectCell(11, 4, { text = "│", fg = 12 })
    screen:setColors(LIGHT.foreground, LIGHT.background)
    screen:expectCell(1, 5, { fg = 4, bg = false, reverse = true })
    screen:expectCell(11, 4, { text = "│", fg = 4 })
  end)
end)

describe("a named theme", function()
  it("gives each client the colours for its own background, until the config drops it", function()
    local dark <close> = start({ config = "lunette.opt.theme = 'moon'" })
    local light <close> = Screen.start({ server = dark.server, terminal = LIGHT })
    light:expectCell(40, 24, { bg = "#e4e8f5" })
    dark:expectCell(40, 24, { bg = "#232838" })
    dark.server:write(dark.server.configFile, "")
    dark.server:ok("reload")
    dark:expectCell(40, 24, { bg = false })
  end)

  it("can be changed style by style, and tried from the command line", function()
    local screen <close> = start({ config = "lunette.opt.theme = 'moon' ui.theme.accent = { fg = 99 }" })
    screen:expectCell(1, 24, { fg = 99, bg = "#232838" })
    screen.server:ok("theme", "moss")
    screen:expectCell(40, 24, { bg = "#222e28" })
  end)

  it("has text that stands out from its background", function()
    local function luminance(hex)
      local sum = 0
      for i, weight in ipairs({ 0.2126, 0.7152, 0.0722 }) do
        local value = tonumber(hex:sub(2 * i, 2 * i + 1), 16) / 255
        sum = sum + weight * (value <= 0.04045 and value / 12.92 or ((value + 0.055) / 1.055) ^ 2.4)
      end
      return sum + 0.05
    end
    local checked = 0
    for name, theme in pairs(dofile("config/themes.lua")) do
      for background, styles in pairs({ dark = theme.dark, light = theme.light }) do
        for role, style in pairs(styles) do
          local a, b = luminance(style.fg), luminance(style.bg or styles.status.bg)
          assert.is_true(math.max(a / b, b / a) >= 4, ("%s, %s, %s"):format(name, background, role))
          checked = checked + 1
        end
      end
    end
    assert.is_true(checked > 60)
  end)
end)

describe("a bad theme", function()
  it("is refused with its cause, and changes nothing", function()
    local screen <close> = start()
    for value, problem in pairs({
      ["'mon'"] = "unknown theme 'mon'; did you mean 'mono'?",
      ["{ base = 'mos' }"] = "did you mean 'moss'?",
      ["{ acent = {} }"] = "unknown style 'acent'; did you mean 'accent'?",
      ["{ light = { accent = { fg = 'pink' } } }"] = "accent: unknown colour 'pink'",
      ["{ accent = 'red' }"] = "accent must be a table, not string",
      ["{ accent = { 'text' } }"] = "a style has named fields only",
      ["3"] = "theme must be a string or table, not 3",
    }) do
      local result = screen.server:cli("eval", "lunette.opt.theme = " .. value)
      assert.equal(1, result.status)
      assert.matches(problem, result.stderr, 1, true)
    end
    assert.equal("default", screen.server:eval("lunette.opt.theme"))
  end)
end)
