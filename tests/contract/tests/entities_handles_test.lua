-- What an entity answers: alive, destroyed and torn down.
local support = require "support"
local class, attach = support.class, support.attach
local note = support.journal()
local Recorder = support.recorder(note)
local part = support.describer(Recorder)

describe("an entity", function()
  it("has defaults", function()
    local entity = Entity.Spawn({})
    Test.Equal(
      { entity.Id, entity.Parent, entity.Active, entity.Transform.ScaleX, #entity:Children() },
      { nil, nil, true, 1, 0 }
    )
    assert(entity.Transform == entity.Transform and type(entity.Name) == "string")
  end)

  it("takes a parent by assignment, keeping its local position", function()
    local parent, child = Entity.Spawn({ Position = { 10, 0 } }), Entity.Spawn({ Position = { 1, 0 } })
    child.Parent = parent
    Test.Near(child.Transform.WorldPosition, Vec2(11, 0))
    child.Parent = nil
    Test.Equal(#parent:Children(), 0)
  end)

  it("keeps its world rotation and scale under a new parent", function()
    local parent = Entity.Spawn({ Position = { 10, 5 }, Rotation = 1, Scale = { 2, 2 } })
    local child = Entity.Spawn({ Position = { 1, 2 }, Rotation = 0.25, Scale = { 3, 4 } })
    child:SetParent(parent, true)
    Test.Near(child.Transform.WorldPosition, Vec2(1, 2))
    Test.Near(child.Transform.WorldRotation, 0.25)
    Test.Near(Vec2(child.Transform.ScaleX, child.Transform.ScaleY), Vec2(1.5, 2))
  end)

  it("takes a world position under a mirrored parent, and under a flat one", function()
    local parent = Entity.Spawn({ Rotation = 1, Scale = { -2, 3 }, Children = { {} } })
    local transform = parent:Children()[1].Transform
    transform.WorldPosition, transform.WorldRotation = { 4, 5 }, 0.5
    Test.Near(transform.WorldPosition, Vec2(4, 5))
    Test.Near(transform.WorldRotation, 0.5)
    parent.Transform.ScaleX = 0
    pcall(function() transform.WorldPosition = { 9, 9 } end)
    assert(transform.X == transform.X and math.abs(transform.X) < math.huge)
  end)

  it("looks through children in creation order, whenever they were attached", function()
    local root, old, young = Entity.Spawn({}), attach(Recorder), attach(Recorder)
    young.Entity:SetParent(root)
    old.Entity:SetParent(root)
    assert(root:GetComponentInChildren(Recorder) == old and root:Children()[1] == old.Entity)
  end)

  it("is found by its present name and tag, oldest first", function()
    local a, b = Entity.Spawn({ Name = "a" }), Entity.Spawn({ Name = "b", Tag = "t", Active = false })
    assert(Entity.Find("b") == b)
    a.Name, a.Tag = "b", "t"
    assert(Entity.Find("b") == a and Entity.Find("a") == nil and Entity.FindAllWithTag("t")[1] == a)
    a:Destroy()
    a.Name = "c"
    assert(Entity.Find("b") == b and #Entity.FindAllWithTag("t") == 1 and Entity.Find("c") == nil)
    b.Tag = nil
    Test.Equal(Entity.FindAllWithTag("t"), {})
  end)

  it("gives lists that are the caller's own", function()
    local root = Entity.Spawn({ Tag = "t", Components = { part("a") }, Children = { {} } })
    root:Children()[1], root:GetComponents(Recorder)[1], Entity.FindAllWithTag("t")[1] = nil, nil, nil
    Test.Equal({ #root:Children(), #root:GetComponents(Recorder), #Entity.FindAllWithTag("t") }, { 1, 1, 1 })
  end)

  it("says that it has no such component", function()
    local entity = Entity.Spawn({})
    Test.Equal({ entity:TryGetComponent(Recorder) }, { false })
    Test.Equal(
      { entity:HasComponent("Sprite"), entity:GetComponents("Sprite"), entity:GetComponentInParent(Recorder) },
      { false, {} }
    )
  end)

  it("finds components of inactive children", function()
    local root = Entity.Spawn({ Children = { { Active = false, Components = { part("a") } } } })
    assert(root:GetComponentInChildren(Recorder))
  end)

  it("skips a destroyed component and child while it lives", function()
    local root = Entity.Spawn({ Components = { part("a"), part("b"), { Type = "Sprite" } }, Children = { {}, {} } })
    root:GetComponent(Recorder):Destroy()
    root:GetComponent("Sprite"):Destroy()
    root:Children()[1]:Destroy()
    Test.Equal({ root:GetComponent(Recorder).label, root:HasComponent("Sprite"), #root:Children() }, { "b", false, 1 })
  end)

  it("can look up its whole tree until step 9 ends", function()
    local root = Entity.Spawn({
      Position = { 3, 4 },
      Children = { { Components = { part("c"), { Type = "Sprite", Order = 4 } } } },
    })
    local child = root:Children()[1]
    root:AddComponent(class("Reader", {
      OnUninitializing = function(self)
        Test.Equal({ self:GetComponentInChildren(Recorder).label, child:GetComponent("Sprite").Order }, { "c", 4 })
        assert(child.Parent == root and root:Children()[1] == child and child.Transform.WorldPosition == Vec2(3, 4))
        self.read = true
      end,
    }))
    local reader = root:GetComponent("Reader")
    root:Destroy()
    Test.Step()
    assert(reader.read)
  end)

  it("can be read by a later round of the same teardown", function()
    local first =
      Entity.Spawn({ Components = { { Type = "RigidBody", Mass = 3, GravityScale = 0, Velocity = { 1, 0 } } } })
    local second = attach(class("Second", {
      OnUninitializing = function(self)
        self.mass, self.speed = first:GetComponent("RigidBody").Mass, first:GetComponent("RigidBody").Velocity.X
      end,
    }))
    first:AddComponent(class("First", { OnUninitializing = function() second.Entity:Destroy() end }))
    first:Destroy()
    Test.Step()
    Test.Equal({ second.mass, second.speed }, { 3, 1 })
  end)

  it("leaves little readable after teardown", function()
    local entity = Entity.Spawn({ Name = "n", Id = "i", Tag = "t", Components = { part("own"), { Type = "Sprite" } } })
    local recorder, sprite, transform = entity:GetComponent(Recorder), entity:GetComponent("Sprite"), entity.Transform
    entity:Destroy()
    Test.Step()
    Test.Equal(
      { entity.Name, entity.Id, entity.Tag, recorder.label, recorder.IsAlive, sprite.IsAlive },
      { "n", "i", "t", "own", false, false }
    )
    recorder:Destroy()
    sprite:Destroy()
    transform.X, transform.Rotation = 5, 0 / 0
    Test.Step()
    for index, use in ipairs({
      function() return entity.Transform end,
      function() return entity.Parent end,
      function() return entity.Active end,
      function() entity:Children() end,
      function() entity:GetComponent(Recorder) end,
      function() entity.Name = "x" end,
      function() entity:DontDestroyOnLoad() end,
      function() Entity.Spawn({}):SetParent(entity) end,
      function() recorder.Enabled = true end,
      function() recorder:GetComponent(Recorder) end,
      function() return sprite.Order end,
      function() sprite.Order = 1 end,
      function() transform:Teleport({ 1, 1 }) end,
      function() transform.Position = { 1, 1 } end,
      function() return transform.WorldPosition end,
    }) do
      assert(not pcall(use), index)
    end
  end)

  it("cannot save a child from a destroyed parent, nor lose a live one to it unnoticed", function()
    local parent = Entity.Spawn({ Children = { {} } })
    local child, other = parent:Children()[1], Entity.Spawn({})
    parent:Destroy()
    pcall(child.SetParent, child, nil)
    local moved = pcall(other.SetParent, other, parent)
    Test.Step()
    Test.Equal({ child.IsAlive, other.IsAlive, Game.Stats().Entities }, { false, not moved, moved and 0 or 1 })
  end)

  it("refuses DontDestroyOnLoad on a child", function()
    Test.Raises(function() Entity.Spawn({ Children = { {} } }):Children()[1]:DontDestroyOnLoad() end, "root")
  end)

  it("logs an infinite field by the end of the frame", function()
    local entity = Entity.Spawn({ Name = "Wild", Position = { 1, 2 }, Components = { { Type = "BoxCollider" } } })
    Test.Step()
    entity.Transform.X = 1 / 0
    Test.Step()
    Test.ExpectError("Wild")
    Test.Equal(entity.Transform.X, 1)
  end)

  it("undoes a NaN to the last value that the engine saw", function()
    local entity = Entity.Spawn({ Name = "Wild", Position = { 1, 2 } })
    entity.Transform.X = 7
    Test.Step()
    entity.Transform.X = 0 / 0
    Test.Equal(entity.Transform.WorldPosition, Vec2(7, 2))
    Test.ExpectError("Wild")
  end)

  it("does not change the description, nor share its tables", function()
    local Path = class("Path", { points = Field.List(Field.Float()) })
    local description = { Components = { { Type = "Path", points = { 1 } } } }
    local one, two = Entity.Spawn(description):GetComponent(Path), Entity.Spawn(description):GetComponent(Path)
    one.points[2] = 2
    Test.Equal({ two.points, description }, { { 1 }, { Components = { { Type = "Path", points = { 1 } } } } })
    description.Name = "changed"
    Test.Equal(Entity.Spawn(description).Name, "changed")
  end)
end)
