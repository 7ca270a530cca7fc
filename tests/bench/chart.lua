-- Draws flood speeds as an SVG bar chart that suits a light and a dark page.
local Report = require("tests.bench.report")

local LABELS = { none = "no multiplexer", zellij = "Zellij", screen = "GNU screen" }
local WIDTH, LEFT, RIGHT, TOP, STEP = 720, 130, 90, 48, 32

local STYLE = [[
text { font: 14px system-ui, sans-serif; fill: #57606a }
rect { fill: #afb8c1 }
.title, text.lunette { font-weight: 600; fill: #24292f }
rect.lunette { fill: #4c6ef5 }
rect.none { fill: none; stroke: #8c959f; stroke-dasharray: 4 3 }
@media (prefers-color-scheme: dark) {
  text { fill: #9198a1 }
  rect { fill: #57606a }
  .title, text.lunette { fill: #e6edf3 }
}
]]

---@param speeds table<string, number[]> MB/s, by contender
return function(title, speeds)
  local bars = {}
  for name, samples in pairs(speeds) do
    bars[#bars + 1] = { name = name, speed = Report.median(samples) }
  end
  table.sort(bars, function(a, b)
    return a.speed > b.speed
  end)

  local parts = {
    ('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" role="img">'):format(
      WIDTH,
      TOP + #bars * STEP
    ),
    ("<title>%s</title>\n<style>\n%s</style>"):format(title, STYLE),
    ('<text class="title" x="%d" y="26">%s</text>'):format(LEFT, title),
  }
  local text = '<text class="%s" x="%d" y="%d" text-anchor="%s">%s</text>'
  for i, bar in ipairs(bars) do
    local y, width = TOP + (i - 1) * STEP, math.ceil((WIDTH - LEFT - RIGHT) * bar.speed / bars[1].speed)
    parts[#parts + 1] = text:format(bar.name, LEFT - 10, y + 16, "end", LABELS[bar.name] or bar.name)
    parts[#parts + 1] = ('<rect class="%s" x="%d" y="%d" width="%d" height="22" rx="3"/>'):format(
      bar.name,
      LEFT,
      y,
      width
    )
    parts[#parts + 1] =
      text:format(bar.name, LEFT + width + 8, y + 16, "start", ("%.0f MB/s"):format(bar.speed))
  end
  return table.concat(parts, "\n") .. "\n</svg>\n"
end
