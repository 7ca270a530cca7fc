-- ls.
local lunette = require "lunette"

---@generic T
---@param list T[]
---@param describe fun(item: T): any
---@return any[]
local function map(list, describe)
  local described = {}
  for i, item in ipairs(list) do
    described[i] = describe(item)
  end
  return described
end

---@param pane lunette.Pane
---@return table
local function describePane(pane)
  local null = lunette.json.null
  return {
    id = pane.id,
    name = pane.name or null,
    pid = pane.pid or null,
    cols = pane.cols,
    rows = pane.rows,
    cwd = pane.cwd or null,
    exitCode = pane.exitCode or null,
    active = pane.active,
    floating = pane.floating,
    foreground = pane.foreground or null,
  }
end

---@param session lunette.Session
---@return table
local function describeSession(session)
  local windows = map(session:windows(), function(window)
    return {
      name = window.name,
      index = window.index,
      active = session.window == window,
      panes = map(window:panes(), describePane),
    }
  end)
  return { name = session.name, clients = #session:clients(), windows = windows }
end

---@param session lunette.Session
local function listSession(session)
  local lines = { session.name .. (#session:clients() > 0 and " (attached)" or "") }
  for _, window in ipairs(session:windows()) do
    lines[#lines + 1] = ("  %d:%s%s"):format(
      window.index,
      window.name,
      session.window == window and " *" or ""
    )
    for _, pane in ipairs(window:panes()) do
      local state = pane.exited and ("exited " .. (pane.exitCode or "")) or pane.foreground or "empty"
      lines[#lines + 1] = ("    %-5s %4dx%-3d %-12s %s"):format(
        pane.id,
        pane.cols,
        pane.rows,
        state,
        pane.cwd or ""
      )
    end
  end
  print(table.concat(
    map(lines, function(line)
      return lunette.text.new(line):string()
    end),
    "\n"
  ))
end

---@type lunette.CliCommand
local ls = {
  options = function(parser)
    parser:flag("--json", "As JSON.")
  end,
  run = function(args)
    local sessions = lunette.sessions()
    if args.json then return print(lunette.json.encode(map(sessions, describeSession))) end
    for _, session in ipairs(sessions) do
      listSession(session)
    end
  end,
}

return { ls = ls }
