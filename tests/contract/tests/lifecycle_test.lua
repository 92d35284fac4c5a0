local support = require "support"
local class, attach = support.class, support.attach
local note, take = support.journal()
local Recorder = support.recorder(note)

describe("lifecycle", function()
  it("opens and closes in order", function()
    local recorder = attach(Recorder)
    Test.Equal(take(), "OnInitialized OnAddedToScene OnEnable")
    Test.Step(2)
    Test.Equal(take(), "OnBeginSimulation")
    recorder.Entity:Destroy()
    recorder.Entity:Destroy()
    Test.Equal({ recorder.IsAlive, take() }, { false, "" })
    Test.Step(2)
    Test.Equal(take(), "OnDisable OnEndSimulation OnRemovingFromScene OnUninitializing")
  end)

  it("initializes a whole tree before any of it is added, and tears children down first", function()
    local root = Entity.Spawn({
      Components = { { Type = Recorder, label = "p" } },
      Children = { { Components = { { Type = Recorder, label = "c" } } } },
    })
    Test.Equal(take(), "p.OnInitialized c.OnInitialized p.OnAddedToScene p.OnEnable c.OnAddedToScene c.OnEnable")
    root:Destroy()
    Test.Step()
    Test.Equal(
      take(),
      "c.OnDisable c.OnRemovingFromScene c.OnUninitializing " .. "p.OnDisable p.OnRemovingFromScene p.OnUninitializing"
    )
  end)

  it("does not begin, or end, a behaviour that was never enabled", function()
    local recorder = attach(Recorder, { Enabled = false })
    Test.Step(2)
    recorder:Destroy()
    Test.Step()
    Test.Equal(take(), "OnInitialized OnAddedToScene OnRemovingFromScene OnUninitializing")
    Test.Equal({ Game.Stats().Entities, Game.Stats().Behaviours }, { 1, 0 })
  end)

  it("tells nothing to a behaviour destroyed before it was initialized", function()
    local Killer = class("Killer", { OnInitialized = function(self) self:GetComponent(Recorder):Destroy() end })
    Entity.Spawn({ Components = { { Type = Killer }, { Type = Recorder } } })
    Test.Step(2)
    Test.Equal(take(), "")
  end)

  it("calls OnEnable and OnDisable on real changes only, and begins once", function()
    local recorder = attach(Recorder)
    Test.Step()
    take()
    recorder.Enabled = true
    recorder.Enabled = false
    recorder.Enabled = false
    Test.Equal(take(), "OnDisable")
    recorder.Enabled = true
    Test.Step()
    Test.Equal(take(), "OnEnable")
  end)

  it("follows the Active switches above it", function()
    local parent = Entity.Spawn({ Children = { { Components = { { Type = Recorder } } } } })
    local recorder = parent:GetComponentInChildren(Recorder)
    take()
    parent.Active = false
    Test.Equal({ take(), recorder.Enabled, recorder.Entity.Active }, { "OnDisable", true, true })
    recorder.Enabled = false
    parent.Active = true
    Test.Equal(take(), "")
    recorder.Enabled = true
    Test.Equal(take(), "OnEnable")
  end)

  it("only changes the value when Enabled is set during OnInitialized", function()
    function Recorder:OnInitialized() self.Enabled = false end
    attach(Recorder)
    Test.Step()
    Test.Equal(take(), "OnAddedToScene")
  end)

  it("cancels the scope between OnDisable and OnEndSimulation", function()
    function Recorder:OnSimulate()
      self.Scope:RegisterCleanup(function() note("cleanup") end)
      self.Scope:Delay(0.05)
      note("too late")
    end
    local recorder = attach(Recorder)
    Test.Step()
    take()
    recorder.Entity:Destroy()
    Test.Step(10)
    Test.Equal(take(), "OnDisable cleanup OnEndSimulation OnRemovingFromScene OnUninitializing")
    Test.Equal(Game.Stats().Tasks, 0)
  end)

  it("finishes a teardown whose hook raises", function()
    function Recorder:OnEndSimulation() error("bad goodbye") end
    local recorder = attach(Recorder)
    Test.Step()
    take()
    recorder.Entity:Destroy()
    Test.Step()
    Test.Equal(take(), "OnDisable OnRemovingFromScene OnUninitializing")
    Test.ExpectError("bad goodbye")
  end)

  it("tears down in one frame what teardown destroys", function()
    local Link = class("Link", {
      OnUninitializing = function(self)
        if self.next then self.next:Destroy() end
      end,
    })
    local head
    for _ = 1, 1000 do
      head = attach(Link, { next = head }).Entity
    end
    head:Destroy()
    Test.Step()
    Test.Equal(Game.Stats().Entities, 0)
  end)

  it("carries a DontDestroyOnLoad entity from scene to scene", function()
    function Recorder:OnSimulate()
      self.Scope:Delay(5 / 60)
      note("woke" .. Time.FrameCount)
    end
    attach(Recorder).Entity:DontDestroyOnLoad()
    local left = Entity.Spawn({})
    Test.Step()
    take()
    for _ = 1, 2 do
      assert(Scene.Load({ Entities = {} }))
      Test.Step()
      Test.Equal(take(), "OnRemovingFromScene OnAddedToScene")
    end
    Test.Step(3)
    Test.Equal({ take(), left.IsAlive }, { "woke6", false })
  end)

  it("inherits hooks and methods", function()
    local Base = class("Base", { PrePhysics = function(self) note("base" .. self:Power()) end })
    function Base:Power() return 1 end
    local Boss = Behaviour("Boss", Base)
    function Boss:Power() return 9 end
    function Boss:PostPhysics(dt) Base.PrePhysics(self, dt) end
    local boss = attach(Boss)
    Test.Step()
    Test.Equal(take(), "base9 base9")
    assert(boss.Entity:GetComponent("Base") == boss)
  end)
end)
