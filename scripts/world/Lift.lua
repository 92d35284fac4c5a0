-- A kinematic body carries whoever stands on it, so moving the transform is all there is to do.
local REST = 0.8

---@class Lift: Behaviour
---@field across number
---@field seconds number
local Lift = Behaviour("Lift")
Lift.across = Field.Float(64)
Lift.seconds = Field.Float(2)

function Lift:OnInitialized() self.home = self.Transform.X end

function Lift:OnSimulate()
  while true do
    for _, x in ipairs({ self.home + self.across, self.home }) do
      self.Scope:Delay(REST)
      self.Scope:Tween(self.Transform, { X = x }, self.seconds, "inOutSine")
    end
  end
end

return Lift
