local ffi = require "ffi"
local C = require "neap.c"
local drawables = require "neap.render.drawables"
local fonts = require "neap.render.fonts"
local kinds = require "neap.kinds"
local properties = require "neap.render.properties"
local renderer = require "neap.render.renderer"
local vec = require "neap.vec"

local ORIGIN = ffi.new("neap_pose", 0, 0, 0, 1, 1)

---@param state table
local function paint(state) C.neap_brush_text(renderer, state.Text, #state.Text, fonts.style(state), ORIGIN) end

return {
  properties = {
    { "Text", properties.kinds.text, default = "" },
    properties.font,
    properties.font_size,
    { "Color", kinds.color, default = properties.WHITE },
    { "Align", properties.kinds.align, default = "left" },
    { "Wrap", properties.kinds.wrap, default = 0 },
    { "Pivot", kinds.optional(kinds.vec2) },
    properties.order,
    properties.shader,
    properties.uniforms,
    {
      "Size",
      kinds.vec2,
      readonly = true,
      get = function(state) return vec.new2(fonts.measure(state.Text, state)) end,
    },
  },
  running = function(state, on) drawables.show(state, on and paint or nil) end,
}
