-- N crates asleep on N static boxes, and one listener among them. No peer has this workload.
local stays = 0

local Listener = Behaviour("Listener")

function Listener:OnCollisionStay() stays = stays + 1 end

return function(n)
  for i = 0, n - 1 do
    local x, y = i % 100 * 20, math.floor(i / 100) * 60
    Entity.Spawn({ Position = { x, y }, Components = { { Type = "BoxCollider" } } })
    local parts = { { Type = "BoxCollider" }, { Type = "RigidBody" }, i == 0 and { Type = Listener } or nil }
    Entity.Spawn({ Position = { x, y - 16 }, Components = parts })
  end
  return function() return stays end
end
