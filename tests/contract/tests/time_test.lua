local support = require "support"
local class, attach = support.class, support.attach

local function clock(name, unscaled)
  return attach(
    class(name, {
      Unscaled = unscaled,
      OnSimulate = function(self)
        self.Scope:Delay(0.5)
        self.woke = Time.FrameCount
      end,
      PrePhysics = function(self, dt)
        self.ticks, self.seconds = self.ticks + 1, self.seconds + dt
      end,
    }),
    { ticks = 0, seconds = 0 }
  )
end

describe("time", function()
  it("scales ticks and waits", function()
    local game = clock("Play", false)
    Test.Step()
    Time.Scale = 0.5
    Test.Step(70)
    Test.Equal(game.woke, 61)
    Test.Near(game.seconds, 36 / 60)
    Test.Raises(function() Time.Scale = -1 end)
  end)

  it("pauses everything but unscaled classes", function()
    local game, menu = clock("Play", false), clock("Menu", true)
    Test.Step(10)
    Time.Paused = true
    Test.Step(100)
    Test.Equal({ game.ticks, menu.ticks, menu.woke }, { 10, 110, 31 })
    Test.Near(Time.Now, 10 / 60)
    Time.Paused = false
    Test.Step(30)
    Test.Equal(game.woke, 131)
  end)

  it("holds a paused task's wake-up until the game goes on", function()
    local event, woke = Event(), nil
    Scene.Scope:Spawn(function()
      Scene.Scope:Await(event)
      woke = Time.FrameCount
    end)
    Time.Paused = true
    event:Fire()
    Test.Step(5)
    Time.Paused = false
    Test.Step(2)
    Test.Equal(woke, 6)
  end)

  it("freezes for the longest hit-stop, without touching a pause", function()
    local game = clock("Play", false)
    Time.Freeze(0.1)
    Time.Freeze(0.05)
    Test.Step(10)
    Test.Equal(game.ticks, 4)
    Time.Paused = true
    Time.Freeze(0.05)
    Test.Step(10)
    Test.Equal({ game.ticks, Time.Paused }, { 4, true })
  end)
end)
