-- A `pairs` whose order is the same in every run: numbers rising, strings by their bytes, false, true, entities and
-- components as they were created, and last the keys that have nothing but an address to go by.
--
-- Each call checks, in one compiled pass, that an order worked out earlier still has exactly the table's keys. What a
-- loop sees never depends on which cache served it: keys added meanwhile are not visited, and cleared ones are skipped.
local check = require "neap.check"
local context = require "neap.context"

local next, rawget, type = next, rawget, type
local standard_pairs = pairs

local order = { is_installed = false }

local NUMBER, STRING, CREATED, OTHER = 1, 2, 3, 4

---@type fun(key: any): number?
local serial_of = function() return nil end

---@class neap.KeyOrder
---@field groups any[][] The keys of each kind, sorted.
---@field places table<any, integer>
---@field count integer
---@field step fun(t: table, key: any): any, any

local list_steps = setmetatable({}, { __mode = "v" }) ---@type table<integer, function>
local by_table = setmetatable({}, { __mode = "k" }) ---@type table<table, neap.KeyOrder>

-- An object that is a key may lead back to its table, and so would keep a strongly held order, and the table, for ever.
local by_table_weakly = setmetatable({}, { __mode = "kv" }) ---@type table<table, neap.KeyOrder>

-- Tables made in one place have the same keys and mostly the same first one, so short-lived records share an order.
local by_first_key = setmetatable({}, { __mode = "kv" }) ---@type table<any, neap.KeyOrder>

---@param length integer
---@return function
local function new_list_step(length)
  local function step(t, index)
    index = (index or 0) + 1
    if index > length then return nil end
    local value = rawget(t, index)
    if value == nil then return step(t, index) end
    return index, value
  end
  list_steps[length] = step
  return step
end

---@param t table
---@return integer? length Nil unless its keys are 1 to that and no others.
local function list_length(t)
  local count, highest = 0, 0
  for key in next, t do
    if type(key) ~= "number" or key < 1 or key % 1 ~= 0 then return nil end
    count, highest = count + 1, math.max(highest, key)
  end
  return highest == count and count or nil
end

---@param known neap.KeyOrder
---@param t table
---@return boolean
local function fits(known, t)
  local count, places = 0, known.places
  for key in next, t do
    if not places[key] then return false end
    count = count + 1
  end
  return count == known.count
end

---@param key any
---@return number?
local function rank_of(key)
  if type(key) == "boolean" then return key and -1 or -2 end
  return serial_of(key)
end

---@param a any
---@param b any
---@return boolean
local function is_less(a, b) return a < b end

---@param a any
---@param b any
---@return boolean
local function is_older(a, b) return rank_of(a) < rank_of(b) end

---@param keys any[]
local function sort_by_rank(keys)
  local key_of = {}
  for i, key in ipairs(keys) do
    keys[i] = rank_of(key)
    key_of[keys[i]] = key
  end
  table.sort(keys)
  for i, rank in ipairs(keys) do
    keys[i] = key_of[rank]
  end
end

---Only the new keys had to be sorted, so a big set that changes a little stays cheap.
---@param t table
---@param old any[] Sorted, and some may have left the table.
---@param new any[] Sorted.
---@param comes_first fun(a: any, b: any): boolean
---@return any[]
local function merge(t, old, new, comes_first)
  local merged, count, taken, available = {}, 0, 0, #new
  for i = 1, #old do
    local key = old[i]
    if rawget(t, key) ~= nil then
      while taken < available and comes_first(new[taken + 1], key) do
        count, taken = count + 1, taken + 1
        merged[count] = new[taken]
      end
      count = count + 1
      merged[count] = key
    end
  end
  return table.move(new, taken + 1, available, count + 1, merged)
end

local COMPARISONS = { is_less, is_less, is_older, function() return false end }

---@param t table
---@param earlier neap.KeyOrder?
---@return any[][] groups
local function sorted_groups(t, earlier)
  local groups = { {}, {}, {}, {} }
  for key in next, t do
    if not (earlier and earlier.places[key]) then
      local kind = type(key)
      local group =
        groups[kind == "string" and STRING or kind == "number" and NUMBER or rank_of(key) and CREATED or OTHER]
      group[#group + 1] = key
    end
  end
  table.sort(groups[NUMBER])
  table.sort(groups[STRING])
  if #groups[CREATED] > 1 then sort_by_rank(groups[CREATED]) end
  for i, old in ipairs(earlier and earlier.groups or {}) do
    groups[i] = merge(t, old, groups[i], COMPARISONS[i])
  end
  return groups
end

---@param groups any[][]
---@return neap.KeyOrder
local function new_order(groups)
  local keys, places, count = {}, {}, 0
  for _, group in ipairs(groups) do
    for i = 1, #group do
      count = count + 1
      keys[count], places[group[i]] = group[i], count
    end
  end
  local function step(t, previous)
    local place = type(previous) == "nil" and 1 or places[previous] + 1
    if place > count then return nil end
    local key = keys[place]
    local value = rawget(t, key)
    if value == nil then return step(t, key) end
    return key, value
  end
  return { groups = groups, places = places, count = count, step = step }
end

---@param t table
---@return function
local function step_for(t)
  local first = next(t)
  if type(first) == "number" or type(first) == "nil" then
    local length = list_length(t)
    if length then return list_steps[length] or new_list_step(length) end
  end
  local own = by_table[t] or by_table_weakly[t]
  local known = own or by_first_key[first]
  if known and fits(known, t) then return known.step end

  known = new_order(sorted_groups(t, own))
  local holds_objects = #known.groups[CREATED] + #known.groups[OTHER] > 0
  by_table[t], by_table_weakly[t] = not holds_objects and known or nil, holds_objects and known or nil
  by_first_key[
    first --[[@as any]]
  ] = known
  return known.step
end

-- Whether this LuaJIT was built to ask a table's metatable.
local HAS_METAMETHOD = standard_pairs(setmetatable({}, { __pairs = function() return print end })) == print

---@param t any
---@return function step
---@return any t
---@return nil
function order.pairs(t)
  if type(t) == "table" then
    local metatable = HAS_METAMETHOD and debug.getmetatable(t)
    if not (metatable and rawget(metatable, "__pairs")) then return step_for(t), t, nil end
  elseif not pcall(standard_pairs, t) then
    check.fail("bad argument #1 to 'pairs' (table expected, got %s)", type(t))
  end
  return standard_pairs(t)
end

---Call it before any script has run, since they may keep `pairs` in a local.
function order.install()
  if context.engine then serial_of = require("neap.world.registry").serial_of end
  _G.pairs, order.is_installed = order.pairs, true
end

return order
