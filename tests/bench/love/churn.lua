local destroyed = 0

local Shot = {}
Shot.__index = Shot

function Shot.new(x)
  local self = setmetatable({ x = x, y = 0, vx = 0, vy = 0, age = 0, dead = false }, Shot)
  self:init()
  return self
end

function Shot:init()
  self.vx, self.vy = 60, 1
end

function Shot:tick(dt)
  local x = self.x + self.vx * dt
  if x > 1000 then x = x - 1000 end
  self.x, self.y = x, self.y + self.vy * dt
  self.age = self.age + 1
  if self.age == 30 then self.dead = true end
end

function Shot:destroy() destroyed = destroyed + 1 end

return function(n)
  local shots, live = {}, 0

  local function frame(dt)
    for i = live, 1, -1 do
      local shot = shots[i]
      shot:tick(dt)
      if shot.dead then
        shot:destroy()
        shots[i] = shots[live]
        shots[live] = nil
        live = live - 1
      end
    end
    for i = 1, n do
      shots[live + i] = Shot.new(i % 1000)
    end
    live = live + n
  end

  return frame, function() return destroyed end
end
