-- What real games do, where an engine may fall off a cliff. Each fills the scene with n items, and may return a
-- function to call in every frame.
local workloads = {}

-- Compiled afresh for each class, as a script of its own would be.
local function class(name, tick)
  local source = "local Class = Behaviour(...) function Class:PrePhysics(dt) " .. tick .. " end return Class"
  return assert(loadstring(source, name))(name)
end

local MOVE = "local t = self.Transform t.X = t.X + dt"

local function populate(n, describe)
  local entities = {}
  for i = 1, n do
    entities[i] = Entity.Spawn(describe(i))
  end
  return entities
end

local function ticking(n, tick)
  local Class = class("Class", tick)
  return populate(
    n,
    function(i) return { Name = "e" .. i % 100, Components = { { Type = "Sprite" }, { Type = Class } } } end
  )
end

workloads["tick"] = function(n)
  local description = { Components = { { Type = class("Class", MOVE) } } }
  for _ = 1, n do
    Entity.Spawn(description)
  end
end

workloads["tick, not compiled"] = function(n) ticking(n, "(function() " .. MOVE .. " end)()") end
workloads["tick with vectors"] = function(n)
  ticking(n, "self.Transform.Position = self.Transform.Position + Vec2(1, 2) * dt")
end
workloads["tick with GetComponent"] = function(n) ticking(n, "self.sprite = self:GetComponent('Sprite')") end
workloads["tick with Entity.Find"] = function(n) ticking(n, "self.found = Entity.Find('e7')") end
workloads["tick that sets a property"] = function(n) ticking(n, "self:GetComponent('Sprite').Flash = dt") end

workloads["tick, 500 classes"] = function(n)
  local classes = {}
  for k = 1, 500 do
    classes[k] = class("Class" .. k, MOVE)
  end
  populate(n, function(i) return { Components = { { Type = classes[i % 500 + 1] } } } end)
end

workloads["WorldPosition, 200 levels"] = function(n)
  local Class = class("Class", "self.x = self.Transform.WorldPosition.X")
  populate(n / 200, function()
    local description
    for _ = 1, 200 do
      description = { Position = { 1, 0 }, Components = { { Type = Class } }, Children = { description } }
    end
    return description
  end)
end

workloads["toggle Enabled"] = function(n)
  local entities, on = ticking(n, MOVE), true
  return function()
    on = not on
    for i = 1, n do
      entities[i]:GetComponent("Class").Enabled = on
    end
  end
end

workloads["message, 3 behaviours"] = function(n)
  local Ear, Other = Behaviour("Ear"), Behaviour("Other")
  function Ear:Hit(amount) self.total = self.total + amount end
  local description =
    { Components = { { Type = Other }, { Type = "Sprite" }, { Type = Ear, total = 0 }, { Type = Other } } }
  local entities = populate(n, function() return description end)
  return function()
    for i = 1, n do
      entities[i]:SendMessage("Hit", 1)
    end
  end
end

workloads["task, NextFrame"] = function(n)
  local Class = Behaviour("Class")
  function Class:OnSimulate()
    while true do
      self.Scope:NextFrame()
    end
  end
  populate(n, function() return { Components = { { Type = Class } } } end)
end

workloads["task, spawn and cancel"] = function(n)
  local function sleep() Scene.Scope:Delay(3600) end
  return function()
    for _ = 1, n do
      Scene.Scope:Spawn(sleep):Cancel()
    end
  end
end

local function spawn_and_destroy(n, spawn)
  class("Class", MOVE)
  local entities = {}
  return function()
    for i = 1, n do
      if entities[i] then entities[i]:Destroy() end
      entities[i] = spawn(i)
    end
  end
end

workloads["spawn and destroy, description"] = function(n)
  return spawn_and_destroy(
    n,
    function(i)
      return Entity.Spawn({ Tag = "shot", Position = { i, 0 }, Components = { { Type = "Class", speed = i } } })
    end
  )
end

workloads["spawn and destroy, prefab with sprite"] = function(n)
  return spawn_and_destroy(
    n,
    function(i) return Entity.Spawn("assets/shot.json", { Position = { i, 0 }, Rotation = 1 }) end
  )
end

workloads["churn, living 30 frames"] = function(n)
  local Class = class("Class", MOVE .. " self.age = self.age + 1 if self.age == 30 then self.Entity:Destroy() end")
  function Class:OnInitialized() self.age = 0 end
  return function()
    for i = 1, n / 30 do
      Entity.Spawn("assets/bare.json", { Position = { i, 0 } })
    end
  end
end

workloads["scene load"] = function(n)
  local Link = Behaviour("Link")
  Link.to = Field.Entity()
  local scene = { Entities = {} }
  for i = 1, n do
    scene.Entities[i] = { Id = "e" .. i, Components = { { Type = "Link", to = "e" .. n + 1 - i } } }
  end
  return function() assert(Scene.Load(scene)) end
end

return workloads
