---@class Lighthouse: Behaviour
local Lighthouse = Behaviour("Lighthouse")

function Lighthouse:Light()
  local beam = self.Entity:Children()[1]
  beam.Active = true
  self.Scope:Spawn(function()
    self.Scope:Tween(self:GetComponent("Sprite"), { Color = Color(1, 1, 1) }, 0.5)
    -- Seen from the side, a turning beam shortens and lengthens.
    while true do
      self.Scope:Tween(beam.Transform, { ScaleX = -beam.Transform.ScaleX }, 4, "inOutSine")
    end
  end)
end

return Lighthouse
