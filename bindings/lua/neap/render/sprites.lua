-- Keeps C's sprites as their components' properties say.
local ffi = require "ffi"
local C = require "neap.c"
local builtins = require "neap.world.builtins"
local images = require "neap.render.images"
local painter = require "neap.render.painter"
local properties = require "neap.render.properties"
local renderer = require "neap.render.renderer"
local roll = require "neap.render.roll"

local sprites = {}

local BLENDS, write_color, write_region = properties.BLENDS, properties.write_color, properties.write_region
local state_of = builtins.state_of
local edit = C.neap_sprite_edit
local size = ffi.new("double[2]") --[[@as any]]
local shaded = roll.new()

---@param look any A neap_look.
---@param values table Checked values, under the names of Sprite's properties. Any may be missing.
---@param image integer
function sprites.write_look(look, values, image)
  local own_size, pivot = values.Size, values.Pivot
  look.image = image
  write_region(look.region, values.Region)
  write_color(look.color, values.Color)
  look.flash = math.max(0, math.min(1, values.Flash or 0))
  look.sized = own_size ~= nil
  if own_size then
    look.width, look.height = own_size.X, own_size.Y
  end
  look.pivot_x, look.pivot_y = pivot and pivot.X or 0.5, pivot and pivot.Y or 0.5
  look.blend = BLENDS[values.Blend or "alpha"]
  look.flip_x, look.flip_y = values.FlipX == true, values.FlipY == true
end

---@param state table
---@return integer image
local function image_of(state)
  if state.shows_placeholder then return images.load("") end
  return images.load(state.Image, state.Image == state.keyed_image and state.key or nil)
end

---@param state table
function sprites.update(state) sprites.write_look(edit(renderer, state.sprite), state, image_of(state)) end

---Makes a colour transparent whenever the sprite shows that image, as a tileset may ask.
---@param component Sprite
---@param path string
---@param key integer As 0xRRGGBB.
function sprites.set_key(component, path, key)
  local state = state_of(component)
  state.keyed_image, state.key = path, key
  sprites.update(state)
end

---A trim belongs to the image and region that it came with.
---@param state table
function sprites.update_picture(state)
  edit(renderer, state.sprite).trim[2], state.shows_placeholder = 0, nil
  sprites.update(state)
end

---@param state table
function sprites.update_shader(state)
  properties.preload(state)
  roll.set(shaded, state, state.Shader and state.is_running)
  C.neap_sprite_set_material(renderer, state.sprite, 0)
end

---@param state table
---@return number width
---@return number height
function sprites.size(state)
  if state.Size then return state.Size.X, state.Size.Y end
  local look = edit(renderer, state.sprite)
  if state.Region and look.trim[2] == 0 then return state.Region[3], state.Region[4] end
  C.neap_look_size(renderer, look, size)
  return size[0], size[1]
end

---Shows a frame of an animation. With a trim, the region lies at the offset inside a frame of the source size.
---@param component Sprite
---@param path string? Nil keeps the image.
---@param x number
---@param y number
---@param width number
---@param height number
---@param offset_x number?
---@param offset_y number?
---@param source_width number?
---@param source_height number?
function sprites.show(component, path, x, y, width, height, offset_x, offset_y, source_width, source_height)
  local state = state_of(component)
  local look, region = edit(renderer, state.sprite), { x, y, width, height }
  if state.shows_placeholder or path and path ~= state.Image then
    state.Image, state.shows_placeholder = path or state.Image, nil
    look.image = image_of(state)
  end
  state.Region = region
  write_region(look.region, region)
  local trim = look.trim
  trim[0], trim[1], trim[2], trim[3] = offset_x or 0, offset_y or 0, source_width or 0, source_height or 0
end

---Until the next frame or image is given.
---@param component Sprite
function sprites.show_placeholder(component)
  local state = state_of(component)
  state.shows_placeholder = true
  sprites.update(state)
end

---@param component Sprite
---@return integer? width Nil when it has no image.
---@return integer? height
---@return boolean? missing
function sprites.image_size(component)
  local path = state_of(component).Image
  if path then return images.size(images.load(path)) end
end

---Hands over this picture's uniforms.
function sprites.shade()
  for i = 1, #shaded do
    C.neap_sprite_set_material(renderer, shaded[i].sprite, painter.material(shaded[i]))
  end
end

return sprites
