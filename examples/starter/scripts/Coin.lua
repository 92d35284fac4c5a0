---@class Coin: Behaviour
local Coin = Behaviour("Coin")
Coin.spin = Field.Float(2)

function Coin:PrePhysics(dt) self.Transform.Rotation = self.Transform.Rotation + self.spin * dt end

function Coin:OnTriggerEnter(contact)
  if contact.Other:SendMessage("Collect") > 0 then self.Entity:Destroy() end
end

return Coin
