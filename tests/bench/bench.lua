-- What every row is given: the command line's options, and ways to measure contenders side by side.
local Rig = require("tests.bench.rig")

local Bench = {}
Bench.__index = Bench

function Bench.new(options)
  return setmetatable(options, Bench)
end

---Returns those of these contenders, or of all, that the command line asks for.
function Bench:among(names)
  local chosen = {}
  for _, name in ipairs(names or { "none", "lunette", "tmux", "zellij", "screen" }) do
    if not self.only or ("," .. self.only .. ","):find("," .. name .. ",", 1, true) then
      chosen[#chosen + 1] = name
    end
  end
  return chosen
end

---Returns a list of rigs, one for each contender, to be closed together.
function Bench.rigs(names, options)
  local rigs = setmetatable({}, {
    __close = function(list)
      for _, rig in ipairs(list) do
        rig:close()
      end
    end,
  })
  for i, name in ipairs(names) do
    local ok, rig = pcall(Rig.start, name, options and (options[i] or options))
    if not ok then
      local _ <close> = rigs
      error(rig, 0)
    end
    rigs[i] = rig
  end
  return rigs
end

---Calls `measure` for each subject in turn, round after round, so that a slow spell of the machine hits all
---alike. A subject is a rig or a name. Returns { [name] = samples } for each value that `measure` returns.
function Bench.rounds(count, subjects, measure)
  local results = { {}, {}, {} }
  for round = 1, count do
    for _, subject in ipairs(subjects) do
      local name = subject.label or subject.name or subject
      for i, value in ipairs({ measure(subject, round) }) do
        results[i][name] = results[i][name] or {}
        table.insert(results[i][name], value)
      end
    end
  end
  return table.unpack(results)
end

return Bench
