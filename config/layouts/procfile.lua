-- Runs the Procfile of the current folder, a pane for each line: `lunette up procfile`, or `lunette up procfile Procfile.dev`.
return function(file)
  local folder, panes = assert(os.getenv("PWD")), {}
  for line in io.lines(folder .. "/" .. (file or "Procfile")) do
    local name, command = line:gsub("^\u{feff}", ""):match("^([^#%s:]+):%s*(.-)%s*$")
    if name then
      local port = 5000 + 100 * #panes
      panes[#panes + 1] = { name = name, command = command, env = { PORT = port }, restart = "onFailure" }
    end
  end
  return { name = folder:match("[^/]+$"), cwd = folder, preset = "tiled", panes = panes }
end
