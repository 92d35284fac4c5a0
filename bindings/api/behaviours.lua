---@meta
-- Behaviours: classes of gameplay code, their hooks and their fields.

---A class defines the hooks that it wants. Any other method whose name does not start with `_` is a message.
---@class Behaviour: Component
---@field Scope Scope Read-only. Cancelled at teardown.
---@field EnabledScope Scope Read-only. Also cancelled at each disable, after which this gives a new one.
---@field Order? number On a class: lower ticks first. 0 unless set.
---@field Unscaled? boolean On a class: its ticks and tasks ignore pauses, freezes and the time scale.
---@field OnInitialized? fun(self: any) Hook. Everything in the spawn is built, and its fields are set.
---@field OnAddedToScene? fun(self: any) Hook. Again in each new scene, if it is kept through them.
---@field OnEnable? fun(self: any) Hook. It has come to run.
---@field OnBeginSimulation? fun(self: any) Hook. Once, before its first tick or contact.
---@field OnSimulate? fun(self: any) Hook. Starts once after that, as a task of `Scope`, so it may wait.
---@field OnDisable? fun(self: any) Hook. It no longer runs.
---@field OnEndSimulation? fun(self: any) Hook. At teardown, if it began.
---@field OnRemovingFromScene? fun(self: any) Hook. At teardown, and as each scene ends.
---@field OnUninitializing? fun(self: any) Hook. The last that it hears.
---@field PrePhysics? fun(self: any, dt: number) Hook. Each frame, before physics.
---@field PostPhysics? fun(self: any, dt: number) Hook. Each frame, after physics and contacts.
---@field OnDraw? fun(self: any) Hook. Each picture, to use `Draw` in the world.
---@field OnGUI? fun(self: any) Hook. Each picture, to use `Draw` in the view, on top.
---@field OnCollisionEnter? fun(self: any, contact: Contact) Hook. Something solid has come to touch its entity.
---@field OnCollisionStay? fun(self: any, contact: Contact) Hook. In each later frame in which it does.
---@field OnCollisionExit? fun(self: any, contact: Contact) Hook. It no longer does.
---@field OnTriggerEnter? fun(self: any, contact: Contact) Hook. An overlap with a trigger has begun.
---@field OnTriggerStay? fun(self: any, contact: Contact) Hook. In each later frame of it.
---@field OnTriggerExit? fun(self: any, contact: Contact) Hook. It has ended.
---@field OnReload? fun(self: any) Hook. Its script was saved, and the new code is in place.
---@field [string] any
local Instance = {}

---Defines a class.
---@param name string
---@param base? Behaviour|string A class to inherit from, or its name.
---@return Behaviour
function Behaviour(name, base) end

---Calls that method of this behaviour alone, even while it is disabled.
---@param name string
---@param ... any
---@return boolean answered
function Instance:InvokeMessage(name, ...) end

---How many fields its class declares, with those of its bases, which come first.
---@return integer
function Instance:FieldCount() end

---A field's name.
---@param field integer|string From 1, in the order declared.
---@return string
function Instance:GetFieldName(field) end

---A field's kind.
---@param field integer|string
---@return "float"|"int"|"bool"|"vec2"|"vec3"|"string"|"color"|"entity"|"list"
function Instance:GetFieldType(field) end

---A field's value.
---@param field integer|string
---@return any
function Instance:GetField(field) end

---Sets a field, and raises if the value is not of its kind.
---@param field integer|string
---@param value any
function Instance:SetField(field, value) end

---For the inspector and for old files. They do not limit what a script assigns.
---@class FieldHints
---@field Min? number The low end of its slider.
---@field Max? number The high end.
---@field Choices? any[] The values to pick from.
---@field FormerName? string What older scenes and saves call it.

---`Class.speed = Field.Float(120)` declares a field for scenes, saves and the inspector. Each function is annotated
---with the type that an instance holds.
---@class Field
Field = {}

---A number; 0 unless given.
---@param default? number
---@param hints? FieldHints
---@return number
function Field.Float(default, hints) end

---A whole number of 32 bits; 0 unless given.
---@param default? integer
---@param hints? FieldHints
---@return integer
function Field.Int(default, hints) end

---False unless given.
---@param default? boolean
---@param hints? FieldHints
---@return boolean
function Field.Bool(default, hints) end

---Zero unless given.
---@param default? Vec2Like
---@param hints? FieldHints
---@return Vec2
function Field.Vec2(default, hints) end

---Zero unless given.
---@param default? Vec3Like
---@param hints? FieldHints
---@return Vec3
function Field.Vec3(default, hints) end

---Empty unless given.
---@param default? string
---@param hints? FieldHints
---@return string
function Field.String(default, hints) end

---White unless given.
---@param default? ColorLike
---@param hints? FieldHints
---@return Color
function Field.Color(default, hints) end

---An entity, or nil. In a file it holds an `Id`.
---@param default? nil
---@param hints? FieldHints
---@return Entity?
function Field.Entity(default, hints) end

---A list that starts empty, such as `Field.List(Field.Vec2())`.
---@generic T
---@param element T
---@param hints? FieldHints
---@return T[]
function Field.List(element, hints) end
