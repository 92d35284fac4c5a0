-- Components that paint themselves anew in each picture: text, tile maps, particles and buttons.
local ffi = require "ffi"
local C = require "neap.c"
local painter = require "neap.render.painter"
local properties = require "neap.render.properties"
local renderer = require "neap.render.renderer"
local roll = require "neap.render.roll"

local drawables = {}

local shown = roll.new()
local sight = ffi.new("neap_sight") --[[@as any]]
local material = 0

---@param state table A component's. Its `Order`, `Shader` and `Uniforms` apply.
---@param paint fun(state: table, sight: any)? Gets a neap_sight, with the brush in the entity's space. Nil hides it.
function drawables.show(state, paint)
  state.paint = paint
  roll.set(shown, state, paint)
  if paint then properties.preload(state) end
end

---For the rest of this call of `paint`, takes another place in the order.
---@param state table
---@param order number
---@return boolean visible
function drawables.aim(state, order) return C.neap_brush_aim_at(renderer, state.id, order, material, sight) end

function drawables.paint()
  painter.space = "aimed"
  for i = 1, #shown do
    local state = shown[i]
    material = painter.material(state)
    if drawables.aim(state, state.Order or 0) then state.paint(state, sight) end
  end
  painter.space = false
end

return drawables
