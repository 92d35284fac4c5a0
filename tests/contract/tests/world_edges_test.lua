local support = require "support"
local class, attach = support.class, support.attach
local note, take = support.journal()

local function raises_here(fn, text)
  local ok, why = pcall(fn)
  assert(not ok, "no error with " .. text)
  support.contains(why, text)
  support.contains(why, "world_edges_test.lua:")
end

describe("misuse", function()
  it("names the call and the line, and suggests the nearest name", function()
    local entity = Entity.Spawn({})
    raises_here(function() note(entity.Nmae) end, 'did you mean "Name"')
    raises_here(function() entity.Destroy() end, "colon")
    raises_here(function() entity.Transform.position = 1 end, 'did you mean "Position"')
    raises_here(function() entity.Transform.WorldRotation = 0 / 0 end, "Transform.WorldRotation")
    raises_here(function() entity:AddComponent("Sprit") end, 'did you mean "Sprite"')
    raises_here(function() entity:AddComponent("Sprite", { Colour = "#ffffff" }) end, 'did you mean "Color"')
    raises_here(function() Entity.Spawn({ Postion = { 1, 2 } }) end, 'did you mean "Position"')
    raises_here(function() Entity.Spawn({ Components = { Type = "Sprite" } }) end, "expected a list")
    raises_here(function() entity:SendMessage(7) end, "Entity:SendMessage")
    raises_here(function() note(Vec2(1, 2).x) end, 'did you mean "X"')
    raises_here(function() note(Vec2(1, 2) + 1) end, "Vec2 +")
    raises_here(function() Time.Now = 1 end, "read-only")
    raises_here(function() Behaviour("Odd").Order = "first" end, "Odd.Order")
    raises_here(function() attach(class("Plain", {})).IsAlive = false end, "read-only")
    raises_here(function() Field.Int(1, { Mni = 0 }) end, 'did you mean "Min"')
  end)

  it("of what is torn down raises, except where the manual says", function()
    local gone = Entity.Spawn({ Name = "n", Tag = "t", Id = "i" })
    local kept, sprite, transform =
      gone:AddComponent(class("Kept", {}), { x = 1 }), gone:AddComponent("Sprite"), gone.Transform
    gone:Destroy()
    raises_here(function() gone:AddComponent("Sprite") end, "destroyed")
    raises_here(function() Entity.Spawn({}):SetParent(gone) end, "destroyed")
    Test.Step()
    Test.Equal(
      { gone.Name, gone.Tag, gone.Id, kept.x, kept.IsAlive, sprite.IsAlive },
      { "n", "t", "i", 1, false, false }
    )
    kept:Destroy()
    sprite:Destroy()
    transform.X = 0 / 0
    assert(kept.Scope.IsCancelled)
    for _, misuse in ipairs({
      function() note(gone.Transform) end,
      function() note(gone.Parent) end,
      function() gone.Name = "m" end,
      function() gone:GetComponent("Kept") end,
      function() kept:GetComponent("Kept") end,
      function() kept.Enabled = false end,
      function() note(sprite.Color) end,
      function() transform:Teleport({ 0, 0 }) end,
    }) do
      raises_here(misuse, "destroyed")
    end
    Test.Step()
  end)

  it("of a plain transform field is logged with the name, and undone", function()
    local transform = Entity.Spawn({ Name = "Comet", Position = { 3, 4 } }).Transform
    transform.X, transform.Y = 0 / 0, 5
    Test.Step()
    Test.ExpectError("Comet")
    transform.Rotation = math.huge
    Test.Equal({ transform.WorldRotation, transform.Position }, { 0, Vec2(3, 5) })
    Test.ExpectError("Comet")
  end)

  it("of a hook's name warns once, but an ordinary message does not", function()
    class("Typos", { Update = note, onCollisionEnter = note, PrePhysic = note, OnTriggerEnter2D = note })
    class("Fine", { OnDrag = note, OnJump = note, OnHit = note, Open = note, OnDie = note, _Update = note })
    Test.Equal({ support.warnings("Typos"), support.warnings("Fine") }, { 4, 0 })
    Test.Equal(Entity.Spawn({}):GetComponent("Typo"), nil)
    Test.Equal(support.warnings('did you mean "Typos"'), 1)
  end)
end)

describe("limits", function()
  it("allow 256 levels of hierarchy and no more", function()
    local description = {}
    for _ = 2, 256 do
      description = { Children = { description } }
    end
    local root = Entity.Spawn(description)
    raises_here(function() root:SetParent(Entity.Spawn({})) end, "256")
    raises_here(function() Entity.Spawn({ Children = { description } }) end, "256")
    description.Children[1] = description
    raises_here(function() Entity.Spawn(description) end, "256")
    Test.Equal(Game.Stats().Entities, 257)
  end)

  it("allow 256 levels of prefabs and no more", function()
    Test.SetFile("assets/p1.json", '{ "Name": "core" }')
    for i = 2, 257 do
      Test.SetFile(("assets/p%d.json"):format(i), ('{ "Prefab": "assets/p%d.json" }'):format(i - 1))
    end
    raises_here(function() Entity.Spawn("assets/p257.json") end, "256")
    Test.Equal(Entity.Spawn("assets/p256.json").Name, "core")
    raises_here(function() Entity.Spawn("assets/p257.json") end, "256")
  end)

  it("refuse too many entities before making any", function()
    Test.SetFile("assets/p0.json", "{}")
    for i = 1, 40 do
      local child = ('{ "Prefab": "assets/p%d.json" }'):format(i - 1)
      Test.SetFile(("assets/p%d.json"):format(i), ('{ "Children": [ %s, %s ] }'):format(child, child))
    end
    raises_here(function() Entity.Spawn("assets/p40.json") end, "2,000,000")
    local description = {}
    for _ = 1, 40 do
      description = { Children = { description, description } }
    end
    raises_here(function() Entity.Spawn(description) end, "2,000,000")
    Test.Equal(Game.Stats().Entities, 0)
  end)

  it("allow 100 messages inside one another, from a tick too", function()
    local deepest = 0
    attach(class("Diver", {
      PrePhysics = function(self) self.Entity:SendMessage("Dive", 1) end,
      Dive = function(self, depth)
        deepest = depth
        self.Entity:SendMessage("Dive", depth + 1)
      end,
    }))
    Test.Step()
    Test.ExpectError("100")
    Test.Equal(deepest, 100)
  end)

  it("stop spawns, switches and closing hooks that never end", function()
    attach(class("Breeder", { OnInitialized = function() attach("Breeder") end }))
    Test.ExpectError("100")
    Test.Equal(Game.Stats().Entities, 100)
    local Flicker = Behaviour("Flicker")
    function Flicker:OnEnable() self.Enabled = false end
    function Flicker:OnDisable() self.Enabled = true end
    attach(Flicker)
    Test.ExpectError("100")
    attach(class("Phoenix", { OnUninitializing = function() attach("Phoenix").Entity:Destroy() end })).Entity:Destroy()
    Test.Step()
    Test.ExpectError("100")
    Test.Equal(Game.Stats().Entities, 101)
  end)
end)

describe("a runaway", function()
  it("that branches is cut short, and costs the next behaviour none of its depth", function()
    local deepest = 0
    attach(class("Fork", {
      PrePhysics = function(self) self:Split() end,
      Split = function(self)
        self:InvokeMessage("Split")
        self:InvokeMessage("Split")
      end,
    }))
    attach(class("Innocent", {
      PrePhysics = function(self) self:InvokeMessage("Dive", 1) end,
      Dive = function(self, depth)
        deepest = depth
        if depth < 100 then self:InvokeMessage("Dive", depth + 1) end
      end,
    }))
    Test.Step()
    Test.Equal(deepest, 100)
    for _ in ipairs(Test.Logs()) do
      Test.ExpectError("Fork")
    end
  end)
end)

describe("vectors", function()
  it("give their direction, and the turn to another", function()
    Test.Near(Vec2(0, 2):Angle(), math.pi / 2)
    Test.Near(Vec2(0, 2):Angle({ 3, 0 }), -math.pi / 2)
  end)
end)

describe("classes", function()
  it("pass later changes on to subclasses and live instances", function()
    local Base = class("Base", {})
    local Sub = Behaviour("Sub", "Base")
    local sub = attach(Sub)
    Test.Step()
    function Base.PrePhysics() note("base") end
    function Base.Ping() note("ping") end
    Test.Step()
    Test.Equal({ sub.Entity:SendMessage("Ping"), take() }, { 1, "base ping" })
    Base.PrePhysics, Base.Ping = nil, nil
    Test.Step()
    Test.Equal({ sub.Entity:SendMessage("Ping"), take() }, { 0, "" })
  end)

  it("let a subclass give a field another default, in the same place", function()
    local Base = Behaviour("Base")
    Base.a, Base.b = Field.Int(1), Field.Int(2)
    local Sub, Plain = Behaviour("Sub", Base), Behaviour("Plain", Base)
    Sub.a, Plain.a = Field.Int(5), 6
    local sub, plain = attach(Sub), attach(Plain)
    Test.Equal({ sub.a, sub:FieldCount(), plain.a, plain:FieldCount(), Sub.a }, { 5, 2, 6, 2, 5 })
  end)

  it("hold OnSimulate back after an error in OnBeginSimulation", function()
    local shaky = attach(class("Shaky", {
      OnBeginSimulation = function() error("not ready") end,
      OnSimulate = function() note("simulate") end,
    }))
    Test.Step(2)
    Test.ExpectError("not ready")
    Test.Equal(take(), "")
    shaky.Enabled = true
    Test.Step(2)
    Test.Equal(take(), "simulate")
  end)
end)

describe("scenes", function()
  local Link = Behaviour("Link")
  Link.to, Link.all, Link.tint = Field.Entity(), Field.List(Field.Entity()), Field.Color()
  function Link:Verify() assert(self.to.Parent == self.Entity) end

  it("give the file and the line of a bad value", function()
    Test.SetFile("assets/bad.json", '{ "Entities": [\n{ "Components": [\n{ "Type": "Link",\n"tint": 3 } ] } ] }')
    support.contains(select(2, Scene.Load("assets/bad.json")), "assets/bad.json:4: Entities[1].Components[1].tint")
  end)

  it("load a snapshot of a random scene to an equal one", function()
    Test.SetFile(
      "assets/pair.json",
      '{ "Components": [ { "Type": "Link", "to": "own" } ], "Children": [ { "Id": "own" } ] }'
    )
    for _ = 1, 10 do
      local all = {}
      for i = 1, 30 do
        all[i] = Entity.Spawn("assets/pair.json", { Rotation = math.random(), Active = math.random(4) > 1 })
        if i > 1 and math.random(2) == 1 then all[i]:SetParent(all[math.random(i - 1)], true) end
        local link = all[i]:GetComponent(Link)
        link.all, link.tint = { all[math.random(i)], all[math.random(i)] }, Color(math.random(), 0, 1)
        link.Enabled = math.random(4) > 1
      end
      all[math.random(2, 30)]:Destroy()
      local snapshot = Scene.Snapshot()
      assert(Scene.Load(snapshot))
      Test.Step()
      Test.Equal(Scene.Snapshot(), snapshot)
      Test.Equal(Scene.Broadcast("Verify") > 0, true)
    end
  end)

  it("take along nothing that the old scene's closing hooks spawn", function()
    attach(class("Piñata", { OnUninitializing = function() Entity.Spawn({ Name = "Sweet" }) end }))
    assert(Scene.Load({ Entities = { { Name = "Next" } } }))
    Test.Step()
    Test.Equal({ Entity.Find("Sweet"), Game.Stats().Entities }, { nil, 1 })
    Entity.Find("Next"):Destroy()
    assert(Scene.Reload())
    Test.Step()
    assert(Entity.Find("Next"))
  end)

  it("still open in their first format", function()
    local Door = Behaviour("Door")
    Door.key, Door.path = Field.Entity(), Field.List(Field.Vec2())
    assert(Scene.Load("assets/formats/scene-1.json"))
    Test.Step()
    local door = Entity.Find("Gate"):GetComponent(Door)
    Test.Equal({ door.key.Name, door.path, door.Enabled }, { "Key", { Vec2(1, 2) }, false })
    Test.Equal({ door.Entity.Tag, door.Entity:Children()[1].Transform.WorldPosition }, { "door", Vec2(84, 32) })
  end)
end)
