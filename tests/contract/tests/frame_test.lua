local support = require "support"
local class, attach = support.class, support.attach
local note, take = support.journal()

describe("frame", function()
  it("counts frames and time", function()
    Test.Equal(Time.FrameCount, 0)
    Test.Step(90)
    Test.Equal(Time.FrameCount, 90)
    Test.Near(Time.Now, 1.5)
    Test.Near(Time.Delta, 1 / 60)
  end)

  it("runs its steps in order", function()
    attach(class("Steps", {
      OnBeginSimulation = function() note("begin") end,
      OnSimulate = function(self)
        note("simulate")
        self.Scope:NextFrame()
        note("resumed")
      end,
      PrePhysics = function() note("pre") end,
      PostPhysics = function(self)
        note("post")
        if Time.FrameCount == 2 then
          self.Entity:Destroy()
          note("marked")
        end
      end,
      OnUninitializing = function() note("gone") end,
    }))
    Test.Step()
    Test.Equal(take(), "begin simulate pre post")
    Test.Step()
    Test.Equal(take(), "resumed pre post marked gone")
  end)

  it("ticks by Order, then class name, then creation", function()
    local function tick(self) note(self.label) end
    local Zed = class("Zed", { PrePhysics = tick, Order = -1 })
    local Bee, Ant = class("Bee", { PrePhysics = tick }), class("Ant", { PrePhysics = tick })
    local first = attach(Bee, { label = "b1" })
    attach(Ant, { label = "a1" })
    attach(Bee, { label = "b2" })
    attach(Zed, { label = "z" })
    attach(Bee, { label = "b3" })
    Test.Step()
    Test.Equal(take(), "z a1 b1 b2 b3")
    first.Enabled = false
    Test.Step()
    Test.Equal(take(), "z a1 b2 b3")
    first.Enabled = true
    Test.Step()
    Test.Equal(take(), "z a1 b1 b2 b3")
  end)

  it("begins what a frame creates in the next one", function()
    local Late = class("Late", {
      OnBeginSimulation = function() note("begin" .. Time.FrameCount) end,
      PostPhysics = function() note("tick" .. Time.FrameCount) end,
    })
    attach(class("Maker", { OnBeginSimulation = function() attach(Late) end }))
    Test.Step(2)
    Test.Equal(take(), "begin2 tick2")
  end)

  it("skips what an earlier tick of the frame destroyed or disabled", function()
    local all = {}
    local Row = class("Row", {
      PrePhysics = function(self)
        note(self.index)
        if self.index == 1 then
          all[2].Entity:Destroy()
          all[3].Enabled = false
        end
      end,
    })
    for i = 1, 4 do
      all[i] = attach(Row, { index = i })
    end
    Test.Step()
    Test.Equal(take(), "1 4")
  end)

  it("disables the one behaviour that raises, and ticks the others once", function()
    local Fragile = class("Fragile", {
      PrePhysics = function(self)
        if self.index == 2 then error("cracked") end
        note(self.index)
      end,
    })
    attach(Fragile, { index = 1 })
    local broken = Entity.Spawn({ Name = "Vase" }):AddComponent(Fragile, { index = 2 })
    attach(Fragile, { index = 3 })
    Test.Step(2)
    Test.Equal(take(), "1 3 1 3")
    Test.Equal(broken.Enabled, false)
    local text = Test.ExpectError("cracked")
    for _, part in ipairs({ "Fragile", "Vase", "PrePhysics", "frame_test.lua" }) do
      support.contains(text, part)
    end
  end)

  it("drains only what was queued when the drain began", function()
    local function again()
      note(Time.FrameCount)
      GameThread.Post(again)
    end
    GameThread.Post(again)
    Test.Step(3)
    Test.Equal(take(), "1 2 3")
  end)

  it("goes on draining after an error, before PrePhysics", function()
    attach(class("Ticker", { PrePhysics = function() note("pre") end }))
    GameThread.Post(note, "a")
    GameThread.Post(error, "bad post")
    GameThread.Post(note, "b")
    GameThread.Send(note, "sent")
    Test.Step()
    Test.Equal(take(), "sent a b pre")
    Test.ExpectError("bad post")
  end)
end)
