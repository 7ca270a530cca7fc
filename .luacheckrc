std = "lua54"
max_line_length = false -- StyLua's job
self = false
exclude_files = { "build*" }
-- A to-be-closed variable is used even when nothing reads it; luacheck knows that only for names with "_".
ignore = { "21/_.*" }

files["tests"] = { std = "+busted" }
-- Annotations for what C defines: functions without bodies.
files["lua/**/meta"] = { unused = false, unused_args = false }
files["lua/lunette/stdlib.lua"] = { globals = { "io" } }
files["share"] = { globals = { "vim" } }
