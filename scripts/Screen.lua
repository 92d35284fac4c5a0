-- On the camera: shaking, and the spyglass that assets/shaders/screen.glsl opens and shuts between scenes.
local SHAKE_DECAY = 16 -- Pixels a second.

---@class Screen: Behaviour
---@field shake number
---@field opening number
local Screen = Behaviour("Screen")
Screen.Unscaled = true -- It goes on through a hit-stop and a pause.
Screen.shake = Field.Float(0)
Screen.opening = Field.Float(0)

function Screen:OnInitialized() self.camera = self:GetComponent("Camera") end

function Screen:OnSimulate() self.Scope:Tween(self, { opening = 1 }, 0.6, "inOutQuad") end

---@param dt number
function Screen:PostPhysics(dt)
  self.shake = math.max(0, self.shake - SHAKE_DECAY * dt)
  self.camera.Offset = Vec2(self.shake, 0):Rotated(math.random() * 2 * math.pi)
  self.camera.Uniforms = { opening = self.opening }
end

---@param pixels number
function Screen:Shake(pixels) self.shake = math.max(self.shake, pixels) end

---@param scene string
function Screen:ChangeScene(scene)
  self.Scope:Spawn(function()
    self.Scope:Tween(self, { opening = 0 }, 0.4, "inOutQuad")
    assert(Scene.Load(scene))
  end)
end

return Screen
