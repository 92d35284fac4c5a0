-- Where calls to Draw go at present. Outside a picture they go nowhere, and raise.
local C = require "neap.c"
local renderer = require "neap.render.renderer"

---@class neap.Painter
---@field space integer|"aimed"|false NEAP_SPACE_WORLD or NEAP_SPACE_VIEW, or wherever the brush is already aimed.
local painter = { space = false }

---@param values table Anything with a `Shader` and `Uniforms`.
---@return integer material
function painter.material(values)
  return values.Shader and require("neap.render.shaders").material(values.Shader, values.Uniforms) or 0
end

---@param options table Checked options of Draw.
function painter.aim(options)
  if painter.space ~= "aimed" then
    C.neap_brush_aim(renderer, painter.space, options.Order or 0, painter.material(options))
  end
end

return painter
