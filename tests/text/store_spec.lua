local rig = require("tests.text.rig")
local uv = require("luv")

local BLOCK = 4096

local function memory(store)
  return uv.fs_fstat(store:fd()).blocks * 512
end

local function page(number)
  return ("<%d>"):format(number):rep(2000):sub(1, 1000 + number * 7919 % 4000)
end

---Puts pages and returns where they are, and their size.
local function fill(store, count)
  local places, size = {}, 0
  for i = 1, count do
    places[i] = store:put(page(i))
    size = size + #page(i)
  end
  return places, size
end

local function assertPages(store, places, first)
  for i = first or 1, #places do
    assert.equal(page(i), store:get(places[i], #page(i)))
  end
end

describe("a store", function()
  it("starts with no memory and no checkpoint", function()
    local store <close> = rig.store()
    assert.equal(0, memory(store))
    assert.same({ nil, "No such file or directory" }, { store:read() })
    store:put("page")
    assert.same({ nil, "No such file or directory" }, { store:read() })
  end)

  it("keeps one checkpoint, however they grow and shrink", function()
    local store <close> = rig.store()
    for _, size in ipairs({ 0, 10, 100000, 5000, 900000, 900000, 1, 2 }) do
      local checkpoint = ("%d,"):format(size):rep(size):sub(1, size)
      store:commit(checkpoint)
      assert.equal(checkpoint, store:read())
      assert.is_true(memory(store) <= size + 3 * BLOCK)
    end
  end)

  it("packs pages tightly, and frees dropped ones at the next commit", function()
    local store <close> = rig.store()
    local places, size = fill(store, 500)
    store:commit("one")
    assert.is_true(memory(store) < size * 1.02)
    for _, start in ipairs({ 2, 1 }) do
      for i = start, 498, 2 do
        store:drop(places[i], #page(i))
      end
    end
    assertPages(store, places)
    store:commit("two")
    assertPages(store, places, 499)
    assert.is_true(memory(store) <= 6 * BLOCK)
  end)

  it("hands over what was committed, and frees the rest", function()
    local old <close> = rig.store()
    local places = fill(old, 50)
    old:commit("kept")
    local before = memory(old)
    old:drop(places[1], #page(1))
    fill(old, 200)

    local store <close> = rig.store(old:fd())
    assert.equal(before, memory(store))
    fill(store, 300)
    assert.equal("kept", store:read())
    store:commit("next")
    assertPages(store, places)
  end)

  it("can start afresh, and keeps the old checkpoint whole until the next", function()
    local old <close> = rig.store()
    local places = fill(old, 100)
    old:commit("first")
    old:commit("unusable")
    local store <close> = rig.store(old:fd())
    store:dropPages()
    local fresh = fill(store, 1)
    assert.equal("unusable", store:read())
    assertPages(store, places)
    store:commit("fresh")
    assertPages(store, fresh)
    assert.is_true(memory(store) <= 4 * BLOCK)
  end)

  for name, damage in pairs({
    ["a newer version"] = function(fd)
      uv.fs_write(fd, "\2", 4)
    end,
    ["a damaged header"] = function(fd)
      uv.fs_write(fd, "\255", 20)
    end,
    ["a damaged checkpoint"] = function(fd)
      uv.fs_write(fd, "?", uv.fs_fstat(fd).size - 1)
    end,
    ["a cut file"] = function(fd)
      uv.fs_ftruncate(fd, uv.fs_fstat(fd).size - 1)
    end,
  }) do
    it("refuses " .. name .. ", and can still be used", function()
      local old <close> = rig.store()
      fill(old, 100)
      old:commit("checkpoint")
      damage(old:fd())
      local store <close> = rig.store(old:fd())
      assert.same({ nil, "Invalid argument" }, { store:read() })
      local places = fill(store, 1)
      store:commit("fresh")
      assert.equal("fresh", store:read())
      assertPages(store, places)
      assert.is_true(memory(store) <= 4 * BLOCK)
    end)
  end

  it("refuses a damaged page", function()
    local store <close> = rig.store()
    local at = store:put(page(1))
    uv.fs_write(store:fd(), "?", at + 100)
    assert.same({ nil, "Invalid argument" }, { store:get(at, #page(1)) })
  end)

  it("has a whole checkpoint and its pages whenever its writer is killed", function()
    -- A checkpoint is the number of the last page and the places of the last eight, with padding.
    local function load(store)
      local numbers = {}
      for number in assert(store:read()):gmatch("%d+") do
        numbers[#numbers + 1] = tonumber(number)
      end
      return table.remove(numbers, 1), numbers
    end
    local function write(fd, started)
      local store = rig.store(fd)
      local last, places = load(store)
      uv.fs_write(started, "!")
      for number = last + 1, last + 1000000 do
        places[#places + 1] = store:put(page(number))
        if #places > 8 then store:drop(table.remove(places, 1), #page(number - 8)) end
        store:commit(number .. " " .. table.concat(places, " ") .. ("."):rep(number * 7919 % 60000))
      end
    end

    local file <close> = rig.store()
    file:commit("0")
    local pipe = uv.pipe()
    local last, places
    math.randomseed(3)
    for _ = 1, 200 do
      local child = rig.fork(function()
        write(file:fd(), pipe.write)
      end)
      uv.fs_read(pipe.read, 1)
      local moment = uv.hrtime() + math.random(1500000)
      repeat
      until uv.hrtime() > moment
      uv.kill(child, "sigkill")
      assert.equal(9, rig.reap(child))

      local store <close> = rig.store(file:fd())
      last, places = load(store)
      for i, at in ipairs(places) do
        local expected = page(last - #places + i)
        assert.equal(expected, store:get(at, #expected))
      end
      assert.is_true(memory(store) < 60000 + 8 * 5000 + 12 * BLOCK)
    end
    uv.fs_close(pipe.read)
    uv.fs_close(pipe.write)
    assert.is_true(last > 8)
  end)
end)
