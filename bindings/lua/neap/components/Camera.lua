local cameras = require "neap.render.cameras"
local kinds = require "neap.kinds"
local properties = require "neap.render.properties"
local vec = require "neap.vec"

return {
  properties = {
    { "Zoom", kinds.positive, default = 1 },
    { "Follow", kinds.entity },
    { "Smoothing", kinds.non_negative, default = 0 },
    { "Bounds", properties.kinds.box },
    { "Offset", kinds.vec2, default = vec.new2(0, 0) },
    properties.shader,
    properties.uniforms,
  },
  methods = { Snap = cameras.snap },
  create = properties.preload,
  running = cameras.set_running,
}
