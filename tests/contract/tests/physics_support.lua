local support = require "support"

local kit = {}

local function typed(name, properties)
  local component = { Type = name }
  for key, value in pairs(properties or {}) do
    component[key] = value
  end
  return component
end
kit.typed = typed

-- A box with a body. Returns the entity and the body.
function kit.crate(x, y, width, height, body, collider)
  local box = typed("BoxCollider", collider)
  box.Size = { width, height }
  local entity = Entity.Spawn({ Position = { x, y }, Components = { typed("RigidBody", body), box } })
  return entity, entity:GetComponent("RigidBody")
end

-- A kinematic box from its edges.
function kit.lift(left, top, right, bottom, collider)
  local entity = support.block(left, top, right, bottom, collider)
  return entity, entity:AddComponent("RigidBody", { Mode = "kinematic" })
end

-- A 16 by 32 character with its feet at (x, y).
function kit.hero(x, y, properties)
  return Entity.Spawn({ Position = { x, y - 16 } }):AddComponent("CharacterController", properties)
end

function kit.feet(controller) return controller.Transform.WorldPosition.Y + 16 end

function kit.polygon(points, properties)
  local collider = typed("PolygonCollider", properties)
  collider.Points = points
  return Entity.Spawn({ Components = { collider } })
end

function kit.edge(points, properties)
  local collider = typed("EdgeCollider", properties)
  collider.Points = points
  return Entity.Spawn({ Components = { collider } })
end

-- Steps, and checks something after each frame.
function kit.each_frame(frames, check)
  for frame = 1, frames do
    Test.Step()
    local ok, why = pcall(check, frame)
    if not ok then error(("in frame %d: %s"):format(frame, why), 2) end
  end
end

function kit.stay_grounded(controller, frames)
  kit.each_frame(
    frames,
    function() assert(controller.IsGrounded, "left the ground at " .. tostring(controller.Transform.Position)) end
  )
end

return kit
