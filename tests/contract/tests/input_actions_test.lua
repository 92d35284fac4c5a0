local support = require "support"
local note, take = support.journal()

local function tap(key)
  Test.Press(key)
  Test.Release(key)
end

local function count_frames(frames, ask)
  local count = 0
  for _ = 1, frames do
    Test.Step()
    count = count + (ask() and 1 or 0)
  end
  return count
end

describe("input", function()
  it("shows each of several taps within one frame in a frame of its own", function()
    for _ = 1, 3 do
      tap("space")
    end
    Test.Equal(count_frames(6, function() return Input.Pressed("Jump") end), 3)
  end)

  it("shows as many presses and releases as there were, whatever their timing", function()
    local keys, down, made, shown = { "space", "pad.a" }, {}, 0, { Pressed = 0, Released = 0 }
    for frame = 1, 600 do
      for _ = 1, frame <= 500 and math.random(0, 3) or 0 do
        local key = keys[math.random(2)]
        made = made + ((down.space or down["pad.a"]) and 0 or 1)
        down[key] = not down[key]
        Test[down[key] and "Press" or "Release"](key)
      end
      Test.Step()
      Test.Equal(Input.Held("Jump"), down.space or down["pad.a"] or false)
      for question, count in pairs(shown) do
        shown[question] = count + (Input[question]("Jump") and 1 or 0)
      end
    end
    Test.Equal(shown, { Pressed = made, Released = made - (Input.Held("Jump") and 1 or 0) })
  end)

  it("repeats after a delay, in still frames too", function()
    Time.Paused = true
    Test.Press("down")
    for frame = 1, 40 do
      Test.Step()
      if Input.Repeated("down") then note(frame) end
    end
    Test.Equal(take(), "1 25 31 37")
  end)

  it("tells gamepads apart, or takes any", function()
    Test.Press("pad2.left_stick_up")
    Test.Step()
    Test.Equal({ Input.Pressed("pad.left_stick_up"), Input.Held("pad1.left_stick_up") }, { true, false })
    Test.Equal(Input.AnyPressed(), "pad2.left_stick_up")
    Test.Press("pad.b")
    Test.Step()
    Test.Equal({ Input.AnyPressed(), Input.Held("pad1.b"), Input.Held("pad2.b") }, { "pad.b", true, false })
    Test.Step()
    Test.Equal(Input.AnyPressed(), nil)
  end)

  it("knows Enter by two names", function()
    Test.Press("enter")
    Test.Step()
    Test.Equal({ Input.Pressed("return"), Input.Pressed("enter") }, { true, true })
  end)

  it("consumes a press under every name, and no other press", function()
    Input.Bind("Accept", { "space", "enter" })
    for _, consumed in ipairs({ "Jump", "space", "Accept" }) do
      Test.Press("space")
      Test.Step()
      Input.Consume(consumed)
      for _, name in ipairs({ "Jump", "space", "Accept" }) do
        Test.Equal({ Input.Pressed(name), Input.Repeated(name), Input.Held(name) }, { false, false, true })
      end
      Test.Equal(Input.AnyPressed(), nil)
      Test.Release("space")
      Test.Press("a")
      Test.Step()
      Input.Consume(consumed)
      Test.Equal({ Input.Pressed("a"), Input.Released("Jump") }, { true, true })
      Test.Release("a")
    end
  end)

  it("rebinds to a key that is down without pressing the action", function()
    Test.Press("w")
    Test.Step()
    Input.Bind("Jump", { Input.AnyPressed() })
    Test.Equal({ Input.Held("Jump"), Input.Pressed("Jump"), Input.Bindings("Jump") }, { true, false, { "w" } })
    Test.Release("w")
    Test.Press("space")
    Test.Step()
    Test.Equal({ Input.Held("Jump"), Input.Released("Jump") }, { false, true })
  end)

  it("lets an action hold another, or share a key's name", function()
    Input.Bind("Any", { "Jump", "left" })
    Input.Bind("left", { "left", "a" })
    Input.Bind("Jump", { "j" })
    Test.Press("j")
    Test.Press("a")
    Test.Step()
    Test.Equal({ Input.Pressed("Any"), Input.Axis("left", "right") }, { true, -1 })
    Test.Raises(function() Input.Bind("Jump", { "Any" }) end, "bound to itself")
  end)

  it("keeps the old keys when a binding is refused", function()
    Test.Raises(function() Input.Bind("Jump", { "w", "spcae" }) end, 'did you mean "space"')
    Test.Equal(Input.Bindings("Jump"), { "space", "pad.a" })
  end)

  it("applies an edited action, and leaves a rebound one alone", function()
    Input.Bind("Jump", { "j" })
    support.save("assets/game.json", '{ "Actions": { "Jump": ["space", "pad.a"], "Fire": ["f"] } }')
    Test.Equal({ Input.Bindings("Jump"), Input.Bindings("Fire") }, { { "j" }, { "f" } })
  end)

  it("gives the mouse in the view and in the world", function()
    Entity.Spawn({ Position = { 1000, 500 }, Components = { { Type = "Camera", Zoom = 2 } } })
    Test.MoveMouse(Vec2(180.5, 90))
    Test.Equal(Input.Mouse(), Vec2(0, 0))
    Test.Step()
    Test.Equal({ Input.Mouse(), Input.Wheel(), Input.Text(), Input.Gamepads() }, { Vec2(180.5, 90), 0, "", {} })
    Test.Near(Input.MouseWorld(), Vec2(1010.25, 500))
  end)

  it("names the call that was misused", function()
    Test.Raises(function() Input.Held() end, "Input.Held")
    Test.Raises(function() Input:Pressed("a") end, "Input.Pressed")
    Test.Raises(function() Input.Held(0 / 0) end, "NaN")
    Test.Raises(function() Input.Held("shift") end, "left shift")
    Test.Raises(function() Input.Axis("left", "Rihgt") end, "Input.Axis")
    Test.Raises(function() Input.Rumble(2, 1) end, "Input.Rumble: strength")
    Test.Raises(function() Input.Rumble(1, 1, 9) end, "Input.Rumble: pad")
    Test.Raises(function() Test.Press("pad9.a") end, "pad9.a")
  end)
end)

describe("InputMessages", function()
  local function listener(label, on_jump)
    local class = support.class(label, {
      OnJump = on_jump or function() note(label .. ".jump") end,
      OnLand = function() note(label .. ".land") end,
    })
    local component = { Type = "InputMessages", Pressed = { Jump = "OnJump" }, Released = { Jump = "OnLand" } }
    return Entity.Spawn({ Components = { component, { Type = class } } }):GetComponent("InputMessages")
  end

  it("sends in creation order, presses first, while paused too", function()
    local first = listener("A")
    listener("B")
    first.Enabled = false
    first.Enabled = true
    Time.Paused = true
    tap("space")
    Test.Step(2)
    Test.Equal(take(), "A.jump A.land B.jump B.land")
  end)

  it("skips what is disabled, destroyed or consumed", function()
    listener("A").Enabled = false
    local doomed
    listener("B", function()
      Input.Consume("Jump")
      doomed:Destroy()
    end)
    doomed = listener("C")
    listener("D")
    tap("space")
    Test.Step()
    Test.Equal(take(), "B.land D.land")
  end)

  it("refuses an unknown name, and warns once of a message that nobody answers", function()
    local function spawn(pressed) Entity.Spawn({ Components = { { Type = "InputMessages", Pressed = pressed } } }) end
    Test.Raises(function() spawn({ Jmup = "OnJump" }) end, 'did you mean "Jump"')
    Test.Raises(function() spawn({ Jump = 1 }) end, "message")
    spawn({ Jump = "Unheard" })
    tap("space")
    tap("space")
    Test.Step(2)
    Test.Equal(support.warnings("Unheard"), 1)
  end)
end)
