-- Which Canvas an entity is drawn on.
local C = require "neap.c"
local renderer = require "neap.render.renderer"
local settings = require "neap.settings"

local canvas = {}

---The components, by C's numbers for them.
---@type table<integer, Canvas>
canvas.components = {}

---@param entity any
---@return integer number 0 for the world.
local function find(entity) return entity._slot > 0 and C.neap_canvas_find(renderer, entity._slot) or 0 end

---@param entity Entity
---@return Canvas? nearest At or above it.
function canvas.of(entity) return canvas.components[find(entity)] end

---@param entity Entity
---@return number? x What to add to its WorldPosition to get view space; nil in the world.
---@return number? y
function canvas.origin(entity)
  local number = find(entity)
  if number == 0 then return nil, nil end
  local found = C.neap_canvas_describe(renderer, number)
  return math.floor(found.anchor_x * settings.Size[1] + 0.5), math.floor(found.anchor_y * settings.Size[2] + 0.5)
end

---@param entity Entity
---@return boolean shown False under a disabled Canvas.
function canvas.is_shown(entity) return C.neap_canvas_describe(renderer, find(entity)).shown end

---@param entity Entity
---@return integer rank Higher is on top, and the world is 0.
function canvas.rank(entity) return C.neap_canvas_describe(renderer, find(entity)).layer end

return canvas
