-- Groups, tweens and scopes, combined with cancellation and teardown.
local support = require "support"
local class, attach = support.class, support.attach
local note, take = support.journal()

local owner = attach(class("Owner", {}))
local scope = owner.Scope
local function now(label) note(label .. Time.FrameCount) end
local function sleep() scope:Delay(100) end
local function frames(count) scope:Delay(count / 60) end
local function guarded(label, body)
  return function()
    scope:Defer(function() now(label) end)
    return (body or sleep)()
  end
end

describe("groups", function()
  it("do not wait when every function returns at once", function()
    scope:Spawn(function()
      note(scope:Race(function() end))
      note(select("#", scope:All(function() end, function() return 1, 2 end, function() end)))
      note(select("#", scope:Timeout(0, function() return nil, nil end)))
      note(select("#", scope:Step("s", function() return 1, nil end)))
    end)
    Test.Equal(take(), "1 3 3 2")
  end)

  it("give a tie to the first", function()
    scope:Spawn(function()
      now(scope:Race(function() frames(2) end, function()
        frames(2)
        note("second")
      end) .. "@")
    end)
    Test.Step(3)
    Test.Equal(take(), "1@2")
  end)

  it("time out in the next frame when given no time", function()
    scope:Spawn(function() now(tostring(scope:Timeout(0, guarded("cut")))) end)
    Test.Step(2)
    Test.Equal(take(), "cut1 false1")
  end)

  it("let the inner of two equal timeouts decide", function()
    scope:Spawn(function()
      local outer, inner = scope:Timeout(0.1, function() return scope:Timeout(0.1, sleep) end)
      now(tostring(outer) .. tostring(inner))
    end)
    Test.Step(8)
    Test.Equal(take(), "truefalse6")
  end)

  it("unwind the winner's children before the winner", function()
    scope:Spawn(function()
      scope:Step(
        "s",
        guarded("step", function()
          scope:Spawn(guarded("child"))
          frames(1)
        end)
      )
      now("on")
    end)
    Test.Step(2)
    Test.Equal(take(), "child1 step1 on1")
  end)

  it("end with their caller, members first", function()
    scope
      :Spawn(guarded("caller", function()
        scope:All(guarded("a"), function() scope:Timeout(5, guarded("b")) end)
      end))
      :Cancel()
    local text = take()
    assert(text == "a0 b0 caller0" or text == "b0 a0 caller0", text)
    Test.Equal(Game.Stats().Tasks, 0)
  end)

  it("raise an error made before the first wait, and start no more", function()
    scope:Spawn(function()
      note(pcall(scope.Race, scope, guarded("a"), function() error("x") end, function() note("c") end))
    end)
    Test.Equal(take(), "a0 false")
  end)

  it("do not resume a caller whose entity the winner destroyed", function()
    scope:Spawn(function()
      scope:Race(function()
        frames(1)
        owner.Entity:Destroy()
      end)
      note("ghost")
    end)
    Test.Step(2)
    Test.Equal(take(), "")
  end)

  it("do not resume a caller that a loser's Defer cancelled", function()
    local task
    task = scope:Spawn(function()
      scope:Race(function()
        scope:Defer(function() task:Cancel() end)
        sleep()
      end, function() frames(1) end)
      note("ghost")
    end)
    Test.Step(2)
    Test.Equal({ take(), task.Status }, { "", "cancelled" })
  end)

  it("leave nothing running when called on another scope", function()
    scope:Spawn(function()
      Scene.Scope:Race(function()
        scope:Spawn(sleep)
        frames(1)
      end)
    end)
    Test.Step(2)
    Test.Equal(Game.Stats().Tasks, 0)
  end)

  it("refuse a race of nobody", function()
    scope:Spawn(function()
      Test.Raises(function() scope:Race() end, "Race")
      note("on")
    end)
    Test.Equal(take(), "on")
  end)

  it("run a step of the same name again", function()
    attach(class("Looper", {
      OnSimulate = function(self)
        for i = 1, 3 do
          note(self.Scope:Step("s", function()
            frames(1)
            return i
          end))
        end
      end,
    }))
    Test.Step(5)
    Test.Equal(take(), "1 2 3")
  end)
end)

describe("a tween", function()
  it("moves colours, pairs and three dimensions", function()
    local sprite, data =
      owner.Entity:AddComponent("Sprite", { Color = "#000000" }), { at = Vec3(0, 0, 0), to = Vec2(0, 0) }
    scope:Spawn(function() scope:Tween(sprite, { Color = "#ffffff" }, 0.1, "outBack") end)
    scope:Spawn(function()
      scope:Tween(data, { at = { 2, 4, 6 }, to = { 2, 2 } }, 0.1, function(t) return t / 2 end)
      now("t")
    end)
    Test.Step(3)
    Test.Near(data.at, Vec3(0.5, 1, 1.5))
    Test.Step(3)
    Test.Equal({ take(), sprite.Color, data }, { "t6", Color(1, 1, 1, 1), { at = Vec3(2, 4, 6), to = Vec2(2, 2) } })
  end)

  it("moves a colour that is written as text", function()
    local data = { tint = "#000000" }
    scope:Spawn(function() scope:Tween(data, { tint = "#ffffff" }, 0.1) end)
    Test.Step(6)
    Test.Equal(data.tint, Color(1, 1, 1, 1))
  end)

  it("stays where it was when cancelled", function()
    local data = { x = 0 }
    local task = scope:Spawn(function() scope:Tween(data, { x = 60 }, 1) end)
    Test.Step(10)
    task:Cancel()
    Test.Step(10)
    Test.Near(data.x, 10)
  end)

  it("refuses what it cannot move", function()
    scope:Spawn(function()
      Test.Raises(function() scope:Tween({}, { x = 1 }, 1) end, "x")
      Test.Raises(function() scope:Tween({ x = 1 }, { x = Vec2(1, 1) }, 1) end, "x")
      Test.Raises(function() scope:Tween({ x = 1 }, { x = 0 / 0 }, 1) end, "x")
      Test.Raises(function() scope:Tween({ x = 1 }, { x = 2 }, 1, "inQaud") end, "inQaud")
      note("checked")
    end)
    Test.Equal(take(), "checked")
  end)

  it("fades Time.Scale from an unscaled class", function()
    attach(class("Fade", {
      Unscaled = true,
      OnSimulate = function(self)
        self.Scope:Tween(Time, { Scale = 0 }, 0.1)
        now("t")
      end,
    }))
    Test.Step(9)
    Test.Equal({ take(), Time.Scale }, { "t7", 0 })
  end)
end)

describe("scopes", function()
  it("run Defers, then cleanups, across both scopes before OnEndSimulation", function()
    scope:RegisterCleanup(function()
      note("cleanup" .. tostring(scope.IsCancelled))
      scope:RegisterCleanup(function() note("inner") end)
      note("end")
    end)
    scope:Spawn(guarded("defer"))
    owner.EnabledScope:RegisterCleanup(function() note("enabled") end)
    owner:Destroy()
    Test.Equal(scope.IsCancelled, false)
    Test.Step()
    Test.Equal(take(), "enabled defer1 cleanuptrue inner end")
  end)

  it("take new tasks on EnabledScope at once, while disabled", function()
    owner.Enabled = false
    owner.EnabledScope:Spawn(function()
      frames(1)
      now("t")
    end)
    Test.Step()
    Test.Equal({ take(), owner.EnabledScope.IsCancelled }, { "t1", false })
  end)

  it("cancel EnabledScope after OnDisable, with what that started", function()
    local Leaver = class("Leaver", {
      OnDisable = function(self)
        self.task = self.EnabledScope:Spawn(sleep)
        note(self.task.Status)
      end,
    })
    local leaver = attach(Leaver)
    leaver.Entity.Active = false
    Test.Equal({ take(), leaver.task.Status }, { "running", "cancelled" })
  end)

  it("let a task disable its own EnabledScope and run on to its wait", function()
    owner.EnabledScope:Spawn(guarded("defer", function()
      owner.Enabled = false
      note("on")
      frames(1)
      note("never")
    end))
    Test.Step(2)
    Test.Equal(take(), "on defer0")
  end)

  it("cancel the EnabledScope of a disabled behaviour at teardown", function()
    owner.Enabled = false
    local enabled = owner.EnabledScope
    local task = enabled:Spawn(sleep)
    owner:Destroy()
    Test.Step()
    Test.Equal({ task.Status, enabled.IsCancelled }, { "cancelled", true })
  end)

  it("are ended when first asked for in a closing hook", function()
    local Late = class("Late", {
      OnUninitializing = function(self)
        note(self.Scope.IsCancelled)
        note(self.EnabledScope.IsCancelled)
        self.Scope:RegisterCleanup(function() note("at once") end)
      end,
    })
    attach(Late):Destroy()
    Test.Step()
    Test.Equal(take(), "true true at once")
  end)

  it("keep a subscription that a task made after it ends", function()
    local event = Event()
    scope
      :Spawn(function()
        scope:Subscribe(event, note)
        scope:RegisterCleanup(function() note("early") end)
        sleep()
      end)
      :Cancel()
    event:Fire("heard")
    Test.Equal(take(), "heard")
  end)

  it("subscribe the same function twice, and stop each once", function()
    local event = Event()
    local stop = scope:Subscribe(event, note)
    scope:Subscribe(event, note)
    stop()
    stop()
    event:Fire("x")
    Test.Equal(take(), "x")
  end)

  it("call a subscriber until the scope is cancelled, not until Destroy", function()
    local event = Event()
    scope:Subscribe(event, note)
    owner:Destroy()
    event:Fire("marked")
    Test.Step()
    event:Fire("gone")
    scope:Subscribe(event, note)()
    Test.Equal(take(), "marked")
  end)

  it("hear Game.Error at the next drain, without an endless echo in one frame", function()
    scope:Subscribe(Game.Error, function(text) now(text:match("oops") or "?") end)
    Log.Error("oops")
    Test.Equal(take(), "")
    Test.Step(2)
    Test.Equal(take(), "oops1")
    Test.ExpectError("oops")
  end)
end)
