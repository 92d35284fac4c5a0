local C = require "neap.c"
local check = require "neap.check"
local context = require "neap.context"
local drawables = require "neap.render.drawables"
local images = require "neap.render.images"
local kinds = require "neap.kinds"
local properties = require "neap.render.properties"
local renderer = require "neap.render.renderer"
local vec = require "neap.vec"

local MOST = 1000000
local particles = C.neap_particles_new(context.engine)

---@param state table
local function update(state)
  local settings = C.neap_emitter_edit(state.emitter)
  settings.rate, settings.most, settings.variation = state.Rate, state.Max, state.Variation
  settings.life, settings.speed, settings.radius = state.Life, state.Speed, state.Radius
  settings.direction, settings.spread = state.Direction, state.Spread
  settings.gravity_x, settings.gravity_y = state.Gravity.X, state.Gravity.Y
  settings.damping, settings.spin = state.Damping, state.Spin
  settings.size, settings.end_size = state.Size, state.EndSize or state.Size
  properties.write_color(settings.color, state.Color)
  properties.write_color(settings.end_color, state.EndColor or state.Color)
  if not state.EndColor then settings.end_color[3] = 0 end
  settings.image, settings.blend = images.load(state.Image), properties.BLENDS[state.Blend]
  properties.write_region(settings.region, state.Region)
end

---@param state table
local function paint(state) C.neap_brush_particles(renderer, state.emitter) end

return {
  properties = {
    { "Rate", kinds.non_negative, default = 0, set = update },
    { "Life", kinds.positive, default = 1, set = update },
    { "Speed", kinds.float, default = 60, set = update },
    { "Direction", kinds.float, default = -math.pi / 2, set = update },
    { "Spread", kinds.non_negative, default = 2 * math.pi, set = update },
    { "Radius", kinds.non_negative, default = 0, set = update },
    { "Variation", kinds.range(0, 1), default = 0, set = update },
    { "Gravity", kinds.vec2, default = vec.new2(0, 0), set = update },
    { "Damping", kinds.non_negative, default = 0, set = update },
    { "Spin", kinds.float, default = 0, set = update },
    { "Size", kinds.non_negative, default = 4, set = update },
    { "EndSize", kinds.optional(kinds.non_negative), set = update },
    { "Color", kinds.color, default = properties.WHITE, set = update },
    { "EndColor", kinds.optional(kinds.color), set = update },
    { "Image", properties.kinds.image, set = update },
    { "Region", properties.kinds.box, set = update },
    { "Blend", properties.kinds.blend, default = "alpha", set = update },
    properties.order,
    { "Max", kinds.range(0, MOST), default = 10000, set = update },
    { "Count", kinds.int, readonly = true, get = function(state) return C.neap_emitter_count(state.emitter) end },
  },
  methods = {
    Emit = function(state, count)
      C.neap_emitter_emit(state.emitter, check.value("Particles:Emit", kinds.non_negative, count))
    end,
  },
  create = function(state)
    state.emitter = C.neap_emitter_new(particles, state.id)
    update(state)
  end,
  running = function(state, on)
    C.neap_emitter_run(state.emitter, on)
    drawables.show(state, on and paint or nil)
  end,
  free = function(state) C.neap_emitter_free(state.emitter) end,
}
