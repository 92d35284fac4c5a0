local C = require "neap.c"
local kinds = require "neap.kinds"
local properties = require "neap.render.properties"
local renderer = require "neap.render.renderer"
local sprites = require "neap.render.sprites"
local vec = require "neap.vec"

local edit, set_order, update = C.neap_sprite_edit, C.neap_sprite_set_order, sprites.update

---@param state table
local function place(state) set_order(renderer, state.sprite, state.Order) end

-- Games set these few in every frame, so each writes its own part of the look.

---@param state table
---@param value Color
local function set_color(state, value) properties.write_color(edit(renderer, state.sprite).color, value) end

---@param state table
local function set_flips(state)
  local look = edit(renderer, state.sprite)
  look.flip_x, look.flip_y = state.FlipX, state.FlipY
end

return {
  properties = {
    { "Image", properties.kinds.image, set = sprites.update_picture },
    { "Region", properties.kinds.box, set = sprites.update_picture },
    {
      "Size",
      kinds.optional(kinds.vec2),
      set = update,
      get = function(state) return vec.new2(sprites.size(state)) end,
      stored = true,
    },
    { "Pivot", kinds.vec2, default = vec.new2(0.5, 0.5), set = update },
    { "Color", kinds.color, default = properties.WHITE, set = set_color },
    { "Flash", properties.kinds.flash, default = 0, set = update },
    { "Blend", properties.kinds.blend, default = "alpha", set = update },
    { "FlipX", kinds.bool, default = false, set = set_flips },
    { "FlipY", kinds.bool, default = false, set = set_flips },
    { "Order", kinds.float, default = 0, set = place },
    { "Shader", properties.kinds.shader, set = sprites.update_shader },
    properties.uniforms,
  },
  create = function(state)
    state.sprite = C.neap_sprite_new(renderer, state.id, state.Order)
    update(state)
  end,
  running = function(state, on)
    C.neap_sprite_show(renderer, state.sprite, on)
    if state.Shader then sprites.update_shader(state) end
  end,
  reparented = function(state) C.neap_sprite_note_new_parent(renderer, state.sprite) end,
  free = function(state) C.neap_sprite_free(renderer, state.sprite) end,
}
