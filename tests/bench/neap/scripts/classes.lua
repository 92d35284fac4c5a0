-- A game has many classes, each with code of its own, so these are compiled afresh for each name.
local MOVER = [[
  local Mover = Behaviour((...))
  Mover.vx = Field.Float(0)
  Mover.vy = Field.Float(1)

  function Mover:PrePhysics(dt)
    local transform = self.Transform
    local x = transform.X + self.vx * dt
    if x > 1000 then x = x - 1000 end
    transform.X, transform.Y = x, transform.Y + self.vy * dt
  end

  return Mover
]]

local RECEIVER = [[
  local Receiver = Behaviour((...))
  Receiver.total = Field.Float(0)

  function Receiver:Hit(amount)
    self.total = self.total + amount
  end

  return Receiver
]]

local function compiler(source, name)
  return function(count)
    local classes = {}
    for k = 1, count do
      classes[k] = assert(loadstring(source, name))(name .. k)
    end
    return classes
  end
end

return { Movers = compiler(MOVER, "Mover"), Receivers = compiler(RECEIVER, "Receiver") }
