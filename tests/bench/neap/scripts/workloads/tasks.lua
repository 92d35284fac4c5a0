local count = 0

local Waiter = Behaviour("Waiter")
Waiter.seconds = Field.Float(1)

function Waiter:OnSimulate()
  while true do
    self.Scope:Delay(self.seconds)
    count = count + 1
  end
end

return function(n)
  for i = 1, n do
    Entity.Spawn({ Components = { { Type = Waiter, seconds = (30 + i % 90) / 60 } } })
  end
  return function() return count end
end
