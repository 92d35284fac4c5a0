-- The world as one number: transforms and switches, declared fields, physics, game time and the random stream.
local ffi = require "ffi"
local C = require "neap.c"
local classes = require "neap.world.classes"
local color = require "neap.color"
local context = require "neap.context"
local host = require "neap.host"
local random = require "neap.random"
local registry = require "neap.world.registry"
local vec = require "neap.vec"

local hash_bytes, hash_numbers, rawget, type = C.neap_hash_bytes, C.neap_hash_numbers, rawget, type

local hash = {}

local RANDOM_STATE_BYTES = 32
local BATCH, MOST_PER_VALUE = 1024, 4

-- A long list would cost every frame its whole length. Only a list in a list may be a cycle.
local MOST_ITEMS, MOST_LEVELS = 256, 2

local numbers = ffi.new("double[?]", BATCH + MOST_PER_VALUE) --[[@as any]]

---@param count integer
---@param value any A field may have been assigned anything.
---@param levels integer
---@return integer count Of the numbers now in the batch. A full one is folded into its first.
local function add(count, value, levels)
  if count >= BATCH then
    numbers[0], count = hash_numbers(numbers, count), 1
  end
  local kind = type(value)
  if kind == "number" then
    numbers[count] = value
  elseif kind == "string" then
    numbers[count] = hash_bytes(value, #value)
  elseif kind == "table" then
    local serial = registry.serial_of(value)
    numbers[count] = serial or #value
    for i = 1, (serial or levels == MOST_LEVELS) and 0 or math.min(#value, MOST_ITEMS) do
      count = add(count + 1, rawget(value, i), levels + 1) - 1
    end
  elseif kind ~= "cdata" then
    numbers[count] = value and 1 or 0
  elseif vec.is2(value) or vec.is3(value) then
    numbers[count], numbers[count + 1], numbers[count + 2] = value.X, value.Y, vec.is3(value) and value.Z or 0
    return count + 3
  elseif color.is(value) then
    numbers[count], numbers[count + 1], numbers[count + 2], numbers[count + 3] = value.R, value.G, value.B, value.A
    return count + 4
  else
    numbers[count] = 0
  end
  return count + 1
end

---@param count integer
---@param class neap.Class
---@param name string
---@return integer count
local function add_field(count, class, name)
  local instances = class.instances
  for i = class.first, class.count do
    local instance = instances[i]
    if instance then count = add(count, rawget(instance, name), 0) end
  end
  return count
end

---Classes and fields count apart from one another, so that the order in which scripts were loaded does not matter.
---@return integer
local function of_fields()
  local sum = 0
  for _, class in ipairs(classes.all) do
    local names = class.field_names
    for i = 1, class.first <= class.count and #names or 0 do
      local count = add_field(add(0, names[i], 0), class, names[i])
      sum = (sum + hash_numbers(numbers, count)) % 2 ^ 32
    end
  end
  return sum
end

---@return integer
function hash.of_world()
  local physics = host.loaded["neap.physics.system"]
  numbers[0] = of_fields()
  numbers[1] = hash_bytes(random.state, RANDOM_STATE_BYTES)
  numbers[2] = context.clock.now
  numbers[3] = physics and physics.hash() or 0
  numbers[4] = C.neap_world_hash(context.world)
  return hash_numbers(numbers, 5)
end

return hash
