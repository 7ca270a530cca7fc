-- Runs the emulator's fuzz target on seeded input, which holds each scanner to the plain path.
local files = require("tests.support.files")
local noise = require("tests.term.noise")

local build = os.getenv("LUNETTE_BUILD")

local function run(command)
  local pipe = assert(io.popen(command .. " 2>&1"))
  local output = pipe:read("a")
  assert(pipe:close(), output:sub(-2000))
  return output:match("([^\n]*)\n$")
end

describe("the fast paths equal the plain one, through resizes and saves,", function()
  local folder

  setup(function()
    folder = files.temporaryFolder()
    math.randomseed(1)
    for i = 1, 150 do
      local parts = {}
      for j = 1, 4 do
        parts[j] = noise.output(60) .. string.char(255, math.random(0, 255), math.random(0, 255))
      end
      files.write(
        ("%s/%d.in"):format(folder, i),
        string.char(math.random(0, 255), i, i) .. table.concat(parts)
      )
    end
  end)

  teardown(function()
    files.remove(folder)
  end)

  it("on this processor", function()
    assert.matches("^%w+$", run(("'%s/term-replay' %s/*.in"):format(build, folder)))
  end)

  local compiler, emulator = "aarch64-linux-gnu-gcc", "qemu-aarch64"
  if not (pcall(files.which, compiler) and pcall(files.which, emulator)) then
    return pending("on arm64, which needs " .. compiler .. " and " .. emulator)
  end

  it("on arm64", function()
    -- These inputs fill no page of history, so zstd is never called and need not be built for arm64.
    run(table.concat({
      compiler,
      "-O1 -static -D_GNU_SOURCE -DLUNETTE_VERSION='\"0\"' -Isrc -idirafter /usr/include",
      ("src/base/*.c src/term/*.c tests/fuzz/term.c tests/term/replay.c '%s/generated/char_table.c'"):format(
        build
      ),
      ("-Wl,--unresolved-symbols=ignore-all -o %s/replay"):format(folder),
    }, " "))
    assert.equal("neon", run(("%s %s/replay %s/*.in"):format(emulator, folder, folder)))
  end)
end)
