-- What the three joints have in common.
local ffi = require "ffi"
local C = require "neap.c"
local context = require "neap.context"
local kinds = require "neap.kinds"
local system = require "neap.physics.system"
local values = require "neap.physics.values"
local vec = require "neap.vec"

local NONE = 0 / 0 -- How C is told that a number is not given.

local joints = {}

local copy = ffi.new("neap_joint_settings") --[[@as any]]

---@param state any
---@return any settings With what was left out filled in.
local function read(state)
  C.neap_joint_read(state.handle, copy)
  return copy
end

---A property that is one field of neap_joint_settings.
---@param name string
---@param kind neap.Kind
---@param field string
---@param default any Without one, the property may be nil.
---@return neap.Property
function joints.setting(name, kind, field, default)
  local function set(state, value) C.neap_joint_edit(state.handle)[field] = value == nil and NONE or value end
  return { name, default == nil and kinds.optional(kind) or kind, default = default, set = set }
end

---@return neap.Property
function joints.length()
  local property = joints.setting("Length", values.distance, "length")
  function property.get(state)
    local length = read(state).length
    return length == length and length or nil
  end
  return property
end

---@param state any
---@return boolean
local function is_broken(state) return state.Broken or state.Other ~= nil and not state.Other.IsAlive end

---@param state any
local function update_running(state) C.neap_joint_set_running(state.handle, state.is_running and not state.Broken) end

---@param state any
---@param anchor Vec2?
local function set_other_anchor(state, anchor)
  local settings = C.neap_joint_edit(state.handle)
  settings.other_x, settings.other_y = anchor and anchor.X or NONE, anchor and anchor.Y or NONE
end

---Whatever the script left out is taken afresh from where things are.
---@param state any
local function measure_again(state)
  set_other_anchor(state, state.OtherAnchor)
  C.neap_joint_edit(state.handle).length = state.Length or NONE
end

---@param state any
local function aim(state)
  local slot, other = state.Other and state.Other._slot or 0, C.neap_joint_edit(state.handle).other
  other.slot, other.generation = math.max(slot, 0), slot > 0 and context.world.entities[slot].generation or 0
  measure_again(state)
end

---@type neap.Property[]
local COMMON = {
  {
    "Other",
    kinds.entity,
    get = function(state) return state.Other and state.Other.IsAlive and state.Other or nil end,
    set = function(state)
      if state.Other == state.entity then return "a joint cannot join an entity to itself" end
      C.neap_joint_set_running(state.handle, false) -- Which wakes what it held.
      state.Broken = false
      aim(state)
      update_running(state)
    end,
  },
  {
    "Anchor",
    values.point,
    default = vec.new2(0, 0),
    set = function(state, anchor)
      local settings = C.neap_joint_edit(state.handle)
      settings.anchor_x, settings.anchor_y = anchor.X, anchor.Y
      if settings.kind == C.NEAP_JOINT_HINGE then measure_again(state) end
    end,
  },
  {
    "OtherAnchor",
    kinds.optional(values.point),
    get = function(state)
      local settings = read(state)
      return settings.other_x == settings.other_x and vec.new2(settings.other_x, settings.other_y) or nil
    end,
    set = set_other_anchor,
  },
  joints.setting("CollideConnected", kinds.bool, "collide_connected", false),
  { "Broken", kinds.bool, default = false, get = is_broken, set = update_running },
}

---@param kind integer A neap_joint_kind.
---@param own neap.Property[] Made by `setting` and `length`.
---@param lower string The name of its lower limit.
---@param upper string
---@return neap.Definition
function joints.define(kind, own, lower, upper)
  local function crossed(state)
    if state[lower] and state[upper] and state[lower] > state[upper] then
      return ("%s (%.14g) is above %s (%.14g)"):format(lower, state[lower], upper, state[upper])
    end
  end
  local properties = { unpack(COMMON) }
  for _, property in ipairs(own) do
    properties[#properties + 1] = property
  end
  local blank = ffi.new("neap_joint_settings", { kind = kind })
  return {
    properties = properties,
    check = crossed,
    create = function(state)
      state.handle = C.neap_joint_new(system.handle, state.slot, blank)
      if state.Other and state.Other._slot < 0 then state.Broken = true end
      for i = 2, #properties do
        properties[i].set(state, state[properties[i][1]])
      end
      aim(state)
    end,
    running = update_running,
    free = function(state) C.neap_joint_free(state.handle) end,
  }
end

return joints
