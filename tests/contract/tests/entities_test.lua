local support = require "support"
local class, attach = support.class, support.attach

describe("entities", function()
  it("composes transforms", function()
    local parent = Entity.Spawn({
      Position = { 100, 50 },
      Rotation = math.pi / 2,
      Scale = { 2, 2 },
      Children = { { Name = "Tip", Position = { 10, 0 } } },
    })
    local tip = Entity.Find("Tip")
    assert(tip.Parent == parent and parent:Children()[1] == tip)
    Test.Near(tip.Transform.WorldPosition, Vec2(100, 70), 1e-3)
    parent.Transform.X = 0
    Test.Near(tip.Transform.WorldPosition, Vec2(0, 70), 1e-3)
    tip:SetParent(nil, true)
    Test.Near(tip.Transform.Position, Vec2(0, 70), 1e-3)
  end)

  it("refuses a cycle of parents", function()
    local parent = Entity.Spawn({ Children = { {} } })
    Test.Raises(function() parent:SetParent(parent:Children()[1]) end)
    Test.Equal(parent.Parent, nil)
  end)

  it("has immutable vectors", function()
    local transform = Entity.Spawn({}).Transform
    transform.Position = { 3, 4 }
    Test.Raises(function() transform.Position.X = 1 end)
    assert(transform.Position == Vec2(3, 4) and transform.Position ~= nil and transform.Position ~= 3)
    Test.Equal(transform.Position:Length(), 5)
    Test.Near(2 * Vec2(1, 2) - Vec2(1, 1) / 2, Vec2(1.5, 3.5))
    Test.Near(Vec2(0, 0):Normalized(), Vec2(0, 0))
  end)

  it("raises on misuse", function()
    local entity = Entity.Spawn({})
    Test.Raises(function() entity.Nmae = "x" end, "Nmae")
    Test.Raises(function() entity.Transform.Position = Vec2(0 / 0, 0) end)
    Test.Raises(function() entity:AddComponent("NoSuchThing") end, "NoSuchThing")
    Test.Raises(function() entity.IsAlive = false end, "IsAlive")
  end)

  it("leaves nothing behind a bad description", function()
    local Witness = class("Witness", { OnInitialized = function() error("must not run") end })
    Test.Raises(
      function()
        Entity.Spawn({ Components = { { Type = Witness } }, Children = { { Components = { { Type = "Nope" } } } } })
      end,
      "Nope"
    )
    Test.Equal({ Game.Stats().Entities, Game.Stats().Behaviours }, { 0, 0 })
  end)

  it("finds components depth first, disabled ones too", function()
    local Part = class("Part", {})
    local function part(name, children)
      local description = { Name = name, Components = { { Type = Part } }, Children = children }
      return description
    end
    local root = Entity.Spawn(part("root", { part("a", { part("a1") }), part("b") }))
    local function names(parts)
      for i, found in ipairs(parts) do
        parts[i] = found.Entity.Name
      end
      return table.concat(parts, " ")
    end
    Entity.Find("a1"):GetComponent(Part).Enabled = false
    Test.Equal(names(root:GetComponentsInChildren("Part")), "root a a1 b")
    Test.Equal(root:GetComponentInChildren(Part, false).Entity.Name, "a")
    Test.Equal(Entity.Find("a1"):GetComponentInParent(Part, false).Entity.Name, "a")
    Entity.Find("a"):Destroy()
    Test.Equal(names(root:GetComponentsInChildren(Part, false)), "b")
    Test.Equal(Entity.Find("a1"), nil)
    local found, component = root:TryGetComponent(Part)
    assert(found and component == root:GetComponents(Part)[1] and component:HasComponent("Part"))
    Test.Equal(Entity.Spawn({}):GetComponent(Part), nil)
  end)

  it("can be read until its teardown ends", function()
    local coin = attach(class("Coin", {}), { worth = 5 }).Entity
    coin.Name = "gold"
    coin:Destroy()
    Test.Equal(coin:GetComponent("Coin").worth, 5)
    Test.Step()
    Test.Equal({ coin.IsAlive, coin.Name, coin:SendMessage("Anything") }, { false, "gold", 0 })
    coin:Destroy()
    Test.Raises(function() coin:AddComponent("Coin") end)
  end)

  it("never lets a kept handle or transform reach a newer entity", function()
    local old = Entity.Spawn({})
    local transform = old.Transform
    old:Destroy()
    Test.Step(2)
    collectgarbage()
    local fresh = {}
    for i = 1, 100 do
      fresh[i] = Entity.Spawn({ Position = { 7, 7 } })
    end
    pcall(function() transform.X = 99 end)
    old:Destroy()
    Test.Step()
    for _, entity in ipairs(fresh) do
      assert(entity ~= old and entity.IsAlive and entity.Transform.X == 7)
    end
  end)

  it("lets go of destroyed behaviours", function()
    local Sleeper =
      class("Sleeper", { OnSimulate = function(self) self.Scope:Delay(3600) end, PrePhysics = function() end })
    local seen = setmetatable({}, { __mode = "k" })
    for _ = 1, 200 do
      seen[Entity.Spawn({ Tag = "sleeper" }):AddComponent(Sleeper)] = true
    end
    Test.Step(2)
    for _, entity in ipairs(Entity.FindAllWithTag("sleeper")) do
      entity:Destroy()
    end
    Test.Step(2)
    for _ = 1, 3 do
      collectgarbage()
    end
    local kept = 0
    for _ in pairs(seen) do
      kept = kept + 1
    end
    assert(kept <= 2, kept .. " destroyed behaviours are still held")
  end)
end)
