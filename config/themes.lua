-- The themes that `opt.theme` can name. Each follows the terminal's background, and leaves that and its text alone.

---@param c table<string, lunette.Color> a palette
---@return table<string, lunette.Style>
local function styles(c)
  return {
    status = { fg = c.text, bg = c.bar },
    accent = { fg = c.accent },
    muted = { fg = c.muted },
    selection = { fg = c.text, bg = c.raised, bold = true },
    match = { fg = c.bar, bg = c.yellow },
    currentMatch = { fg = c.bar, bg = c.red, bold = true },
    hint = { fg = c.bar, bg = c.accent, bold = true },
    border = { fg = c.muted },
    info = { fg = c.accent },
    warn = { fg = c.yellow },
    error = { fg = c.red },
  }
end

---@param dark string the colours of the bar, what is raised from it, text, muted text, the accent, yellow and red
---@param light string
---@return lunette.ThemeSpec
local function theme(dark, light)
  local spec = {}
  for background, colors in pairs { dark = dark, light = light } do
    local palette, nextColor = {}, colors:gmatch("%S+")
    for name in ("bar raised text muted accent yellow red"):gmatch("%S+") do
      palette[name] = nextColor()
    end
    spec[background] = styles(palette)
  end
  return spec
end

local REVERSED = { reverse = true }

---@type table<string, lunette.ThemeSpec>
return {
  default = {},
  moon = theme(
    "#232838 #3d4766 #d5daf0 #8089ab #8fb0ff #ebc77f #f58a96",
    "#e4e8f5 #c2cdee #262d47 #666f91 #3157c4 #8a5d00 #bb2a42"
  ),
  ember = theme(
    "#302823 #54443a #eddcc8 #a08d7b #f2a05a #e3c565 #f47c6c",
    "#f3e7d6 #e3c9a5 #40301f #806b55 #a8480a #7d6200 #b5281c"
  ),
  moss = theme(
    "#222e28 #3a5145 #d6e5d8 #84998b #8ed0a0 #dfc97a #ee8b82",
    "#e0ede1 #b9d6be #203527 #5b7362 #1d7040 #7a6200 #b3302a"
  ),
  mono = {
    accent = { bold = true },
    muted = {},
    match = { underline = true },
    currentMatch = REVERSED,
    hint = REVERSED,
    border = {},
    info = {},
    warn = { bold = true },
    error = { bold = true },
  },
}
