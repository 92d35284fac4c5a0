-- The way on needs a crate, so one that is pushed into the sea comes back.
---@class Crate: Behaviour
local Crate = Behaviour("Crate")

function Crate:OnInitialized() self.home = self.Transform.WorldPosition end

function Crate:OnSunk()
  self.Transform:Teleport(self.home - Vec2(0, 160))
  self:GetComponent("RigidBody").Velocity = Vec2(0, 0)
end

return Crate
