-- Step 6, and the Exits that go before a teardown: takes each contact from C, and tells both sides.
local C = require "neap.c"
local calls = require "neap.world.calls"
local context = require "neap.context"
local frame = require "neap.frame"
local guard = require "neap.guard"
local records = require "neap.physics.records"
local registry = require "neap.world.registry"
local teardown = require "neap.world.teardown"
local vec = require "neap.vec"

local band, getmetatable, setmetatable, new2 = bit.band, debug.getmetatable, setmetatable, vec.new2
local world, state, entities, running = context.world, guard.state, registry.entities, registry.running
local next_contact, call_hook = C.neap_physics_next_contact, calls.hook
local ENTER, BEGUN = C.NEAP_CONTACT_ENTER, C.NEAP_STAGE_BEGUN

local CONTACT = records.define("Contact", { "Other", "Point", "Normal", "ContactCount", "Impulse" })
local COLLISION = { [0] = "OnCollisionEnter", "OnCollisionStay", "OnCollisionExit" }
local TRIGGER = { [0] = "OnTriggerEnter", "OnTriggerStay", "OnTriggerExit" }

local contacts = {}

---Which of the younger entity's components, by place, were running as the present Enter began. They hear it even if
---the older entity answers by switching them off.
---@type boolean[]
local promised = {}

---@param contact any A neap_contact.
---@param other neap.EntityHandle
---@param sign number Of the normal.
---@return table
local function argument_of(contact, other, sign)
  local argument = {
    Other = other,
    Point = new2(contact.x, contact.y),
    Normal = new2(contact.normal_x * sign + 0, contact.normal_y * sign + 0), -- Adding 0 turns -0 into 0.
    ContactCount = contact.count,
    Impulse = contact.impulse,
  }
  return setmetatable(argument, CONTACT)
end

---@param slot integer
---@return boolean
local function has_begun(slot) return band(world.components[slot].stages, BEGUN) ~= 0 end

---Begins a running behaviour that has not begun.
---@param behaviour table
---@param is_promised boolean
---@return boolean hears
local function make_ready(behaviour, is_promised)
  local slot = behaviour.__slot
  if not running[slot] then
    return is_promised and has_begun(slot) and registry.component_is_alive(slot) and not calls.has_failed(behaviour)
  end
  if not has_begun(slot) then calls.run_outermost(C.neap_world_begin(world, slot)) end
  return running[slot]
end

---@param contact any A neap_contact.
---@param hook string
---@param listener neap.EntityHandle
---@param other neap.EntityHandle
---@param sign number Of the normal.
---@param promises integer How many places of `promised` are the listener's.
local function tell(contact, hook, listener, other, sign, promises)
  local argument
  for i = 1, #listener do
    local component = listener[i]
    local class = getmetatable(component)
    if class.is_behaviour and class.flat[hook] and make_ready(component, i <= promises and promised[i]) then
      argument = argument or argument_of(contact, other, sign)
      state.turn = state.turn + 1
      call_hook(component, hook, argument)
    end
  end
end

---@param physics any
local function deliver(physics)
  while true do
    local contact = next_contact(physics)
    if contact == nil then return end
    local hook = (contact.is_trigger and TRIGGER or COLLISION)[contact.change]
    local older, younger = entities[contact.older], entities[contact.younger]
    local promises = contact.change == ENTER and #younger or 0
    for i = 1, promises do
      promised[i] = running[younger[i].__slot]
    end
    tell(contact, hook, older, younger, 1, 0)
    -- The promise does not cover a behaviour that its own entity is about to switch off.
    for i = 1, promises do
      promised[i] = promised[i] and not running[younger[i].__slot]
    end
    tell(contact, hook, younger, older, -1, promises)
  end
end

---@param physics any The neap_physics.
function contacts.join(physics)
  frame.on("contacts", function() deliver(physics) end)
  teardown.before(function()
    C.neap_physics_end_destroyed_contacts(physics)
    deliver(physics)
  end)
end

return contacts
