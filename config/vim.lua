-- ctrl+h, j, k and l move across panes, and across the splits of an editor that has the plugin in share/vim.
local actions = require "lunette.config.actions"
local lunette = require "lunette"

local KEYS = { { "ctrl+h", "left" }, { "ctrl+j", "down" }, { "ctrl+k", "up" }, { "ctrl+l", "right" } }

---The editors that still run in a pane, each with the job that it belongs to. The job's name would not do: under
---`git commit` it is git's.
---@param pane lunette.Pane
---@return table<integer, integer> jobs by the editor's pid
local function editors(pane)
  local jobs = {}
  for pid, job in pairs(pane:get("editors") or jobs) do
    jobs[pid] = select(3, lunette.uv.kill(pid, 0)) ~= "ESRCH" and job or nil
  end
  return jobs
end

---@param ctx lunette.Context
---@return boolean
local function outsideEditor(ctx)
  for _, job in pairs(editors(ctx.pane)) do
    if job == ctx.pane.foregroundPid then return false end
  end
  return true
end

lunette.command("editor", function(ctx, word)
  local pid = math.tointeger(tonumber(word or ""))
  if not pid or pid < 2 or not ctx.pane then error("usage, in a pane: lunette editor PID", 0) end
  local jobs = editors(ctx.pane)
  jobs[pid] = ctx.pane.foregroundPid
  ctx.pane:set("editors", jobs)
end, { desc = "Leave ctrl+h, j, k and l to the editor with this pid" })

actions.commands { { "focus", "Focus the pane to the left, right, up or down", "panes.focus" } }

for _, entry in ipairs(KEYS) do
  local key, direction = entry[1], entry[2]
  actions.bind("", { { key, "Focus " .. direction, "panes.focus", direction, when = outsideEditor } })
  actions.bind("prefix", { { key, "Send " .. key .. " to the pane", "panes.sendKey", key } })
end
