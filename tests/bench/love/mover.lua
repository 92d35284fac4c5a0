-- Each run of this chunk makes a class; each load compiles it afresh.
local Mover = {}
Mover.__index = Mover

function Mover.new(x, y, vx) return setmetatable({ x = x, y = y, vx = vx, vy = 1 }, Mover) end

function Mover:tick(dt)
  local x = self.x + self.vx * dt
  if x > 1000 then x = x - 1000 end
  self.x, self.y = x, self.y + self.vy * dt
end

return Mover
