-- Finds entities by name and by tag, oldest first, at a cost that does not grow with the size of the scene.
local context = require "neap.context"
local registry = require "neap.world.registry"

local world = context.world

---@class neap.Bucket The slots that share a label, with false where one has left.
---@field [integer] integer|false
---@field count integer
---@field first integer Nothing alive is before this place.
---@field holes integer
---@field newest number The highest serial that was added.
---@field sorted boolean

---@class neap.Index
---@field buckets table<string, neap.Bucket>
---@field places table<integer, integer> By slot.
local Index = {}
Index.__index = Index

---@param a integer
---@param b integer
---@return boolean
local function is_older(a, b) return world.entities[a].serial < world.entities[b].serial end

---Replaces a bucket by one without holes, in order.
---@param label string
---@return neap.Bucket
function Index:tidy(label)
  local old, bucket = self.buckets[label], {}
  for i = 1, old.count do
    bucket[#bucket + 1] = old[i] or nil
  end
  if not old.sorted then table.sort(bucket, is_older) end
  for i = 1, #bucket do
    self.places[bucket[i]] = i
  end
  bucket.count, bucket.first, bucket.holes, bucket.newest, bucket.sorted = #bucket, 1, 0, old.newest, true
  self.buckets[label] = bucket
  return bucket
end

---@param label string
---@param slot integer
function Index:add(label, slot)
  local bucket, serial = self.buckets[label], world.entities[slot].serial
  if not bucket then
    bucket = { count = 0, first = 1, holes = 0, newest = 0, sorted = true }
    self.buckets[label] = bucket
  end
  if serial < bucket.newest then bucket.sorted = false end
  bucket.count, bucket.newest = bucket.count + 1, math.max(serial, bucket.newest)
  bucket[bucket.count], self.places[slot] = slot, bucket.count
end

---@param label string
---@param slot integer
function Index:remove(label, slot)
  local bucket = self.buckets[label]
  bucket[self.places[slot]], bucket.holes = false, bucket.holes + 1
  if bucket.holes == bucket.count then
    self.buckets[label] = nil
  elseif bucket.holes * 2 > bucket.count then
    self:tidy(label)
  end
end

---@param label string
---@return neap.Bucket?
function Index:in_order(label)
  local bucket = self.buckets[label]
  return bucket and not bucket.sorted and self:tidy(label) or bucket
end

---@param slot integer|false
---@return Entity?
local function living(slot) return slot and registry.entity_is_alive(slot) and registry.entities[slot] or nil end

---@param label string
---@return Entity?
function Index:oldest(label)
  local bucket = self:in_order(label)
  if not bucket then return nil end
  local entity = living(bucket[bucket.first])
  if entity then return entity end
  while bucket.first < bucket.count and not entity do
    bucket.first = bucket.first + 1
    entity = living(bucket[bucket.first])
  end
  return entity
end

---@param label string
---@return Entity[]
function Index:all(label)
  local bucket, found = self:in_order(label), {}
  if not bucket then return found end
  for i = bucket.first, bucket.count do
    found[#found + 1] = living(bucket[i])
  end
  return found
end

---@return neap.Index
local function new_index() return setmetatable({ buckets = {}, places = {} }, Index) end

---By the key under which an entity keeps its label.
local labels = { _name = new_index(), _tag = new_index() }

---@param entity neap.EntityHandle
---@param key "_name"|"_tag"
---@param label string? Nil or "" for none.
function labels.set(entity, key, label)
  local old = rawget(entity, key)
  if label == "" then label = nil end
  if label == old then return end
  if old then labels[key]:remove(old, entity._slot) end
  if label then labels[key]:add(label, entity._slot) end
  rawset(entity, key, label)
end

---Takes an entity out of the indexes at teardown. Its labels stay readable.
---@param entity neap.EntityHandle
function labels.forget(entity)
  local name, tag = rawget(entity, "_name"), rawget(entity, "_tag")
  if name then labels._name:remove(name, entity._slot) end
  if tag then labels._tag:remove(tag, entity._slot) end
end

return labels
