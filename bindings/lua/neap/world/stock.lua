-- Makes instances and transforms many at a time, for one class at a time. A class's tick then walks memory in order,
-- however its spawns were mixed with others', and that is worth more than anything else that the loop does.
local new_table = require "table.new"
local context = require "neap.context"
local transform = require "neap.world.transform"

local world, new_transform = context.world, transform.new

---@class neap.Stock
---@field [integer] any
---@field next integer
---@field count integer

local stock = {}

local LARGEST_BATCH, MOST_ENTRIES = 1024, 64

---@param shelf neap.Stock
---@param make fun(size: integer): any
---@param size integer
---@param population integer How many like them there are. No more than that are kept spare.
local function refill(shelf, make, size, population)
  shelf.next, shelf.count = 1, math.min(LARGEST_BATCH, population + 1)
  for i = 1, shelf.count do
    shelf[i] = make(size)
  end
end

---@param shelf neap.Stock
---@return any
local function take(shelf)
  local at = shelf.next
  local item = shelf[at]
  shelf[at], shelf.next = false, at + 1
  return item
end

local function make_transform() return new_transform(0, 0, 0, 1, 1, 0) end

---@param size integer
local function make_instance(size) return new_table(0, size) end

---@return neap.Stock
local function new_shelf() return { next = 1, count = 0 } end

local unclassed = new_shelf()

---@param class neap.Class? Of the entity's first behaviour.
---@return any transform
function stock.transform(class)
  if class and not class.spare_transforms then class.spare_transforms = new_shelf() end
  local shelf = class and class.spare_transforms or unclassed
  if shelf.next > shelf.count then refill(shelf, make_transform, 0, class and class.count or world.entity_count) end
  return (take(shelf))
end

---How many entries the class's instances come to hold, going by the newest.
---@param class neap.Class
---@return integer
local function usual_size(class)
  local size = 0
  for _ in next, class.instances[class.count] or class.fields do
    size = size + 1
  end
  return math.min(math.max(size, #class.field_names + 3), MOST_ENTRIES)
end

---@param class neap.Class
---@return table instance Empty, with room for what it will hold.
function stock.instance(class)
  if not class.spare_instances then class.spare_instances = new_shelf() end
  local shelf = class.spare_instances --[[@as neap.Stock]]
  if shelf.next > shelf.count then refill(shelf, make_instance, usual_size(class), class.count) end
  return (take(shelf))
end

return stock
