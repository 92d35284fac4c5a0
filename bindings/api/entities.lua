---@meta
-- Entities: the things in a scene, their transforms, and what all components share.

---The same in Lua and in JSON. Over a prefab, a component merges into the prefab's first one of its type.
---@class Description
---@field Name? string For `Entity.Find`.
---@field Tag? string For `Entity.FindAllWithTag`.
---@field Id? string|integer What an entity field in the same file calls it.
---@field Active? boolean True unless given.
---@field Prefab? string The path of a description to start from.
---@field Position? Vec2Like Relative to the parent.
---@field Rotation? number In radians.
---@field Scale? Vec2Like 1 by 1 unless given.
---@field Components? table[] Each has a `Type`, and its other keys set its properties.
---@field Children? Description[] They follow the prefab's own.

---One entity is always the same value, fit to be a table key.
---@class Entity
---@field Name string Empty unless given.
---@field Tag string Empty unless given.
---@field Id string|integer|nil Read-only. From its description or map object.
---@field Transform Transform Read-only.
---@field Parent Entity? Assigning it keeps the transform's numbers.
---@field Active boolean Its own switch. An inactive parent silences it too.
---@field IsAlive boolean Read-only. False from the moment it is destroyed.
Entity = {}

---Builds an entity and runs its opening hooks. A bad description raises and leaves nothing behind.
---@param description Description|string Or the path of a prefab.
---@param overrides? Description With a path.
---@return Entity
function Entity.Spawn(description, overrides) end

---The oldest living entity of that name.
---@param name string
---@return Entity?
function Entity.Find(name) end

---The living entities with that tag, oldest first.
---@param tag string
---@return Entity[]
function Entity.FindAllWithTag(tag) end

---Adds a built-in component or a behaviour, and runs its opening hooks.
---@generic T
---@param type `T`|Behaviour
---@param properties? table
---@return T
function Entity:AddComponent(type, properties) end

---Its children, in creation order.
---@return Entity[]
function Entity:Children() end

---Moves it below another entity, or makes it a root.
---@param parent? Entity
---@param keepWorldPosition? boolean Keeps its place, rotation and scale in the world, not its transform's numbers.
function Entity:SetParent(parent, keepWorldPosition) end

---Marks it and its children at once; teardown follows at the end of the frame. Safe any number of times.
function Entity:Destroy() end

---Keeps a root and its children through scene changes.
function Entity:DontDestroyOnLoad() end

---Calls that method now, on each enabled behaviour that has it.
---@param name string
---@param ... any
---@return integer answered
function Entity:SendMessage(name, ...) end

---The same, for its descendants too, parents first.
---@param name string
---@param ... any
---@return integer answered
function Entity:BroadcastMessage(name, ...) end

---Sends it at the next drain, if the entity is still alive.
---@param name string
---@param ... any
function Entity:PostMessage(name, ...) end

---The first component of that type or a subclass, disabled or not; nil when there is none.
---@generic T
---@param type `T`|Behaviour
---@return T
function Entity:GetComponent(type) end

---All of that type, in the order added.
---@generic T
---@param type `T`|Behaviour
---@return T[]
function Entity:GetComponents(type) end

---Whether there is one, and that one.
---@generic T
---@param type `T`|Behaviour
---@return boolean found
---@return T component
function Entity:TryGetComponent(type) end

---Whether there is one.
---@param type string|Behaviour
---@return boolean
function Entity:HasComponent(type) end

---The first on the entity or below it, depth first in creation order.
---@generic T
---@param type `T`|Behaviour
---@param includeSelf? boolean True unless given.
---@return T
function Entity:GetComponentInChildren(type, includeSelf) end

---All on the entity and below it, depth first in creation order.
---@generic T
---@param type `T`|Behaviour
---@param includeSelf? boolean True unless given.
---@return T[]
function Entity:GetComponentsInChildren(type, includeSelf) end

---The nearest on the entity or above it.
---@generic T
---@param type `T`|Behaviour
---@param includeSelf? boolean True unless given.
---@return T
function Entity:GetComponentInParent(type, includeSelf) end

---The five plain numbers are not checked on assignment: a NaN is logged and undone when the engine next reads it.
---@class Transform
---@field X number Relative to the parent.
---@field Y number Relative to the parent.
---@field Rotation number Relative to the parent, in radians, from x towards y.
---@field ScaleX number Relative to the parent.
---@field ScaleY number Relative to the parent.
---@field Position Vec2Like X and Y together.
---@field WorldPosition Vec2Like In the world.
---@field WorldRotation number In the world.
local Transform = {}

---Moves there at once: it pushes nothing, is not drawn in between, and queries see it.
---@param worldPosition Vec2Like
function Transform:Teleport(worldPosition) end

---A behaviour or a built-in component.
---@class Component
---@field Entity Entity Read-only.
---@field Transform Transform Read-only. Its entity's.
---@field Enabled boolean Its own switch. It runs when its entity is active too.
---@field IsAlive boolean Read-only. False from the moment it or its entity is destroyed.
local Component = {}

---Removes this component alone.
function Component:Destroy() end

---The first component of that type or a subclass, disabled or not; nil when there is none.
---@generic T
---@param type `T`|Behaviour
---@return T
function Component:GetComponent(type) end

---All of that type, in the order added.
---@generic T
---@param type `T`|Behaviour
---@return T[]
function Component:GetComponents(type) end

---Whether there is one, and that one.
---@generic T
---@param type `T`|Behaviour
---@return boolean found
---@return T component
function Component:TryGetComponent(type) end

---Whether there is one.
---@param type string|Behaviour
---@return boolean
function Component:HasComponent(type) end

---The first on the entity or below it, depth first in creation order.
---@generic T
---@param type `T`|Behaviour
---@param includeSelf? boolean True unless given.
---@return T
function Component:GetComponentInChildren(type, includeSelf) end

---All on the entity and below it, depth first in creation order.
---@generic T
---@param type `T`|Behaviour
---@param includeSelf? boolean True unless given.
---@return T[]
function Component:GetComponentsInChildren(type, includeSelf) end

---The nearest on the entity or above it.
---@generic T
---@param type `T`|Behaviour
---@param includeSelf? boolean True unless given.
---@return T
function Component:GetComponentInParent(type, includeSelf) end
