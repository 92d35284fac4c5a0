-- What stands still in a still frame, and what goes on.
local support = require "support"
local class, attach = support.class, support.attach
local note, take = support.journal()

local owner = attach(class("Owner", {}))
local scope = owner.Scope
local function now(label) note(label .. Time.FrameCount) end
local function sleep() scope:Delay(100) end

describe("a still frame", function()
  local Menu = class("Menu", { Unscaled = true })

  it("begins with the next frame", function()
    attach(class("Pauser", {
      PrePhysics = function() Time.Paused = true end,
      PostPhysics = function(_, dt) note(dt == 1 / 60 and Time.Delta == dt) end,
    }))
    Test.Step(3)
    Test.Equal({ take(), Time.Delta, Time.FrameCount }, { "true", 0, 3 })
  end)

  it("lasts one frame for Freeze(0), and counts frames at any scale", function()
    Time.Scale = 4
    Time.Freeze(0)
    Test.Step(2)
    Test.Near(Time.Now, 4 / 60)
    Time.Freeze(0.05)
    Test.Step(4)
    Test.Near(Time.Now, 8 / 60)
  end)

  it("holds NextFrame, WaitUntil, Delay(0), Every, Tween and Timeout", function()
    local data = { x = 0 }
    scope:Spawn(function()
      scope:NextFrame()
      now("n")
    end)
    scope:Spawn(function()
      scope:WaitUntil(function() return Time.FrameCount > 0 end)
      now("w")
    end)
    scope:Spawn(function()
      scope:Delay(0)
      now("d")
    end)
    scope:Spawn(function()
      scope:Every(1 / 60, function()
        now("e")
        return false
      end)
    end)
    scope:Spawn(function()
      scope:Tween(data, { x = 1 }, 1 / 60)
      now("t")
    end)
    scope:Spawn(function()
      scope:Timeout(0, sleep)
      now("o")
    end)
    Time.Scale = 0
    Test.Step(3)
    Test.Equal({ take(), data.x }, { "", 0 })
    Time.Scale = 1
    Test.Step()
    Test.Equal(select(2, take():gsub("4", "")), 6)
  end)

  it("goes on with lifecycle, and starts OnSimulate", function()
    Time.Paused = true
    local Recorder = support.recorder(note)
    function Recorder:OnSimulate()
      note("simulate")
      self:Destroy()
    end
    attach(Recorder)
    take()
    Test.Step()
    Test.Equal(take(), "OnBeginSimulation simulate OnDisable OnEndSimulation OnRemovingFromScene OnUninitializing")
  end)

  it("is ignored by an unscaled subclass, in both scopes and every wait", function()
    local menu, event = attach(Behaviour("Options", Menu)), Event()
    Time.Paused, Time.Scale = true, 3
    menu.EnabledScope:Spawn(function()
      scope:NextFrame()
      scope:Delay(2 / 60)
      scope:Timeout(2 / 60, sleep)
      scope:Every(1 / 60, function() return false end)
      GameThread.Post(event.Fire, event)
      scope:Await(event)
      scope:Await(Jobs.Run("work", "Sum", 3))
      now("t")
    end)
    Test.Step(8)
    Test.FinishJobs()
    Test.Step(3)
    assert(take():find("^t%d+$"))
  end)

  it("holds a game task that waits on an unscaled scope", function()
    local menu = attach(Menu)
    scope:Spawn(function()
      menu.Scope:Delay(1 / 60)
      now("t")
    end)
    Time.Paused = true
    Test.Step(3)
    Test.Equal(take(), "")
  end)

  it("holds a job's awaiter", function()
    scope:Spawn(function() now(scope:Await(Jobs.Run("work", "Sum", 3)) .. "@") end)
    Time.Paused = true
    Test.FinishJobs()
    Test.Step(3)
    Time.Paused = false
    Test.Step(2)
    Test.Equal(take(), "6@4")
  end)

  it("keeps held wake-ups in order, and drops the cancelled", function()
    local events, tasks = {}, {}
    for i = 1, 3 do
      events[i] = Event()
      tasks[i] = scope:Spawn(function()
        scope:Await(events[i])
        note(i)
      end)
    end
    Time.Paused = true
    for i = 3, 1, -1 do
      events[i]:Fire()
      Test.Step()
    end
    tasks[2]:Cancel()
    Time.Paused = false
    Test.Step()
    Test.Equal(take(), "3 1")
  end)

  it("outlasts a scene change", function()
    Time.Freeze(0.1)
    Time.Scale = 2
    assert(Scene.Load({}))
    Test.Step(7)
    Test.Near(Time.Now, 2 / 60)
  end)

  it("gives an unscaled tick the plain step", function()
    function Menu.PostPhysics(_, dt) note(dt * 60 .. "/" .. Time.Delta) end
    attach(Menu)
    Time.Paused = true
    Test.Step()
    Test.Equal(take(), "1/0")
  end)

  it("keeps Delay exact after the scale was odd for a while", function()
    Time.Scale = 0.37
    Test.Step(101)
    Time.Scale = 1
    scope:Spawn(function()
      scope:Delay(0.5)
      now("t")
    end)
    Test.Step(31)
    Test.Equal(take(), "t131")
  end)
end)
