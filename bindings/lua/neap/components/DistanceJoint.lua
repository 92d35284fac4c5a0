local C = require "neap.c"
local joints = require "neap.physics.joints"
local values = require "neap.physics.values"

return joints.define(C.NEAP_JOINT_DISTANCE, {
  joints.length(),
  joints.setting("MinLength", values.distance, "lower"),
  joints.setting("MaxLength", values.distance, "upper"),
}, "MinLength", "MaxLength")
