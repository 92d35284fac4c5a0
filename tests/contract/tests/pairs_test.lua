local support = require "support"

local function keys_of(t)
  local keys = {}
  for key, value in pairs(t) do
    assert(t[key] == value)
    keys[#keys + 1] = key
  end
  return keys
end

describe("pairs in a test or a replay", function()
  it("goes through numbers, then strings, then booleans", function()
    local t = { "x", "y", [-1] = 1, [1.5] = 1, b = 1, a = false, B = 1, [true] = 1, [false] = 1 }
    Test.Equal(keys_of(t), { -1, 1, 1.5, 2, "B", "a", "b", false, true })
    Test.Equal(keys_of({}), {})
    Test.Equal(keys_of({ [3] = 1, [1] = 1, [2] = 1 }), { 1, 2, 3 })
  end)

  it("goes through entities and behaviours as they were created, destroyed or not", function()
    local class, made, set = support.class("Member", {}), {}, {}
    for i = 1, 20, 2 do
      made[i] = Entity.Spawn({})
      made[i + 1] = made[i]:AddComponent(class)
      set[made[i]], set[made[i + 1]] = true, true
    end
    made[5]:Destroy()
    Test.Step()
    for i, key in ipairs(keys_of(set)) do
      assert(key == made[i])
    end
    Test.Equal(#keys_of(set), 20)
  end)

  it("skips what is cleared on the way, sees new values, and does not visit new keys", function()
    for _, t in ipairs({ { 1, 2, 3, 4 }, { 1, 2, 3, [10] = 4 } }) do
      local seen = {}
      for key, value in pairs(t) do
        seen[#seen + 1] = value
        t[key], t[2], t[3], t[5] = nil, nil, 30, 5
      end
      Test.Equal(seen, { 1, 30, 4 })
    end
  end)

  it("follows a table through any changes", function()
    local t, objects = {}, { {}, print, Vec2(0, 0) }
    for _ = 1, 2000 do
      local candidates = { math.random(12), "k" .. math.random(12), objects[math.random(#objects)] }
      t[candidates[math.random(#candidates)]] = math.random() < 0.5 or nil
      local expected, count = {}, 0
      for key in next, t do
        count = count + 1
        if type(key) == "number" or type(key) == "string" then expected[#expected + 1] = key end
      end
      table.sort(expected, function(a, b) return type(a) == type(b) and a < b or type(a) < type(b) end)
      local keys = keys_of(t)
      Test.Equal({ #keys, unpack(keys, 1, #expected) }, { count, unpack(expected) })
    end
  end)

  it("takes the objects of a game's own class library as keys", function()
    local class = { is_a = function() end }
    Test.Equal(#keys_of({ [setmetatable({}, class)] = 1, [setmetatable({}, class)] = 2 }), 2)
  end)

  it("ignores metatables and nests", function()
    local t, count = setmetatable({ a = 1, b = 2 }, { __index = error }), 0
    for _ in pairs(t) do
      for _ in pairs(t) do
        count = count + 1
      end
    end
    Test.Equal(count, 4)
    Test.Raises(function() pairs(nil) end, "pairs_test.lua:")
  end)

  it("keeps no table alive", function()
    local alive = setmetatable({}, { __mode = "v" })
    local function make()
      alive[1] = { name = 1 }
      alive[1][{ owner = alive[1] }] = true
      keys_of(alive[1])
    end
    make()
    collectgarbage()
    collectgarbage()
    Test.Equal(alive[1], nil)
  end)
end)
