-- Vectors and colours as values, and what misuse of the world says.
local support = require "support"
local class, attach = support.class, support.attach

describe("values", function()
  it("compare false with anything but their own kind", function()
    local v = Vec2(1, 2)
    local others = { { 1, 2 }, Vec3(1, 2, 0), "x", 1, true, print, Color(1, 1, 1), Entity.Spawn({}), io.stdout }
    for _, other in ipairs(others) do
      assert(v ~= other and other ~= v)
    end
    assert(Vec3(1, 2, 0) ~= v and Color(1, 0, 0, 1) == Color(1, 0, 0, 1))
  end)

  it("go by identity as keys", function()
    local grid = { [Vec2(1, 2)] = true }
    Test.Equal(grid[Vec2(1, 2)], nil)
  end)

  it("take a pair wherever a vector is taken", function()
    local v = Vec2(3, 4)
    Test.Equal({ v:Distance({ 0, 0 }), v:Dot({ 1, 1 }) }, { 5, 7 })
    Test.Near(v:Lerp({ 5, 6 }, 0.5), Vec2(4, 5))
    Test.Near(v + { 1, 1 }, Vec2(4, 5))
    Test.Near({ 1, 1 } - v, Vec2(-2, -3))
    Test.Near(Vec3(1, 2, 3) + { 1, 1, 1 }, Vec3(2, 3, 4))
  end)

  it("turn x towards y", function()
    Test.Near(Vec2(1, 0):Rotated(math.pi / 2), Vec2(0, 1))
    Test.Near(Vec2(0, 2):Angle(), math.pi / 2)
    Test.Near(-Vec2(1, 2), Vec2(-1, -2))
  end)

  it("have the same methods in three dimensions", function()
    local v = Vec3(2, 3, 6)
    Test.Equal({ v:Length(), v:Distance(Vec3(2, 3, 0)), v:Dot(v), v.Z }, { 7, 6, 49, 6 })
    Test.Near(v:Normalized() * 7, v)
    Test.Near(Vec3(0, 0, 0):Normalized(), Vec3(0, 0, 0))
    Test.Near(v:Lerp(Vec3(0, 0, 0), 0.5), v / 2)
  end)

  it("cannot be changed", function()
    Test.Raises(function() Vec2(1, 2).X = 3 end)
    Test.Raises(function() Vec3(1, 2, 3).Z = 3 end)
    Test.Raises(function() Vec2(1, 2).W = 3 end)
    Test.Raises(function() return Vec2(1, 2).x end)
  end)

  it("refuse what is not a number", function()
    Test.Raises(function() Vec2("a", 1) end, "Vec2")
    Test.Raises(function() Vec3(1, 2, {}) end, "Vec3")
    Test.Raises(function() return Vec2(1, 2) + 1 end)
    Test.Raises(function() return Vec2(1, 2) + Vec3(1, 2, 3) end)
    Test.Raises(function() return Vec2(1, 2):Distance("far") end, "Distance")
    Test.Raises(function() Color("#12345") end)
    Test.Raises(function() Color(0 / 0, 0, 0) end)
  end)

  it("keep doubles, and print", function()
    Test.Equal(Vec2(0.1, 2 ^ 53).X, 0.1)
    support.contains(tostring(Vec2(1.5, 2)), "1.5")
  end)
end)

describe("misuse", function()
  it("names the call and the line", function()
    local owner = attach(class("Owner", { speed = Field.Float(1) }))
    local entity, scope = owner.Entity, owner.Scope
    local task = scope:Spawn(function() end)
    local calls = {
      { "Spawn", function() Entity.Spawn(5) end },
      { "Find", function() Entity.Find(nil) end },
      { "FindAllWithTag", function() Entity.FindAllWithTag({}) end },
      { "AddComponent", function() entity:AddComponent(5) end },
      { "AddComponent", function() entity:AddComponent("Owner", 5) end },
      { "GetComponent", function() entity:GetComponent(nil) end },
      { "GetComponent", function() entity.GetComponent("Owner") end },
      { "GetComponent", function() owner.GetComponent("Owner") end },
      { "SetParent", function() entity:SetParent(5) end },
      { "SetParent", function() entity:SetParent(entity) end },
      { "Destroy", function() entity.Destroy() end },
      { "Destroy", function() owner.Destroy() end },
      { "Children", function() entity.Children() end },
      { "SendMessage", function() entity:SendMessage(5) end },
      { "PostMessage", function() entity:PostMessage(nil) end },
      { "BroadcastMessage", function() entity:BroadcastMessage({}) end },
      { "Broadcast", function() Scene.Broadcast(nil) end },
      { "InvokeMessage", function() owner:InvokeMessage(nil) end },
      { "Name", function() entity.Name = 5 end },
      { "Tag", function() entity.Tag = {} end },
      { "Active", function() entity.Active = 1 end },
      { "Parent", function() entity.Parent = "x" end },
      { "Id", function() entity.Id = "x" end },
      { "Transform", function() entity.Transform = {} end },
      { "Nope", function() local _ = entity.Nope end },
      { "Nope", function() local _ = entity.Transform.Nope end },
      { "Nope", function() entity.Transform.Nope = 1 end },
      { "Position", function() entity.Transform.Position = "x" end },
      { "WorldPosition", function() entity.Transform.WorldPosition = { 1 / 0, 0 } end },
      { "WorldRotation", function() entity.Transform.WorldRotation = 0 / 0 end },
      { "Teleport", function() entity.Transform:Teleport({ 0 / 0, 1 }) end },
      { "Enabled", function() owner.Enabled = nil end },
      { "Enabled", function() owner.Enabled = 1 end },
      { "IsAlive", function() owner.IsAlive = false end },
      { "SetField", function() owner:SetField("speed", 0 / 0) end },
      { "SetField", function() owner:SetField("nope", 1) end },
      { "GetField", function() owner:GetField(0) end },
      { "GetFieldName", function() owner:GetFieldName(1.5) end },
      { "Scale", function() Time.Scale = 8.5 end },
      { "Scale", function() Time.Scale = 0 / 0 end },
      { "Paused", function() Time.Paused = 1 end },
      { "Freeze", function() Time.Freeze(-1) end },
      { "Now", function() Time.Now = 1 end },
      { "FrameCount", function() Time.FrameCount = 1 end },
      { "Nope", function() Time.Nope = 1 end },
      { "Path", function() Scene.Path = "x" end },
      { "Load", function() Scene.Load(5) end },
      { "Behaviour", function() Behaviour(5) end },
      { "Behaviour", function() Behaviour("X", {}) end },
      { "Float", function() Field.Float("x") end },
      { "Int", function() Field.Int(1.5) end },
      { "List", function() Field.List(5) end },
      { "Spawn", function() scope:Spawn(5) end },
      { "Spawn", function() scope.Spawn(print) end },
      { "Subscribe", function() scope:Subscribe({}, print) end },
      { "RegisterCleanup", function() scope:RegisterCleanup(nil) end },
      { "Defer", function() scope:Defer(print) end },
      { "IsCancelled", function() scope.IsCancelled = true end },
      { "Nope", function() local _ = scope.Nope end },
      { "Fire", function() Event().Fire() end },
      { "Status", function() task.Status = "x" end },
      { "Cancel", function() task.Cancel() end },
      { "Post", function() GameThread.Post(5) end },
    }
    local wrong = {}
    for index, call in ipairs(calls) do
      local ok, why = pcall(call[2])
      local line = "_test.lua:" .. debug.getinfo(call[2], "S").linedefined
      if ok or not why:find(call[1], 1, true) or not why:find(line, 1, true) then
        wrong[#wrong + 1] = ("%d %s: %s"):format(index, call[1], tostring(why))
      end
    end
    assert(#wrong == 0, table.concat(wrong, "\n"))
  end)

  it("of a description leaves nothing behind", function()
    for index, description in ipairs({
      { Nmae = "x" },
      { Name = 5 },
      { Position = { 1 } },
      { Position = { 1, 2, 3 } },
      { Rotation = 0 / 0 },
      { Active = "no" },
      { Scale = "big" },
      { Components = 5 },
      { Components = { 5 } },
      { Components = { {} } },
      { Children = { 5 } },
      { Components = { Type = "Sprite" } },
      { Children = { Name = "x" } },
      { Prefab = "assets/none.json" },
      { Prefab = "/none.json" },
      { Components = { { Type = "Sprite", Nope = 1 } } },
      { Components = { { Type = "Sprite", Enabled = 1 } } },
      { Components = { { Type = "RigidBody" }, { Type = "CircleCollider", Radius = -1 } } },
      {
        Components = { { Type = "RigidBody" } },
        Children = { { Components = { { Type = "Tilemap", Map = "assets/no.tmj" } } } },
      },
    }) do
      assert(not pcall(Entity.Spawn, description), index)
      Test.Equal({ index, Game.Stats().Entities, Game.Stats().Bodies }, { index, 0, 0 })
    end
  end)

  it("of a description that holds itself meets the limit", function()
    local loop = {}
    loop.Children = { loop }
    Test.Raises(function() Entity.Spawn(loop) end, "256")
  end)
end)
