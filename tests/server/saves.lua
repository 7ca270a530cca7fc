-- Looking at saved sessions from outside.
local files = require("tests.support.files")
local json = require("dkjson")

local saves = {}

---The paths of all files of saved sessions whose names match, by default the latest of each.
function saves.list(server, pattern)
  local found = {}
  for _, socket in ipairs(files.list(server.stateDir)) do
    local folder = ("%s/%s/sessions"):format(server.stateDir, socket)
    for _, name in ipairs(files.list(folder)) do
      if name:find(pattern or "%.json$") then found[#found + 1] = folder .. "/" .. name end
    end
  end
  return found
end

---Waits for a save that holds this text, and returns its path and its contents.
function saves.expect(server, text)
  return server:waitUntil(function()
    for _, path in ipairs(saves.list(server)) do
      local contents = files.read(path) or ""
      if contents:find(text, 1, true) then return path, json.decode(contents) end
    end
  end, ("a save with %q"):format(text))
end

---Whether any file under the state folder holds this text.
function saves.onDisk(server, text)
  return server:run({ files.which("grep"), "-rqF", text, server.stateDir }).status == 0
end

return saves
