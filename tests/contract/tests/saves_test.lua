local support = require "support"

local function round_trip(data)
  assert(Save.Write("slot", data))
  return Save.Read("slot")
end

local function bytes_of(slot)
  local file = assert(io.open(Save.Path(slot), "rb"))
  local bytes = file:read("*a")
  file:close()
  return bytes
end

local function put(slot, bytes)
  local file = assert(io.open(Save.Path(slot), "wb"))
  file:write(bytes)
  file:close()
end

local function nested(levels, inner)
  for _ = 1, levels do
    inner = { inner }
  end
  return inner
end

local function random_value(depth)
  local kind = math.random(depth < 4 and 7 or 5)
  if kind == 1 then return math.random() < 0.5 end
  if kind == 2 then return (math.random() - 0.5) * 2 ^ math.random(-1070, 1020) end
  if kind == 3 then return math.floor((math.random() - 0.5) * 2 ^ math.random(60)) end
  if kind == 4 then return string.char(math.random(0, 255)):rep(math.random(0, 200)) end
  if kind == 5 then return Vec2(math.random(), math.random(-5, 5)) end
  local result = {}
  for i = 1, math.random(0, 6) do
    local keys = { i, i, math.random(-4, 12) / 2, "key" .. math.random(4) }
    result[keys[math.random(#keys)]] = random_value(depth + 1)
  end
  return result
end

describe("saved data", function()
  it("comes back equal, whatever its shape", function()
    local data = {}
    for i = 1, 500 do
      data[i] = random_value(0)
    end
    Test.Equal(round_trip(data), data)
  end)

  it("keeps the odd numbers, and false", function()
    local zero = 0
    local copy = round_trip({ -zero, 0 / zero, math.huge, 5e-324, 2 ^ 49, 2 ^ 49 - 1, Color(0.1, 0.2, 0.3, 0.4) })
    assert(1 / copy[1] == -math.huge and copy[2] ~= copy[2])
    Test.Equal({ unpack(copy, 3) }, { math.huge, 5e-324, 2 ^ 49, 2 ^ 49 - 1, Color(0.1, 0.2, 0.3, 0.4) })
    Test.Equal(round_trip(false), false)
  end)

  it("keeps shared tables shared, and small", function()
    local data = {}
    for _ = 1, 100 do
      data = { data, data }
    end
    local copy = round_trip(data)
    assert(copy[1] == copy[2] and #bytes_of("slot") < 1000)
  end)

  it("gives the same file however its tables were filled", function()
    local forwards, backwards = {}, {}
    for i = 1, 50 do
      forwards["k" .. i], forwards[i], backwards["k" .. 51 - i], backwards[51 - i] = i, i, 51 - i, 51 - i
    end
    assert(Save.Write("a", forwards) and Save.Write("b", backwards))
    assert(bytes_of("a") == bytes_of("b"))
  end)

  it("nests to 256 levels and no further, also through a shared table", function()
    assert(round_trip(nested(256, 1)))
    Test.Raises(function() Save.Write("slot", nested(257, 1)) end, "limit of 256")
    local shared = nested(200, 1)
    Test.Raises(function() Save.Write("slot", { shared, nested(100, shared) }) end, "limit of 256")
  end)

  it("is refused with the path to what cannot be kept", function()
    local function refuses(data, text)
      Test.Raises(function() Save.Write("slot", data) end, text)
    end
    refuses({ party = { {}, { owner = Entity.Spawn({}) } } }, "Save.Write: data.party[2].owner is an Entity")
    refuses({ ["a b"] = setmetatable({}, {}) }, 'data["a b"] is a table with a metatable')
    refuses({ grid = { [Vec2(1, 2)] = 1 } }, "data.grid has Vec2(1, 2) as a key")
    refuses(nil, "got nil")
    Test.Equal(Save.List(), {})
  end)
end)

describe("slots", function()
  it("take any name that is not a path", function()
    local names = { "100% é", "a.save", "slot 12:30" }
    for _, name in ipairs(names) do
      assert(Save.Write(name, 1) and Save.Write(name, name))
      Test.Equal(Save.Read(name), name)
    end
    Test.Equal(Save.List(), names)
    for _, name in ipairs({ "", "..", "a/b", "a\\b", "C:a", "a\0b", ("x"):rep(201), 1 }) do
      for _, call in ipairs({ "Write", "Read", "Path", "Delete" }) do
        Test.Raises(function() Save[call](name, {}) end, "Save." .. call)
      end
    end
  end)

  it("never let a damaged save push out the good one", function()
    assert(Save.Write("slot", 1) and Save.Write("slot", 2))
    put("slot", "junk")
    assert(Save.Write("slot", 3))
    put("slot", "junk")
    Test.Equal(Save.Read("slot"), 1)
    Test.Equal(support.warnings("damaged"), 1)
  end)

  it("say so when nothing can be read", function()
    put("slot", "junk")
    support.contains(select(2, Save.Read("slot")), "damaged")
    Test.Equal(Save.Delete("slot"), true)
    support.contains(select(2, Save.Delete("slot")), "no such save")
  end)
end)
