-- The quick way to check the commonest spawns, which makes no garbage: overrides that only place and label a prefab,
-- and a description of one entity. Each gives the same reused node, good until game code runs, or nil if it takes a
-- real plan to build that spawn or to say what is wrong with it.
local clear = require "table.clear"
local classes = require "neap.world.classes"
local kinds = require "neap.kinds"
local nodes = require "neap.world.nodes"
local parts = require "neap.world.parts"

local next, VALUES, NONE = next, nodes.VALUES, {}
local MOST_COMPONENTS = 8

local sketch = {}

local node = { parts = {}, children = NONE, size = 1 } ---@type table<string, any>
local reading = { file = false, keys = NONE, findings = {} } ---@type neap.Reading
local spare_parts = {} ---@type neap.Part[]
for i = 1, MOST_COMPONENTS do
  spare_parts[i] = { type = NONE, enabled = true, values = {}, own = {}, file = false }
end

---@param description table
---@param key string
---@param base table
---@return integer found 1 if it was given and is good.
local function place(description, key, base)
  if description[key] == nil then
    node[key] = base[key] or false
    return 0
  end
  node[key] = VALUES[key].convert(description[key]) or false
  return node[key] and 1 or 0
end

---Nothing here is a loop, so it compiles into its caller.
---@param description table
---@param base table
---@param others integer How many more keys the caller reads.
---@return boolean ok
local function place_all(description, base, others)
  local found = place(description, "Position", base) + place(description, "Rotation", base) + others
  found = found + place(description, "Scale", base) + place(description, "Name", base) + place(description, "Tag", base)
  node.Id, node.Active, node.class = base.Id or false, base.Active, base.class or false
  local key = next(description)
  if found > 0 then key = next(description, key) end
  if found > 1 then key = next(description, key) end
  if found > 2 then key = next(description, key) end
  if found > 3 then key = next(description, key) end
  return key == nil
end

---@param overrides any
---@param prefab neap.Node
---@return neap.Node? root Only what the prefab's own entity is made from.
function sketch.placement(overrides, prefab)
  return kinds.is_plain_table(overrides) and place_all(overrides, prefab, 0) and node or nil
end

---@param description any
---@return neap.Type? type Only one that is loaded already, and brings no children.
local function known_type(description)
  if not kinds.is_plain_table(description) then return nil end
  local wanted = description.Type
  local builtin = classes.builtins[wanted]
  if builtin ~= nil then return builtin and not builtin.definition.children and builtin or nil end
  return classes.by_name[wanted] or classes.record_of(wanted)
end

---@param description any
---@return neap.Node?
function sketch.description(description)
  if not kinds.is_plain_table(description) then return nil end
  local components = description.Components
  if components ~= nil and not (kinds.is_list(components) and #components <= MOST_COMPONENTS) then return nil end
  if not place_all(description, nodes.BLANK, components and 1 or 0) then return nil end
  clear(node.parts)
  for i = 1, components and #components or 0 do
    local part, of = spare_parts[i], known_type(components[i])
    if not of then return nil end
    part.type, part.enabled, part.copied, part.references = of, true, nil, nil
    clear(part.values)
    clear(part.own)
    parts.read_into(part, reading, components[i], 1)
    if reading.findings[1] or reading.pending then
      reading.findings, reading.pending = {}, nil
      return nil
    end
    node.parts[i], node.class = part, node.class or of.is_behaviour and of --[[@as neap.Class]]
  end
  return node
end

return sketch
