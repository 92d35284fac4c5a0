local C = require "neap.c"
local joints = require "neap.physics.joints"
local kinds = require "neap.kinds"
local values = require "neap.physics.values"

return joints.define(C.NEAP_JOINT_HINGE, {
  joints.setting("MinAngle", values.factor, "lower"),
  joints.setting("MaxAngle", values.factor, "upper"),
  joints.setting("MotorSpeed", values.factor, "motor_speed"),
  joints.setting("MaxMotorTorque", kinds.non_negative, "max_motor_torque"),
}, "MinAngle", "MaxAngle")
