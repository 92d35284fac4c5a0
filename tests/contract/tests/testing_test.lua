local support = require "support"
local class, attach, contains = support.class, support.attach, support.contains

local function differs(actual, expected, text)
  Test.Raises(function() Test.Equal(actual, expected) end, text)
end

local function random_value(depth)
  local pick = math.random(depth > 0 and 6 or 4)
  if pick == 1 then return math.random(3) end
  if pick == 2 then return tostring(math.random(3)) end
  if pick == 3 then return math.random(2) == 1 end
  if pick == 4 then return Vec2(math.random(2), 0) end
  local value = {}
  for i = 1, math.random(3) do
    value[pick == 5 and i or "k" .. i] = random_value(depth - 1)
  end
  return value
end

describe("Test.Equal", function()
  it("says where two values differ", function()
    differs(
      { hero = { items = { "a", "b" } } },
      { hero = { items = { "a", "c" } } },
      'hero.items[2]: expected "c", got "b"'
    )
    differs({ 1 }, { 1, 2 }, "[2]: expected 2, got nil")
    differs({ x = false }, {}, "x: expected nil, got false")
    differs(0.1 + 0.2, 0.3, "expected 0.3, got 0.30000000000000004")
    differs("1", 1, 'expected 1, got "1"')
    differs(("a"):rep(500) .. "b", ("a"):rep(500) .. "c", "from byte 501")
    differs(Vec2(1, 2), { 1, 2 }, "expected { 1, 2 }, got Vec2(1, 2)")
    differs(1, 2, "testing_test.lua:")
  end)

  it("takes the engine's objects by identity", function()
    local Twin = class("Twin", {})
    local a, b = attach(Twin), attach(Twin)
    Test.Equal({ a, a.Entity, a.Transform, a.Scope }, { a, a.Entity, a.Transform, a.Scope })
    differs(a, b)
    differs(a.Entity, b.Entity)
    differs(a.Transform, b.Transform)
    differs(a.Scope, b.Scope)
    differs(a.Entity:AddComponent("Sprite"), a.Entity:AddComponent("Sprite"))
    differs(Event(), Event())
    differs(a.Scope:Spawn(function() end), a.Scope:Spawn(function() end))
    differs(Twin, class("Other", {}))
    differs(Event(), {})
  end)

  it("takes a script's own objects by their contents", function()
    local Point = {}
    Test.Equal(setmetatable({ x = 1 }, Point), setmetatable({ x = 1 }, Point))
    differs(setmetatable({ x = 1 }, Point), setmetatable({ x = 2 }, Point), "x: expected 2, got 1")
  end)

  it("copes with cycles, depth and NaN", function()
    local function ring(length, last)
      local first = {}
      local node = first
      for _ = 1, length do
        node.next = {}
        node = node.next
      end
      node.next, node.last = first, last
      return first
    end
    Test.Equal(ring(20000, 1), ring(20000, 1))
    differs(ring(3, 1), ring(3, 2), "next.next.next.last: expected 2, got 1")
    Test.Equal({ 0 / 0 }, { 0 / 0 })
    differs(0 / 0, 0, "got NaN")
  end)

  it("holds for a copy, and for no changed one", function()
    for seed = 1, 200 do
      math.randomseed(seed)
      local value = { random_value(4) }
      math.randomseed(seed)
      local copy = { random_value(4) }
      Test.Equal(copy, value)
      local holder, key = copy, 1
      while type(holder[key]) == "table" do
        holder, key = holder[key], holder[key].k1 ~= nil and "k1" or 1
      end
      holder[key] = seed % 2 == 0 and "changed" or nil
      differs(copy, value)
      differs(value, copy)
    end
  end)
end)

describe("Test", function()
  it("compares numbers, vectors and colours within a tolerance", function()
    Test.Near(1, 1 + 1e-7)
    Test.Near(Vec2(1, 2), { 1.05, 2 }, 0.1)
    Test.Near(Vec3(1, 2, 3), Vec3(1, 2, 3))
    Test.Near(Color(1, 0.5, 0), Color("#ff8000"), 0.01)
    Test.Near(math.huge, math.huge)
    for _, wrong in ipairs({ 1 + 1e-5, 0 / 0, "1", false, Vec2(1, 1) }) do
      Test.Raises(function() Test.Near(wrong, 1) end, "expected 1 within 1e-06")
    end
    Test.Raises(function() Test.Near(1, 1, -1) end, "tolerance")
  end)

  it("wants an error, with that very text", function()
    contains(Test.Raises(function() error("100% (sure)") end, "0% (s"), "sure")
    Test.Raises(function()
      Test.Raises(function() end)
    end, "nothing was raised")
    Test.Raises(function()
      Test.Raises(function() error("abc") end, "a.c")
    end, "abc")
    Test.Raises(function() Test.Raises(nil) end, "expected a function")
  end)

  it("claims each logged error once, oldest first", function()
    Log.Error("fault one")
    Log.Warning("fault warned of")
    Log.Error("fault two")
    contains(Test.ExpectError("fault"), "one")
    contains(Test.ExpectError("fault"), "two")
    Test.Raises(function() Test.ExpectError("fault") end, "no unclaimed error")
    local logs = Test.Logs()
    Test.Equal({ #logs, logs[1].Level, logs[2].Level }, { 3, "error", "warning" })
    contains(logs[2].Text, "warned of")
  end)

  it("steps only from the case itself", function()
    local function step() Test.Step() end
    attach(class("Early", { OnInitialized = step }))
    contains(Test.ExpectError("Test.Step"), "Early")
    attach(class("Late", { PrePhysics = step }))
    Scene.Scope:Spawn(step)
    Test.ExpectError("Test.Step")
    Test.Step()
    contains(Test.ExpectError("Test.Step"), "Late")
    Test.Equal(Time.FrameCount, 1)
  end)

  it("steps from a coroutine of the case's own", function()
    local woke
    Scene.Scope:Spawn(function()
      Scene.Scope:Delay(0.5)
      woke = Time.FrameCount
    end)
    coroutine.wrap(function() Test.Step(40) end)()
    Test.Equal(woke, 30)
  end)

  it("takes a whole number of frames", function()
    Test.Step(0)
    for _, wrong in ipairs({ -1, 1.5, 0 / 0, math.huge, "2" }) do
      Test.Raises(function() Test.Step(wrong) end, "Test.Step")
    end
    Test.Equal(Time.FrameCount, 0)
  end)

  it("keeps a file that it sets inside the game", function()
    Test.Raises(function() Test.SetFile("../outside.json", "{}") end, "Test.SetFile")
  end)

  it("declares no case inside a case", function()
    Test.Raises(function() it("inner", print) end, "inside a case")
  end)

  -- Whichever runs second would find what the first has left.
  for _ = 1, 2 do
    it("starts each case afresh", function()
      Test.Equal({ Time.FrameCount, Game.Stats().Entities, Save.List(), Test.Logs() }, { 0, 0, {}, {} })
      Test.Equal({ rawget(_G, "Left") == nil, (pcall(require, "left")) }, { true, false })
      local first = math.random()
      math.randomseed(0)
      Test.Equal(first, math.random())

      rawset(_G, "Left", Entity.Spawn({}))
      Test.SetFile("scripts/left.lua", "return {}")
      assert(Save.Write("left", {}))
      Log.Info("left")
      Test.Step()
    end)
  end
end)

describe("settings", function()
  it("follow a saved game.json, unless it is wrong", function()
    support.save("assets/game.json", '{ "Size": [320, 180], "Background": "#102030" }')
    Test.Equal({ Test.Pixel(5, 5) }, { 16, 32, 48 })
    support.save("assets/game.json", '{ "Background": "#ffffff",\n "Size": [320] }')
    Test.ExpectError("assets/game.json:2: Size")
    support.save("assets/game.json", "")
    Test.Equal({ Test.Pixel(5, 5) }, { 16, 32, 48 })
  end)
end)

describe("math.random", function()
  it("has a stream of its own in a picture", function()
    local random, drawn = math.random, {}
    attach(class("Noise", { OnDraw = function() drawn[#drawn + 1] = random() end }))
    Test.Step()
    math.randomseed(7)
    local expected = { random(), random(), random() }
    math.randomseed(7)
    for i = 1, 3 do
      Test.Pixel(0, 0)
      Test.Step()
      Test.Equal(random(), expected[i])
    end
    assert(#drawn == 3 and drawn[1] ~= drawn[2])
  end)
end)
