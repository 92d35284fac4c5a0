local CLASSES, RECEIVERS = 10, 1000

local Sender = Behaviour("Sender")

function Sender:PrePhysics()
  local entities = self.entities
  for j = 0, self.count - 1 do
    entities[j % RECEIVERS + 1]:SendMessage("Hit", 1)
  end
end

return function(n)
  local classes, entities, receivers = require("classes").Receivers(CLASSES), {}, {}
  for i = 1, RECEIVERS do
    entities[i] = Entity.Spawn({})
    receivers[i] = entities[i]:AddComponent(classes[(i - 1) % CLASSES + 1])
  end
  local sender = Entity.Spawn({}):AddComponent(Sender)
  sender.entities, sender.count = entities, n

  return function()
    local total = 0
    for i = 1, RECEIVERS do
      total = total + receivers[i].total
    end
    return total
  end
end
