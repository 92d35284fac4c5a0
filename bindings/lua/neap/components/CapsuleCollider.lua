local C = require "neap.c"
local colliders = require "neap.physics.colliders"
local values = require "neap.physics.values"

local properties = { { "Radius", values.length, default = 8 }, { "Height", values.length, default = 32 } }

return colliders.define(
  properties,
  function(handle, state)
    C.neap_collider_add_capsule(handle, state.Offset.X, state.Offset.Y, state.Radius, state.Height)
  end
)
