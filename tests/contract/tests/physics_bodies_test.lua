local kit = require "physics_support"
local support = require "support"
local block, ball, crate, lift, each_frame = support.block, support.ball, kit.crate, kit.lift, kit.each_frame
local Counter = support.counter()

local FLOATING = { GravityScale = 0 }

local function body_of(entity) return entity:GetComponent("RigidBody") end

describe("a dynamic body", function()
  it("does not spin away from a wall that it hits squarely", function()
    block(50, -100, 60, 1000)
    local arrows = {}
    for i, speed in ipairs({ 200, 600, 3000 }) do
      arrows[i] = crate(0, i * 100, 48, 8, { GravityScale = 0, Velocity = { speed, 0 } })
    end
    Test.Step(60)
    for i, arrow in ipairs(arrows) do
      Test.Near(arrow.Transform.Position, Vec2(26, i * 100), 0.1)
      Test.Near(arrow.Transform.Rotation, 0, 1e-3)
    end
  end)

  for _, mass in ipairs({ 10, 100 }) do
    it("bears a crate of " .. mass .. " times its mass that is dropped on it", function()
      block(-500, 0, 500, 20)
      local light, heavy = crate(0, -8, 16, 16), crate(2, -60, 16, 16, { Mass = mass })
      Test.Step(180)
      Test.Near(light.Transform.Position, Vec2(0, -8), 1)
      Test.Near(heavy.Transform.Position, Vec2(2, -24), 1)
    end)
  end

  for _, degrees in ipairs({ 25, 28, 35 }) do
    it("slides on " .. degrees .. " degrees as its friction allows", function()
      local angle = math.rad(degrees)
      local start = Vec2(0, -18):Rotated(angle)
      local box = crate(start.X, start.Y, 16, 16)
      block(-900, -10, 900, 10).Transform.Rotation, box.Transform.Rotation = angle, angle
      Test.Step(120)
      local acceleration = 980 * math.max(0, math.sin(angle) - 0.5 * math.cos(angle))
      Test.Near(box.Transform.Position:Distance(start), acceleration * 2, 4)
    end)
  end

  it("stands in an uneven column of 25, which comes to rest", function()
    block(-500, 0, 500, 20)
    local top, body
    for i = 1, 25 do
      top, body = crate(i % 2, 8 - 16 * i, 16, 16)
    end
    Test.Step(300)
    Test.Near(top.Transform.Position, Vec2(1, -392), 3)
    assert(body.IsSleeping)
  end)

  it("answers to forces, torques and damping", function()
    local _, pushed = crate(0, 0, 6, 6, { GravityScale = 0, Mass = 2 })
    local _, damped = crate(0, 100, 6, 6, { GravityScale = 0, Damping = 2, Velocity = { 100, 0 } })
    local _, fixed = crate(0, 200, 6, 6, { GravityScale = 0, FixedRotation = true })
    pushed:AddForce({ 120, 0 })
    pushed:AddTorque(720)
    fixed:AddImpulse({ 10, 0 }, { 0, 203 })
    Test.Step(30)
    Test.Near(Vec2(pushed.Velocity.X, pushed.AngularVelocity), Vec2(1, 1))
    Test.Near(damped.Velocity.X, 100 / math.exp(1))
    Test.Equal({ fixed.Velocity, fixed.Transform.Rotation }, { Vec2(10, 0), 0 })
  end)

  it("brakes by the geometric mean of two frictions", function()
    block(-100, 0, 2000, 20, { Friction = 0.9 })
    local _, body = crate(0, -4, 32, 8, { Velocity = { 300, 0 } }, { Friction = 0.1 })
    Test.Step(30)
    Test.Near(body.Velocity.X, 300 - 0.3 * 490, 1)
  end)

  it("bounces no higher than it fell, and comes to rest if it loses speed", function()
    block(-100, 0, 100, 20)
    local lively, dull = ball(-50, -200), ball(50, -200)
    lively:GetComponent("CircleCollider").Bounce = 1
    dull:GetComponent("CircleCollider").Bounce = 0.6
    local peak = 0
    each_frame(1200, function(frame)
      assert(lively.Transform.Y > -215)
      if frame > 1100 then peak = math.min(peak, lively.Transform.Y) end
    end)
    assert(peak < -170 and body_of(dull).IsSleeping, peak)
  end)

  it("stops at a static edge from any speed, without sinking in", function()
    kit.edge({ { -1000, 0 }, { 1000, 0 } })
    for i, speed in ipairs({ 100, 700, 3000, 5e4, 1e7 }) do
      local round, square = ball(i * 100, -37, { Velocity = { 0, speed } }), crate(-i * 100, -37, 4, 4)
      body_of(square).Velocity = { 0, speed }
      local deepest = speed <= 3000 and -1.8 or 0
      each_frame(
        speed < 1e7 and 30 or 3,
        function() assert(round.Transform.Y < -7.8 and square.Transform.Y < deepest) end
      )
    end
  end)

  it("does not swing its end through a thin peg", function()
    local plank = crate(0, 0, 200, 2, { GravityScale = 0, AngularVelocity = 40 })
    plank:AddComponent("HingeJoint")
    block(60, 60, 61, 61)
    each_frame(30, function() assert(plank.Transform.Rotation < math.pi / 4) end)
  end)

  it("is kept out of a thin wall that it is driven or crushed against", function()
    block(50, -500, 51, 500)
    local driven, crushed = crate(0, -100, 16, 16, FLOATING), crate(30, 100, 16, 16, FLOATING)
    local _, piston = lift(-20, 50, 0, 150)
    piston.Velocity = { 100, 0 }
    each_frame(60, function()
      body_of(driven).Velocity = { 900, 0 }
      assert(driven.Transform.X < 42.5 and crushed.Transform.X < 50)
    end)
  end)

  it("slides and rolls over the joins between boxes, one-way ones too", function()
    local sliders = {}
    for row = 0, 3 do
      for i = -1, 40 do
        block(i * 16, row * 100, i * 16 + 16, row * 100 + 16, { Friction = 0, OneWay = row > 1 })
      end
      sliders[row] = row % 2 == 0 and crate(0, row * 100 - 20, 14, 14) or ball(0, row * 100 - 20)
    end
    Test.Step(20)
    for _, speed in ipairs({ 7, 200, -200 }) do
      for row = 0, 3 do
        body_of(sliders[row]).Velocity = { speed, 0 }
      end
      local start = sliders[0].Transform.X
      each_frame(150, function(frame)
        for row = 0, 3 do
          Test.Near(body_of(sliders[row]).Velocity, Vec2(speed, 0), 0.1)
          Test.Near(sliders[row].Transform.X, start + speed * frame / 60, 0.1)
        end
      end)
    end
  end)

  for seed = 1, 6 do
    it("keeps its speed along a row of boxes at any angle, with seed " .. seed, function()
      math.randomseed(seed)
      local angle = seed % 2 == 0 and math.random(0, 7) * math.pi / 4 or math.random() * 7
      local along, down = Vec2(1, 0):Rotated(angle), Vec2(0, 1):Rotated(angle)
      Physics.Gravity = down * 980
      for i = -3, 120 do
        for row = 0, 1 do
          local tile = { Type = "BoxCollider", Friction = 0 }
          Entity.Spawn({ Position = along * i * 16 + down * (8 + 16 * row), Rotation = angle, Components = { tile } })
        end
      end
      for _, type in ipairs({ "BoxCollider", "CircleCollider", "CapsuleCollider" }) do
        for _, speed in ipairs({ 30, math.random(900), 1500 }) do
          local body = { Type = "RigidBody", Velocity = along * speed, FixedRotation = type == "CapsuleCollider" }
          local start = down * -(16 + math.random(0, 1) * math.random(40))
          local slider = Entity.Spawn({ Position = start, Rotation = angle, Components = { body, { Type = type } } })
          each_frame(60, function() Test.Near(body_of(slider).Velocity:Dot(along), speed, 0.5) end)
          Test.Near(slider.Transform.Position:Dot(along), speed, 0.5 + speed / 60)
          slider:Destroy()
        end
      end
    end)
  end

  it("brakes on a floor of boxes as it does on one slab", function()
    for i = -2, 60 do
      block(i * 16, 0, i * 16 + 16, 16)
    end
    block(-32, 100, 999, 116)
    for _, size in ipairs({ 6, 16, 40 }) do
      local tiled, smooth = crate(0, -size / 2, size, size), crate(0, 100 - size / 2, size, size)
      body_of(tiled).Velocity, body_of(smooth).Velocity = { 800, 0 }, { 800, 0 }
      each_frame(110, function() Test.Near(tiled.Transform.Position + Vec2(0, 100), smooth.Transform.Position, 1) end)
      tiled:Destroy()
      smooth:Destroy()
    end
  end)

  it("does not sink into a body that it falls on", function()
    block(-100, 0, 100, 20)
    crate(0, -8, 16, 16)
    local falling = crate(0, -400, 16, 16)
    each_frame(90, function() assert(falling.Transform.Y < -23) end)
  end)

  it("is not stopped by a side that its centre comes exactly in line with", function()
    for i = 0, 5 do
      block(i * 16, 128, i * 16 + 16, 144, { Friction = 0 })
    end
    kit.edge({ { 0, 228 }, { 16, 228 }, { 32, 228 }, { 96, 228 } }, { Friction = 0 })
    for _, y in ipairs({ 120, 220 }) do
      local capsule = { Type = "CapsuleCollider", Radius = 4, Height = 16 }
      for _, collider in ipairs({ { Type = "CircleCollider" }, capsule }) do
        local body = { Type = "RigidBody", Velocity = { 30, 0 }, FixedRotation = true }
        local slider = Entity.Spawn({ Position = { 6, y }, Components = { body, collider } })
        Test.Step(120)
        Test.Near(slider.Transform.Position, Vec2(66, y), 0.15)
        slider:Destroy()
      end
    end
  end)

  it("stacks, sleeps, and wakes when its support goes", function()
    local floor, stack = block(-100, 0, 100, 20), {}
    for i = 1, 8 do
      stack[i] = crate(0, 8 - 16.5 * i, 16, 16)
    end
    local counter = stack[4]:AddComponent(Counter)
    Test.Step(400)
    Test.Near(stack[8].Transform.Position, Vec2(0, -120), 1.5)
    Test.Equal(
      { body_of(stack[8]).IsSleeping, counter.heard.OnCollisionEnter - counter.heard.OnCollisionExit },
      { true, 2 }
    )
    floor.Transform.Y = 300
    Test.Step(20)
    assert(stack[8].Transform.Y > -80)
  end)

  it("sleeps only below a pixel a second, and wakes for gravity", function()
    local slow = ball(0, 0, { Velocity = { 1.1, 0 } })
    local idle, restless = ball(0, 100), ball(0, 200, { CanSleep = false })
    Physics.Gravity = { 0, 0 }
    Test.Step(120)
    Test.Near(slow.Transform.X, 2.2)
    Test.Equal({ body_of(idle).IsSleeping, body_of(restless).IsSleeping }, { true, false })
    Physics.Gravity = { 60, 0 }
    Test.Step()
    Test.Near(body_of(idle).Velocity, Vec2(1, 0))
  end)

  it("follows the time scale, and stands still in a still frame", function()
    local falling = ball(0, 0)
    for _, scale in ipairs({ 0.25, 8, 0 }) do
      Time.Scale = scale
      Test.Step(4)
    end
    Test.Near(body_of(falling).Velocity.Y, 980 * 33 / 60)
    Test.Near(falling.Transform.Y, 490 * (33 / 60) ^ 2, 5)
  end)

  it("changes mode and keeps its velocity", function()
    local falling = ball(0, 0, { Velocity = { 60, 0 }, Mode = "kinematic" })
    Test.Step(10)
    body_of(falling).Mode = "dynamic"
    Test.Step(6)
    body_of(falling).Mode = "kinematic"
    Test.Step(10)
    Test.Near(body_of(falling).Velocity, Vec2(60, 98))
    Test.Near(falling.Transform.X, 26)
  end)

  it("undoes a NaN in its transform", function()
    local moving = ball(0, 0, { GravityScale = 0, Velocity = { 60, 0 } })
    moving.Name = "Drifter"
    Test.Step(5)
    moving.Transform.X = 0 / 0
    Test.Step(2)
    Test.ExpectError("Drifter")
    Test.Near(moving.Transform.X, 7)
  end)
end)

describe("a continuous body", function()
  local function bullet(x, speed, collider)
    return crate(x, 0, 2, 2, { GravityScale = 0, Continuous = true, Velocity = { speed, 0 } }, collider)
  end

  for name, target in pairs({
    ["a dynamic body"] = function() return crate(500, 0, 2, 40, { GravityScale = 0, Velocity = { -300, 0 } }) end,
    ["a kinematic body"] = function() return crate(500, 0, 2, 40, { Mode = "kinematic", Velocity = { -9000, 0 } }) end,
    ["a controller"] = function() return kit.hero(500, 16, { Mode = "topdown" }).Entity end,
    ["another bullet"] = function() return bullet(777, -9000) end,
  }) do
    it("hits " .. name, function()
      local other = target()
      local shot = bullet(0, 12000)
      local counter = shot:AddComponent(Counter)
      Test.Step(6)
      assert(counter.heard.OnCollisionEnter == 1 and shot.Transform.X < other.Transform.X)
    end)
  end

  it("senses a moving trigger, and as a trigger meets the nearest thing first", function()
    local note, take = support.journal()
    block(150, -9, 151, 9).Name = "far"
    block(50, -9, 51, 9).Name = "near"
    crate(100, -50, 2, 20, { Mode = "kinematic", Velocity = { 0, 6000 } }, { IsTrigger = true }).Name = "moving"
    bullet(0, 12000, { IsTrigger = true }):AddComponent(support.class("Shot", {
      OnTriggerEnter = function(_, contact) note(contact.Other.Name) end,
    }))
    Test.Step()
    Test.Equal(take(), "near moving far")
  end)
end)

describe("a kinematic body", function()
  it("pushes a sleeping body in the frame in which its transform is assigned", function()
    local piston, pushed = lift(-10, -20, 0, 20), ball(30, 0, FLOATING)
    Test.Step(60)
    each_frame(10, function(frame)
      assert(frame == 1 or pushed.Transform.X > piston.Transform.X + 12.5)
      piston.Transform.X = piston.Transform.X + 50
    end)
  end)

  it("pushes nothing when it is teleported, and has no velocity left over", function()
    local piston, body = lift(-10, -20, 0, 20)
    local bystander = ball(30, 0, FLOATING)
    Test.Step()
    piston.Transform:Teleport({ 100, 0 })
    Test.Step(2)
    piston.Transform.X = 110
    Test.Step(2)
    Test.Equal({ bystander.Transform.X, piston.Transform.X, body.Velocity }, { 30, 110, Vec2(0, 0) })
  end)

  it("carries a crate, and senses triggers but collides with nothing static", function()
    local platform, body = lift(-40, 0, 40, 8)
    local counter, cargo = platform:AddComponent(Counter), crate(0, -8, 16, 16)
    block(60, 2, 70, 30)
    block(80, 2, 90, 30, { IsTrigger = true })
    Test.Step(60)
    body.Velocity = { 60, 0 }
    Test.Step(180)
    Test.Near(cargo.Transform.X, platform.Transform.X, 5)
    local heard = counter.heard
    Test.Equal({ heard.OnCollisionEnter, heard.OnTriggerEnter, heard.OnTriggerExit }, { 1, 1, 1 })
  end)
end)

describe("colliders in a hierarchy", function()
  it("belong to the nearest body above, and count as its entity", function()
    block(-100, 100, 100, 120)
    local cart = Entity.Spawn({
      Scale = { 2, 2 },
      Components = { { Type = "RigidBody" } },
      Children = {
        { Position = { -10, 5 }, Components = { { Type = "CircleCollider", Radius = 4 } } },
        { Position = { 10, 5 }, Components = { { Type = "CapsuleCollider", Radius = 2, Height = 8 } } },
      },
    })
    local counter, wheel = cart:AddComponent(Counter), cart:Children()[1]
    Test.Step(90)
    Test.Near(cart.Transform.Y, 82, 0.3)
    Test.Equal({ counter.heard.OnCollisionEnter, counter.last.ContactCount }, { 1, 2 })
    assert(Physics.OverlapPoint({ -20, 92 })[1] == cart)
    wheel:SetParent(nil, true)
    assert(Physics.OverlapPoint({ -20, 92 })[1] == wheel)
  end)

  it("follow a parent that is moved, turned or mirrored, from the next step", function()
    local parent = Entity.Spawn({ Children = { { Children = { { Position = { 10, 0 } } } } } })
    local leaf = parent:Children()[1]:Children()[1]
    leaf:AddComponent("PolygonCollider", { Points = { { 0, -5 }, { 20, 0 }, { 0, 5 } } })
    local function covers(x, y) return Physics.OverlapPoint({ x, y })[1] == leaf end
    assert(covers(25, 0))
    parent.Transform.ScaleX = -2
    assert(covers(25, 0))
    Test.Step()
    assert(covers(-55, 0) and not covers(25, 0))
    parent.Transform.Rotation = math.pi / 2
    Test.Step()
    assert(covers(0, -55))
    parent.Transform:Teleport({ 100, 0 })
    assert(covers(100, -55))
  end)

  it("let a body fall straight down under a turned parent, or under another body", function()
    local turned = Entity.Spawn({ Rotation = 1, Scale = { 2, 2 } })
    local flying = ball(500, 0, { Velocity = { 100, -100 }, AngularVelocity = 3 })
    local first, second, free = ball(0, 0), ball(100, 0), ball(200, 0)
    first:SetParent(turned, true)
    second:SetParent(flying, true)
    Test.Step(30)
    Test.Near(first.Transform.WorldPosition, Vec2(0, free.Transform.Y), 1e-6)
    Test.Near(second.Transform.WorldPosition, Vec2(100, free.Transform.Y), 1e-6)
  end)

  it("are static while their body is disabled", function()
    local held = ball(0, 0, { Velocity = { 60, 0 }, GravityScale = 0 })
    body_of(held).Enabled = false
    Test.Step(5)
    assert(Physics.OverlapPoint({ 0, 0 })[1] == held)
    body_of(held).Enabled = true
    Test.Step(5)
    Test.Near(held.Transform.X, 5)
  end)
end)
