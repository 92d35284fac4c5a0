local destroyed = 0

local Shot = Behaviour("Shot")

function Shot:OnInitialized()
  self.vx, self.vy, self.age = 60, 1, 0
end

function Shot:PrePhysics(dt)
  local transform = self.Transform
  local x = transform.X + self.vx * dt
  if x > 1000 then x = x - 1000 end
  transform.X, transform.Y = x, transform.Y + self.vy * dt
  self.age = self.age + 1
  if self.age == 30 then self.Entity:Destroy() end
end

function Shot:OnUninitializing() destroyed = destroyed + 1 end

local Gun = Behaviour("Gun")
Gun.shots = Field.Int(0)

function Gun:PrePhysics()
  for i = 1, self.shots do
    Entity.Spawn("assets/shot.json", { Position = { i % 1000, 0 } })
  end
end

return function(n)
  Entity.Spawn({ Components = { { Type = Gun, shots = n } } })
  return function() return destroyed end
end
