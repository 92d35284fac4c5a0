-- N controllers run and jump in 50 corridors, made of 10 N static boxes. No peer has this workload.
local ROWS = 50
local turns = 0

local Walker = Behaviour("Walker")

function Walker:OnInitialized()
  self.controller = self:GetComponent("CharacterController")
  self.controller:Move(1, 0)
end

function Walker:PrePhysics()
  local controller = self.controller
  if controller.IsOnWall then
    controller:Move(controller.WallNormal.X, 0)
    turns = turns + 1
  end
  if controller.IsGrounded and math.random(120) == 1 then controller:Jump(200) end
end

return function(n)
  local boxes = math.floor(10 * n / ROWS)
  for y = 0, (ROWS - 1) * 100, 100 do
    for i = 1, boxes do
      local height = (i == 1 or i == boxes) and 150 or 16
      Entity.Spawn({ Position = { i * 16, y }, Components = { { Type = "BoxCollider", Size = { 16, height } } } })
    end
    for i = 1, n / ROWS do
      Entity.Spawn({
        Position = { i * 150, y - 24 },
        Components = { { Type = "CharacterController" }, { Type = Walker } },
      })
    end
  end
  return function() return turns end
end
