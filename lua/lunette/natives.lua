-- The primitives: shell, PTY, process trees and keys. They work in the server and in a plain Lua 5.4.
local core = require "lunette.core"

local AS_THEY_ARE = {
  "killTree",
  "listDescendants",
  "parseKey",
  "matchesKey",
  "parseKittySequence",
  "matchesKittySequence",
  "matchesLegacySequence",
}

local missing = {}
for _, name in ipairs { "Shell", "executeShell", "PtySession", table.unpack(AS_THEY_ARE) } do
  if core[name] == nil then missing[#missing + 1] = name end
end
if #missing > 0 then error("Native module is missing exports: " .. table.concat(missing, ", "), 0) end

local shell = require "lunette.natives.shell"

---@class lunette.KittySequence
---@field codepoint integer
---@field shiftedKey? integer
---@field baseLayoutKey? integer
---@field modifier integer
---@field eventType? integer

---[The primitives](primitives.md) and [keys](keys.md) have the rules of these.
---@class lunette.natives
---@field run fun(options: string|lunette.ExecuteOptions, onChunk?: fun(text: string)): lunette.Result Runs one command, waits for it, and adds all its text to the result as `output`.
---@field executeShell fun(options: lunette.ExecuteOptions, onChunk?: fun(text: string)): lunette.Task Runs one command in a bash of its own.
---@field Shell lunette.Shell
---@field PtySession lunette.PtySession
---@field AbortController lunette.AbortController
---@field killTree fun(pid: integer, signal: integer): integer Signals a process and its descendants, the deepest first, and returns how many.
---@field listDescendants fun(pid: integer): integer[] All descendants, parents before their children.
---@field parseKey fun(data: string, kittyProtocolActive?: boolean): string? The ID of the key that these bytes stand for.
---@field matchesKey fun(data: string, keyId: string, kittyProtocolActive?: boolean): boolean Whether these bytes are that key.
---@field parseKittySequence fun(data: string): lunette.KittySequence? The fields of a kitty key report.
---@field matchesKittySequence fun(data: string, codepoint: integer, modifier: integer): boolean Whether a kitty report is a press of that key.
---@field matchesLegacySequence fun(data: string, keyName: string): boolean Whether the legacy table has these bytes under that ID.
local natives = {
  run = shell.run,
  executeShell = shell.executeShell,
  Shell = shell.Shell,
  PtySession = require "lunette.natives.pty",
  AbortController = require("lunette.natives.abort").Controller,
}
for _, name in ipairs(AS_THEY_ARE) do
  natives[name] = core[name]
end

return natives
