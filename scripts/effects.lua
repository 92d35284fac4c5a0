-- What makes a moment felt.
local effects = {}

---A little off pitch each time, so that repeats do not tire the ear.
---@param name string
function effects.sound(name) Audio.Play("assets/sounds/" .. name .. ".wav", { Pitch = 0.95 + 0.1 * math.random() }) end

---@param position Vec2
---@param color string
---@param count integer
function effects.burst(position, color, count)
  local burst = Entity.Spawn("assets/prefabs/burst.json", {
    Position = position,
    Components = { { Type = "Particles", Color = color, EndColor = color } },
  })
  burst:GetComponent("Particles"):Emit(count)
  Scene.Scope:Spawn(function()
    Scene.Scope:Delay(1)
    burst:Destroy()
  end)
end

---Shakes the screen and the gamepad.
---@param pixels number
---@param hitStop number? Seconds for which the game stands still.
function effects.impact(pixels, hitStop)
  Scene.Broadcast("Shake", pixels)
  Input.Rumble(math.min(pixels / 6, 1), 0.15)
  if hitStop then Time.Freeze(hitStop) end
end

return effects
