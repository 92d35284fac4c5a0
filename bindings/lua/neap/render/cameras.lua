-- The cameras that run. They follow in step 8, and the newest gives the view.
local ffi = require "ffi"
local C = require "neap.c"
local context = require "neap.context"
local roster = require "neap.world.roster"
local settings = require "neap.settings"

local cameras = {}

local world, clock = context.world, context.clock
local pose = ffi.new("neap_pose") --[[@as any]]
local running = roster.new()
local joined = false

---A view that is wider than its bounds is centred on them.
---@param centre number
---@param reach number Half the view.
---@param start number
---@param length number
---@return number
local function keep_inside(centre, reach, start, length)
  if length <= reach * 2 then return start + length / 2 end
  return math.max(start + reach, math.min(start + length - reach, centre))
end

---@param state table
---@param x number
---@param y number
---@return number x The nearest centre from which the view stays inside its `Bounds`.
---@return number y
function cameras.bound(state, x, y)
  local bounds, size = state.Bounds, settings.Size
  if not bounds then return x, y end
  return keep_inside(x, size[1] / 2 / state.Zoom, bounds[1], bounds[3]),
    keep_inside(y, size[2] / 2 / state.Zoom, bounds[2], bounds[4])
end

---A camera that followed its own entity would hold that inside its bounds.
---@param state table
---@return any entity
local function target_of(state)
  local target = state.Follow
  return target and target.IsAlive and target ~= state.entity and target or nil
end

---Moves the camera's entity a share of the way to what it follows.
---@param state table
---@param share number
local function approach(state, share)
  C.neap_world_pose(world, state.Follow._slot, pose)
  local x, y = cameras.bound(state, pose.x, pose.y)
  if share < 1 then
    C.neap_world_pose(world, state.slot, pose)
    x, y = pose.x + (x - pose.x) * share, pose.y + (y - pose.y) * share
  end
  C.neap_world_set_position(world, state.slot, x, y)
end

---@param slot integer
---@return boolean
local function has_jumped(slot)
  while slot ~= 0 and bit.band(world.entities[slot].flags, C.NEAP_SNAPPED) == 0 do
    slot = world.entities[slot].parent
  end
  return slot ~= 0
end

---@param state table
function cameras.snap(state)
  if target_of(state) then approach(state, 1) end
  C.neap_world_snap(world, state.slot)
end

---@param state table
local function follow(state)
  local target = target_of(state)
  if not target then return end
  if state.Smoothing > 0 then
    approach(state, 1 - math.exp(-clock.delta / state.Smoothing))
  elseif target ~= state.followed or has_jumped(target._slot) then
    cameras.snap(state)
  else
    approach(state, 1)
  end
  state.followed = target
end

local function follow_all()
  for _, state in ipairs(running:list()) do
    follow(state)
  end
end

---@param state table
---@param on boolean
function cameras.set_running(state, on)
  if not joined then require("neap.frame").on("cameras", follow_all) end
  joined = true
  running:set(state, on)
  state.followed = nil
end

---@return table? state
function cameras.current()
  local list = running:list()
  return list[#list]
end

return cameras
