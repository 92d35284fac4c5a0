-- The order of hooks when hooks themselves switch, spawn, destroy and fail.
local support = require "support"
local class, attach = support.class, support.attach
local note, take = support.journal()

local Recorder = support.recorder(note)
local part = support.describer(Recorder)

describe("hooks", function()
  it("hear no OnEnable or OnDisable for switches made inside OnAddedToScene", function()
    function Recorder:OnAddedToScene()
      self.Enabled = false
      self.Enabled = true
      self.Entity.Active = false
      self.Entity.Active = true
      note("added")
    end
    attach(Recorder)
    Test.Equal(take(), "OnInitialized added OnEnable")
  end)

  it("close only what was opened when destroyed in OnInitialized", function()
    function Recorder:OnInitialized() self.Entity:Destroy() end
    attach(Recorder)
    Test.Step()
    Test.Equal(take(), "OnUninitializing")
  end)

  it("close only what was opened when destroyed in OnAddedToScene", function()
    function Recorder:OnAddedToScene() self:Destroy() end
    attach(Recorder)
    Test.Step()
    Test.Equal(take(), "OnInitialized OnRemovingFromScene OnUninitializing")
  end)

  it("do not start OnSimulate when destroyed in OnBeginSimulation", function()
    function Recorder:OnBeginSimulation() self:Destroy() end
    function Recorder.OnSimulate() note("simulate") end
    attach(Recorder)
    take()
    Test.Step()
    Test.Equal(take(), "OnDisable OnEndSimulation OnRemovingFromScene OnUninitializing")
  end)

  it("start OnSimulate once when disabled in OnBeginSimulation", function()
    function Recorder:OnBeginSimulation() self.Enabled = false end
    function Recorder.OnSimulate() note("simulate") end
    local recorder = attach(Recorder)
    Test.Step(2)
    recorder.Enabled = true
    Test.Step(2)
    Test.Equal(select(2, take():gsub("simulate", "")), 1)
  end)

  it("go on after an error in OnInitialized, without OnEnable", function()
    function Recorder.OnInitialized() error("bad start") end
    local recorder = attach(Recorder)
    Test.ExpectError("bad start")
    recorder:Destroy()
    Test.Step()
    Test.Equal(take(), "OnAddedToScene OnRemovingFromScene OnUninitializing")
  end)

  it("get OnDisable after an error in OnEnable", function()
    function Recorder.OnEnable() error("bad switch") end
    local recorder = attach(Recorder)
    Test.ExpectError("bad switch")
    Test.Equal({ take(), recorder.Enabled }, { "OnInitialized OnAddedToScene OnDisable", false })
  end)

  it("get one OnDisable when that raises, and still lose EnabledScope", function()
    function Recorder.OnDisable()
      note("off")
      error("bad off")
    end
    local recorder = attach(Recorder)
    recorder.EnabledScope:RegisterCleanup(function() note("cleanup") end)
    take()
    recorder.Enabled = false
    Test.ExpectError("bad off")
    Test.Equal(take(), "off cleanup")
  end)

  it("alternate when OnEnable disables and OnDisable enables", function()
    local recorder = attach(Recorder)
    take()
    function Recorder:OnDisable()
      note("off")
      Recorder.OnDisable = nil
      self.Enabled = true
    end
    recorder.Enabled = false
    Test.Equal({ take(), recorder.Enabled }, { "off OnEnable", true })
    function Recorder.PrePhysics() note("tick") end
    Test.Step()
    Test.Equal(take(), "OnBeginSimulation tick")
  end)

  it("keep the tasks of an OnEnable that OnDisable brought about", function()
    local Bounce = class("Bounce", {
      OnEnable = function(self)
        self.task = self.EnabledScope:Spawn(function() self.Scope:Delay(1) end)
      end,
      OnDisable = function(self) self.Enabled = self.IsAlive end,
    })
    local bounce = attach(Bounce)
    local first = bounce.task
    bounce.Enabled = false
    Test.Equal({ first.Status, bounce.task.Status }, { "cancelled", "running" })
  end)

  it("follow SetParent into and out of an inactive parent", function()
    local off, other, recorder = Entity.Spawn({ Active = false }), Entity.Spawn({ Active = false }), attach(Recorder)
    take()
    recorder.Entity:SetParent(off)
    recorder.Entity:SetParent(other)
    Test.Step()
    recorder.Entity:SetParent(nil)
    Test.Step()
    Test.Equal(take(), "OnDisable OnEnable OnBeginSimulation")
  end)

  it("stay paired when a hook switches the parent back half way", function()
    local root = Entity.Spawn({ Components = { part("a"), part("b") }, Children = { { Components = { part("c") } } } })
    local once = true
    function Recorder:OnDisable()
      note(self.label .. ".off")
      if once then
        once, root.Active = false, true
      end
    end
    take()
    root.Active = false
    local text = take()
    assert(text == "a.off a.OnEnable" or text == "c.off c.OnEnable", text)
  end)

  it("do not hear switches once destroyed", function()
    local recorder = attach(Recorder, { Enabled = false })
    recorder:Destroy()
    take()
    recorder.Enabled = true
    Test.Step()
    Test.Equal(take(), "OnRemovingFromScene OnUninitializing")
  end)

  it("get one OnDisable when disabled after Destroy", function()
    local recorder = attach(Recorder)
    take()
    recorder.Entity:Destroy()
    recorder.Enabled = false
    Test.Step()
    Test.Equal(take(), "OnDisable OnRemovingFromScene OnUninitializing")
  end)

  it("open a component added in OnInitialized before AddComponent returns, and once", function()
    local Adder = class("Adder", {
      OnInitialized = function(self)
        self.Entity:AddComponent(Recorder, { label = "x" })
        note("back")
      end,
    })
    Entity.Spawn({ Components = { { Type = Adder }, part("a") } })
    Test.Equal(take(), "x.OnInitialized x.OnAddedToScene x.OnEnable back a.OnInitialized a.OnAddedToScene a.OnEnable")
  end)

  it("begin in creation order, whatever the Order or the order of enabling", function()
    local Early = Behaviour("Early", Recorder)
    Early.Order = -5
    local a, b = attach(Recorder, { label = "a", Enabled = false }), attach(Early, { label = "b", Enabled = false })
    Test.Step()
    b.Enabled, a.Enabled = true, true
    take()
    Test.Step()
    Test.Equal(take(), "a.OnBeginSimulation b.OnBeginSimulation")
  end)

  it("skip one that an earlier one disabled in step 2", function()
    local later
    attach(class("Switch", { OnBeginSimulation = function() later.Enabled = false end }))
    later = attach(Recorder)
    take()
    Test.Step()
    later.Enabled = true
    Test.Step()
    Test.Equal(take(), "OnDisable OnEnable OnBeginSimulation")
  end)

  it("tick one that an earlier tick of the phase enabled again", function()
    local rows = {}
    local Row = class("Row", {
      PrePhysics = function(self)
        note(self.index)
        rows[2].Enabled = true
      end,
    })
    for index = 1, 3 do
      rows[index] = attach(Row, { index = index })
    end
    Test.Step()
    Test.Equal(#rows, 3)
    rows[2].Enabled = false
    Test.Step()
    Test.Equal(take(), "1 2 3 1 2 3")
  end)

  it("tick once one that switches itself off and on", function()
    attach(class("Blink", {
      PrePhysics = function(self)
        note("t")
        self.Enabled = false
        self.Enabled = true
      end,
    }))
    Test.Step(2)
    Test.Equal(take(), "t t")
  end)

  it("inherit Order, and tick under the subclass's own name", function()
    local Base = class("M", { Order = 1, PrePhysics = function(self) note(self.label) end })
    attach(Behaviour("Z", Base), { label = "z" })
    attach(Base, { label = "m" })
    attach(Behaviour("A", Base), { label = "a" })
    attach(class("Y", { Order = 0.5, PrePhysics = Base.PrePhysics }), { label = "y" })
    Test.Step()
    Test.Equal(take(), "y a m z")
  end)

  it("begin just before a first contact that comes sooner", function()
    function Recorder.OnSimulate() note("simulate") end
    function Recorder.OnTriggerEnter() note("enter") end
    function Recorder.PostPhysics() note("post") end
    support.block(-9, -9, 9, 9, { IsTrigger = true })
    GameThread.Post(function()
      support.ball(0, 0):AddComponent(Recorder)
      take()
    end)
    Test.Step()
    Test.Equal(take(), "OnBeginSimulation simulate enter post")
    Test.Step()
    Test.Equal(take(), "post")
  end)

  it("open and close what a teardown spawns and destroys, in the same frame", function()
    attach(class("Last", { OnUninitializing = function() attach(Recorder).Entity:Destroy() end })).Entity:Destroy()
    Test.Step()
    Test.Equal(take(), "OnInitialized OnAddedToScene OnEnable OnDisable OnRemovingFromScene OnUninitializing")
  end)

  it("close a child first though it was destroyed after, or is older than, its parent", function()
    local child, parent =
      attach(Recorder, { label = "c", Enabled = false }), attach(Recorder, { label = "p", Enabled = false })
    child.Entity:SetParent(parent.Entity)
    parent:Destroy()
    parent.Entity:Destroy()
    take()
    Test.Step()
    Test.Equal(take(), "c.OnRemovingFromScene c.OnUninitializing p.OnRemovingFromScene p.OnUninitializing")
  end)

  it("log errors that are not text", function()
    for _, value in ipairs({
      {},
      5,
      false,
      Vec2(1, 2),
      setmetatable({}, { __tostring = function() error("worse") end }),
      setmetatable({}, { __tostring = function() return {} end }),
    }) do
      local thrower = attach(class("Thrower", { PrePhysics = function() error(value) end }))
      Test.Step()
      Test.ExpectError("Thrower")
      assert(not thrower.Enabled)
    end
  end)

  it("log a nil error, and a stack overflow", function()
    local function deep() return 1 + deep() end
    attach(class("Mute", { PrePhysics = function() error() end }))
    attach(class("Deep", { PrePhysics = deep, OnSimulate = deep }))
    Test.Step(2)
    Test.ExpectError("Mute")
    Test.ExpectError("stack overflow")
    Test.ExpectError("stack overflow")
  end)

  it("may not yield", function()
    local yielder = attach(class("Yielder", { PrePhysics = function() coroutine.yield() end }))
    Test.Step()
    Test.ExpectError("Yielder")
    assert(not yielder.Enabled)
  end)

  it("may not yield into the task that caused them", function()
    local task = Scene.Scope:Spawn(function()
      attach(class("Yielder", { OnInitialized = function() coroutine.yield() end }))
    end)
    Test.Equal(task.Status, "done")
    Test.ExpectError("Yielder")
  end)

  it("run outside the task that caused them", function()
    local Eager = class("Eager", {
      OnInitialized = function(self)
        self.task = Scene.Scope:Spawn(function() self.Scope:Delay(1) end)
      end,
    })
    local eager
    Scene.Scope
      :Spawn(function()
        eager = attach(Eager)
        Scene.Scope:Delay(1)
      end)
      :Cancel()
    Test.Equal(eager.task.Status, "running")
  end)

  it("are not disabled by an error in OnSimulate", function()
    local failing = attach(class("Failing", { OnSimulate = function() error("at once") end }))
    Test.Step()
    Test.ExpectError("at once")
    assert(failing.Enabled)
  end)

  it("survive endless recursion in compiled code, wherever the stack ends", function()
    for padding = 0, 39 do
      local function nothing() end
      local function deep(level)
        if level > 14000 then nothing() end
        return 1 + deep(level + 1)
      end
      local function padded(...) return deep(0) + select("#", ...) end
      attach(class("Deep", { PrePhysics = function() padded(unpack({}, 1, padding)) end }))
      Test.Step()
      Test.ExpectError("stack overflow")
    end
  end)

  it("may empty their instance as it closes", function()
    local Tidy = class("Tidy", {
      OnUninitializing = function(self)
        for key in pairs(self) do
          self[key] = nil
        end
      end,
    })
    attach(Tidy).Entity:Destroy()
    Test.Step(2)
    Test.Equal({ Game.Stats().Entities, Test.Logs() }, { 0, {} })
  end)

  it("cannot change their instance's metatable", function()
    attach(class("Mixin", { OnInitialized = function(self) setmetatable(self, {}) end }))
    support.contains(Test.ExpectError("metatable"), "Mixin:OnInitialized")
  end)
end)
