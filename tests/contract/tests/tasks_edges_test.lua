local support = require "support"
local class, attach = support.class, support.attach
local note, take = support.journal()

local owner = attach(class("Owner", {}))
local scope = owner.Scope

local function now(label) note(tostring(label) .. Time.FrameCount) end

local function kibibytes()
  for _ = 1, 6 do
    collectgarbage()
  end
  return collectgarbage("count")
end

describe("Timeout", function()
  it("lets a function win on the deadline, however it got there", function()
    scope:Spawn(function()
      now(scope:Timeout(4 / 60, function()
        scope:Delay(2 / 60)
        scope:Delay(2 / 60)
      end))
      now(scope:Timeout(2 / 60, function()
        scope:NextFrame()
        now(scope:Timeout(1 / 60, function() scope:Delay(1) end))
      end))
      now(scope:Timeout(2 / 60, function()
        while true do
          scope:NextFrame()
        end
      end))
    end)
    Test.Step(10)
    Test.Equal({ take(), Game.Stats().Tasks }, { "true4 false6 true6 false8", 0 })
  end)
end)

describe("groups", function()
  it("start no more functions once one has decided", function()
    scope:Spawn(function()
      now(scope:Race(function() end, function() note("second") end))
      now(select("#", scope:All()))
      now(select("#", scope:All(function() end, function() return 1, 2 end)))
    end)
    Test.Equal(take(), "10 00 20")
  end)

  it("keep a finished member's children until they end", function()
    scope:Spawn(function()
      scope:All(function()
        scope:Spawn(function()
          scope:Defer(function() now("cut") end)
          scope:Every(1 / 60, function() now("beat") end)
        end)
      end, function() scope:Delay(2.5 / 60) end)
    end)
    Test.Step(5)
    Test.Equal(take(), "beat1 beat2 cut3")
  end)

  it("nest far deeper than the C stack would allow, and end at once", function()
    local depth = 0
    local function descend()
      scope:NextFrame()
      depth = depth + 1
      if depth < 20000 then scope:Step("down", descend) end
    end
    local task = scope:Spawn(descend)
    Test.Step(20001)
    Test.Equal({ task.Status, Game.Stats().Tasks }, { "done", 0 })
  end)
end)

describe("a task", function()
  it("that cancels itself runs on to its next wait", function()
    local task
    task = scope:Spawn(function()
      scope:Defer(function() note("defer") end)
      scope:NextFrame()
      task:Cancel()
      note(task.Status)
      pcall(scope.NextFrame, scope)
      note("past")
    end)
    Test.Step(3)
    Test.Equal({ take(), Game.Stats().Tasks }, { "cancelled defer", 0 })
  end)

  it("shows its own traceback and the line that spawned it", function()
    local function deep() error("lost") end
    local line = debug.getinfo(1, "l").currentline
    scope:Spawn(function()
      scope:Step("inner", function()
        scope:NextFrame()
        deep()
      end)
    end)
    Test.Step()
    local text = Test.ExpectError("lost")
    for _, part in ipairs({
      "Owner",
      ":" .. line + 4,
      ":" .. line + 2,
      "spawned at tests/tasks_edges_test.lua:" .. line + 1,
    }) do
      support.contains(text, part)
    end
  end)

  it("hands its awaiter the very value that it raised", function()
    local problem, caught = {}, nil
    local failing = scope:Spawn(function()
      scope:NextFrame()
      error(problem)
    end)
    scope:Spawn(function() caught = select(2, pcall(scope.Await, scope, failing)) end)
    Test.Step(2)
    assert(caught == problem)
  end)

  it("has its error logged when the awaiter is cancelled before hearing it", function()
    local failing = scope:Spawn(function()
      scope:NextFrame()
      error("unheard")
    end)
    local awaiter = scope:Spawn(function() scope:Await(failing) end)
    Test.Step()
    Test.Equal(#Test.Logs(), 0)
    awaiter:Cancel()
    Test.ExpectError("unheard")
  end)

  it("does not start on a scope that has ended", function()
    owner.Entity:Destroy()
    Test.Equal(scope:Spawn(note, "ran").Status, "cancelled")
    Test.Step()
    Test.Equal({ scope:Spawn(note, "ran").Status, scope.IsCancelled, take() }, { "cancelled", true, "" })
  end)

  it("raises on misuse, naming the call and the line", function()
    local task
    task = scope:Spawn(function()
      scope:NextFrame()
      for text, misuse in pairs({
        ["Scope:Delay: expected 0 or more seconds, got -1"] = function() scope:Delay(-1) end,
        ["Scope:Delay: expected 0 or more seconds, got NaN"] = function() scope:Delay(0 / 0) end,
        ["Scope:Delay: was called on 1"] = function() scope.Delay(1) end,
        ["Scope:Await: a task cannot await itself"] = function() scope:Await(task) end,
        ["Scope:Race: expected a function"] = function() scope:Race(print, 1) end,
        ['did you mean "outBack"'] = function() scope:Tween({ x = 0 }, { x = 1 }, 1, "outback") end,
        ["Scope:Tween: y is nil"] = function() scope:Tween({ x = 0 }, { y = 1 }, 1) end,
        ["Scope:Spawn"] = coroutine.wrap(function() scope:NextFrame() end),
      }) do
        local why = select(2, pcall(misuse))
        support.contains(why, text)
        support.contains(why, "tasks_edges_test.lua:")
      end
    end)
    Test.Step()
    Test.Equal(task.Status, "done")
    scope:Spawn(function() coroutine.yield() end)
    Test.ExpectError("Scope:NextFrame")
  end)

  it("that spawns without end meets a limit", function()
    local function again() scope:Spawn(again) end
    scope:Spawn(again)
    Test.ExpectError("past the limit")
    Test.Equal(Game.Stats().Tasks, 0)
  end)

  it("takes under 2 KiB asleep, and leaves nothing when cancelled", function()
    local count, tasks = 100000, {}
    local function sleep() scope:Delay(3600) end
    local before = kibibytes()
    for i = 1, count do
      tasks[i] = scope:Spawn(sleep)
    end
    local asleep = kibibytes() - before
    assert(asleep / count < 2, asleep / count .. " KiB each")
    for i = 1, count do
      tasks[i]:Cancel()
    end
    tasks = nil -- luacheck: ignore 311
    Test.Step()
    local left = kibibytes() - before
    assert(left < 300, left .. " KiB are left")
  end)
end)

describe("Every", function()
  it("calls several times in a frame when the multiples are that close", function()
    local calls = 0
    scope:Spawn(function()
      scope:Every(0.005, function() calls = calls + 1 end)
    end)
    scope:Spawn(function()
      scope:Every(0, function() now("f") end)
    end)
    Test.Step(3)
    Test.Equal({ calls, take() }, { 10, "f1 f2 f3" })
  end)
end)

describe("Tween", function()
  it("has every easing start at the start, pass its middle and end at the goal", function()
    local MIDDLES = { Sine = 0.292893, Quad = 0.25, Cubic = 0.125, Quart = 0.0625, Quint = 0.03125, Expo = 0.03125 }
    MIDDLES.Circ, MIDDLES.Back, MIDDLES.Elastic, MIDDLES.Bounce = 0.133975, -0.087698, -0.015625, 0.234375
    local meters = {}
    for family, middle in pairs(MIDDLES) do
      for form, expected in pairs({ ["in"] = middle, out = 1 - middle, inOut = 0.5 }) do
        local meter = { x = 0, expected = expected }
        meters[#meters + 1] = meter
        scope:Spawn(function() scope:Tween(meter, { x = 1 }, 100, form .. family) end)
      end
    end
    for _, moment in ipairs({ { 1, 0, 0.02 }, { 2999, nil, 1e-5 }, { 2999, 1, 0.02 }, { 1, 1, 0 } }) do
      Test.Step(moment[1])
      for _, meter in ipairs(meters) do
        Test.Near(meter.x, moment[2] or meter.expected, moment[3])
      end
    end
  end)

  it("follows the time scale, and overshoots no property's range", function()
    local sprite = owner.Entity:AddComponent("Sprite")
    Time.Scale = 2
    scope:Spawn(function()
      scope:Tween(sprite, { Flash = 1, Color = "#000000" }, 1, "outElastic")
      now("t")
    end)
    Test.Step(40)
    Test.Equal({ take(), sprite.Flash, sprite.Color }, { "t30", 1, Color(0, 0, 0) })
  end)
end)

describe("an event", function()
  it("skips who left during a Fire, and who came", function()
    local event, stop = Event(), nil
    scope:Subscribe(event, function()
      note("a")
      stop()
      scope:Subscribe(event, function() note("new") end)
    end)
    stop = scope:Subscribe(event, function() note("b") end)
    scope:Subscribe(event, function() note("c") end)
    event:Fire()
    Test.Equal(take(), "a c")
  end)

  it("that fires itself meets the limit", function()
    local event = Event()
    scope:Subscribe(event, function() event:Fire() end)
    event:Fire()
    Test.ExpectError("100")
  end)
end)
