local files = require("tests.support.files")
local helpers = require("tests.proc.helpers")

describe("runs with random cancels", function()
  local folder = helpers.folder()

  it("leave no process, zombie, descriptor, temporary file or memory", function()
    local host <close> = helpers.lua('require "tests.proc.churn"', {
      HOME = folder.path,
      TMPDIR = folder.path,
      LUNETTE_JOB = folder.path,
      GLIBC_TUNABLES = "glibc.malloc.tcache_count=0", -- or the threads' caches would count as in use
    })
    assert.equal(0, host:wait(30 * 60 * 1000).status, host:describe())
    assert.same({}, files.list(folder.path))
    -- A table may have grown by a size. The sanitizer's build finds single blocks.
    local lua, heap = host.stdout:match("(%S+)\t(%S+)")
    assert.is_true(tonumber(lua) < 16384 and tonumber(heap) < 16384, host.stdout)
  end)
end)
