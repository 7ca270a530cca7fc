-- The table of one row, printed as Markdown.

local Report = { missed = {} }
Report.__index = Report

local PEERS = { "tmux", "zellij", "screen" }

function Report.quantile(samples, fraction)
  local sorted = table.move(samples, 1, #samples, 1, {})
  table.sort(sorted)
  local position = 1 + (#sorted - 1) * fraction
  local low, high = sorted[math.floor(position)], sorted[math.ceil(position)]
  return low + (high - low) * (position % 1)
end

function Report.median(samples)
  return Report.quantile(samples, 0.5)
end

function Report.geometricMean(values)
  local sum = 0
  for _, value in ipairs(values) do
    sum = sum + math.log(value)
  end
  return math.exp(sum / #values)
end

local function figure(value)
  return (value >= 100 and "%.0f" or value >= 10 and "%.1f" or value >= 1 and "%.2f" or "%.3f"):format(value)
end

---The median, and half the range between the quartiles.
local function cell(samples)
  if not samples then return "" end
  local median = Report.median(samples)
  if #samples < 3 or median == 0 then return figure(median) end
  local spread = (Report.quantile(samples, 0.75) - Report.quantile(samples, 0.25)) / 2
  return ("%s ±%.0f%%"):format(figure(median), 100 * spread / median)
end

---@param columns string[] the keys of each measure's samples, in order
function Report.new(title, columns)
  return setmetatable({ title = title, columns = columns, lines = {}, notes = {} }, Report)
end

---Returns the name of the peer with the highest or the lowest median.
function Report.bestPeer(samples, highest)
  local best
  for _, name in ipairs(PEERS) do
    local better = samples[name]
      and (not best or (Report.median(samples[name]) > Report.median(samples[best])) == highest)
    if better then best = name end
  end
  return best
end

---Adds a line and returns its ratio.
---@param samples table<string, number[]> by column
---@param target? { of?: string, against?: string, atLeast?: number, atMost?: number, higher?: boolean }
---The target is about the column `of` (default lunette), divided by `against`: a column, or "best" for the best
---peer. Without `against` it is about the figure itself.
function Report:add(label, samples, target)
  target = target or {}
  local line = { label }
  for i, column in ipairs(self.columns) do
    line[i + 1] = cell(samples[column])
  end
  local against = target.against
  if against == "best" then
    against = Report.bestPeer(samples, target.atLeast ~= nil or target.higher == true)
  end
  local value = samples[target.of or "lunette"] and Report.median(samples[target.of or "lunette"])
  if target.against then value = value and samples[against] and value / Report.median(samples[against]) end

  local verdict, bound = "", target.atLeast or target.atMost
  if value and bound then
    local met = target.atLeast and value >= bound or target.atMost and value <= bound
    verdict = ("%s %g%s: %s"):format(
      target.atLeast and "≥" or "≤",
      bound,
      target.against and "x" or "",
      met and "met" or "MISSED"
    )
    if not met then table.insert(Report.missed, self.title .. ": " .. label) end
  end
  line[#line + 1] = value and against and ("%sx %s"):format(figure(value), against) or ""
  line[#line + 1] = verdict
  self.lines[#self.lines + 1] = line
  return value
end

function Report:note(text)
  self.notes[#self.notes + 1] = text
end

function Report:print()
  local header = { self.title, table.unpack(self.columns) }
  table.move({ "ratio", "target" }, 1, 2, #header + 1, header)
  local lines, widths, rule = { header, table.unpack(self.lines) }, {}, {}
  for i in ipairs(header) do
    for _, line in ipairs(lines) do
      widths[i] = math.max(widths[i] or 3, utf8.len(line[i]))
    end
    rule[i] = ("-"):rep(widths[i])
  end
  table.insert(lines, 2, rule)
  for _, line in ipairs(lines) do
    for i, text in ipairs(line) do
      io.write("| ", text, (" "):rep(widths[i] - utf8.len(text) + 1))
    end
    print("|")
  end
  print(#self.notes > 0 and "\n" .. table.concat(self.notes, "\n") .. "\n" or "")
  io.flush()
end

return Report
