local support = require "support"
local class, attach = support.class, support.attach

local function spin()
  repeat
  until false
end

local function busy(seconds)
  local deadline = Time.Realtime() + seconds
  repeat
  until Time.Realtime() >= deadline
end

local function hurry(seconds)
  Test.SetFile("assets/game.json", ('{ "Watchdog": %g }'):format(seconds or 0.1))
  Test.Step()
end

describe("watchdog", function()
  it("names the line, and lets OnDisable and the cleanups run", function()
    hurry()
    local note, take = support.journal()
    attach(class("Stuck", {
      OnEnable = function(self)
        self.EnabledScope:RegisterCleanup(function() note("cleanup") end)
      end,
      OnDisable = function() note("disable") end,
      PrePhysics = function()
        while true do
          xpcall(coroutine.wrap(spin), tostring)
        end
      end,
    }))
    Test.Step(2)
    support.contains(Test.ExpectError("watchdog"), "watchdog_blame_test.lua:")
    Test.Equal(take(), "disable cleanup")
  end)

  it("ends endless tail calls", function()
    hurry()
    local function again(n) return again(n + 1) end
    Scene.Scope:Spawn(again, 1)
    Test.ExpectError("watchdog")
  end)

  it("ends a task that starts one endless child after another", function()
    hurry()
    local task = Scene.Scope:Spawn(function()
      while true do
        pcall(Scene.Scope.Race, Scene.Scope, spin)
      end
    end)
    Test.ExpectError("watchdog")
    Test.Equal(task.Status, "failed")
  end)

  it("ends a receiver that loops, and spares the sender", function()
    hurry()
    local receiver = attach(class("Receiver", { Ping = spin }))
    local sender = attach(class("Sender", {
      PrePhysics = function(self) self.reached = receiver.Entity:SendMessage("Ping") end,
    }))
    Test.Step()
    support.contains(Test.ExpectError("watchdog"), "Receiver")
    Test.Equal({ receiver.Enabled, sender.Enabled, sender.reached }, { false, true, 1 })
  end)

  it("ends a sender that loops, and spares the receiver", function()
    hurry()
    local receiver = attach(class("Receiver", { Ping = function() busy(0.0001) end }))
    local sender = attach(class("Sender", {
      PrePhysics = function()
        while true do
          receiver.Entity:SendMessage("Ping")
        end
      end,
    }))
    Test.Step()
    support.contains(Test.ExpectError("watchdog"), "Sender")
    Test.Equal({ receiver.Enabled, sender.Enabled }, { true, false })
  end)

  it("ends a file that loops as it loads or reloads, however often it is asked for", function()
    hurry()
    Test.SetFile("scripts/endless.lua", "while true do end")
    Test.Raises(function() require "endless" end, "watchdog")
    Scene.Scope:Spawn(function()
      while true do
        pcall(require, "endless")
      end
    end)
    Test.ExpectError("watchdog")

    Test.SetFile("scripts/fine.lua", "return { n = 1 }")
    local fine = require "fine"
    support.save("scripts/fine.lua", "while true do end return { n = 2 }")
    support.contains(Test.ExpectError("watchdog"), "fine.lua:1")
    Test.Equal(fine.n, 1)
  end)

  it("times each hook and step by itself, and not a case's own body", function()
    hurry(0.25)
    local Slow = class("Slow", {})
    for _, hook in ipairs({ "OnInitialized", "OnSimulate", "PrePhysics" }) do
      Slow[hook] = function() busy(0.02) end
    end
    local entities = {}
    for i = 1, 20 do
      entities[i] = { Name = "slow" .. i, Components = { { Type = Slow } } }
    end
    assert(Scene.Load({ Entities = entities }))
    Test.Step(2)
    busy(0.4)
    assert(Entity.Find("slow20"):GetComponent(Slow).Enabled)
  end)

  it("is off at 0", function()
    hurry()
    hurry(0)
    local task = Scene.Scope:Spawn(busy, 0.3)
    Test.Equal(task.Status, "done")
  end)
end)
