local kit = require "physics_support"
local support = require "support"
local block, hero, feet, polygon, each_frame = support.block, kit.hero, kit.feet, kit.polygon, kit.each_frame
local stay_grounded = kit.stay_grounded

describe("a controller on slopes", function()
  for _, degrees in ipairs({ 10, 30, 50 }) do
    for _, speed in ipairs({ 20, 200, 900, 3000 }) do
      it(("keeps to %d degrees at %d pixels a second"):format(degrees, speed), function()
        local run = speed / 4 + 30
        local height = run * math.tan(math.rad(degrees))
        block(-100, 0, 9000, 20)
        polygon({ { 20, 0 }, { 20 + run, -height }, { 20 + 2 * run, 0 } })
        local walker = hero(0, 0, { Speed = speed, StepHeight = 0 })
        local frames = math.ceil((2 * run + 40) / speed * 60)
        Test.Step()
        walker:Move(1, 0)
        stay_grounded(walker, frames)
        Test.Near(walker.Transform.X, frames * speed / 60, 0.01)
        walker:Move(-1, 0)
        stay_grounded(walker, frames)
        Test.Near(walker.Transform.Position, Vec2(0, -16), 0.01)
      end)
    end
  end

  it("lands on the limit without sliding, and slides off anything steeper", function()
    local function drop(x, degrees)
      local height = 200 * math.tan(math.rad(degrees))
      polygon({ { x - 200, 0 }, { x, -height }, { x, 0 } })
      return hero(x - 50, -300)
    end
    block(-500, 0, 1500, 20)
    local held, slid = drop(0, 50), drop(1000, 52)
    each_frame(150, function() assert(not slid.IsGrounded or feet(slid) > -0.01) end)
    assert(held.IsGrounded and slid.IsGrounded)
    Test.Equal(held.Transform.X, -50)
    Test.Near(held.GroundNormal, Vec2(-math.sin(math.rad(50)), -math.cos(math.rad(50))), 1e-6)
  end)

  it("cannot hang on a steep face, or hop up it, by pressing against it", function()
    block(-200, 0, 300, 20)
    polygon({ { 0, 0 }, { 100, -200 }, { 100, 0 } })
    local climber = hero(60, -160)
    climber:Move(1, 0)
    Test.Step(45)
    Test.Near(feet(climber), 0, 0.01)
    each_frame(200, function()
      if climber.IsGrounded then climber:Jump(300) end
      assert(feet(climber) > -47)
    end)
  end)

  it("stands still in a notch between two steep faces, and jumps out", function()
    polygon({ { -60, -200 }, { 0, 0 }, { -60, 0 } })
    polygon({ { 60, -200 }, { 60, 0 }, { 0, 0 } })
    local wedged = hero(5, -150)
    Test.Step(60)
    stay_grounded(wedged, 30)
    Test.Near(wedged.Velocity, Vec2(0, 0))
    wedged:Jump(300)
    Test.Step(10)
    assert(feet(wedged) < -55)
  end)

  it("follows an edge, a one-way ramp and a round hill", function()
    kit.edge({ { -50, 0 }, { 50, 0 }, { 100, -40 }, { 130, -40 }, { 180, 0 }, { 900, 0 } })
    kit.edge({ { 200, 0 }, { 260, -40 }, { 320, 0 } }, { OneWay = true })
    Entity.Spawn({ Position = { 450, 80 }, Components = { { Type = "CircleCollider", Radius = 100 } } })
    local walker, tops = hero(0, 0), {}
    Test.Step()
    walker:Move(1, 0)
    each_frame(180, function(frame)
      assert(walker.IsGrounded and not walker.IsOnWall)
      tops[frame] = feet(walker)
    end)
    Test.Near(Vec3(tops[35], tops[78], tops[135]), Vec3(-40, -40, -20), 0.01)
  end)

  for seed = 1, 3 do
    it("crosses hills of tiles at any pace, with seed " .. seed, function()
      math.randomseed(seed)
      local y = 0
      for x = -32, 1200, 16 do
        local rise = x > 0 and ({ 0, 0, 8, -8, 16, -16 })[math.random(6)] or 0
        local low = math.max(y, y + rise)
        if rise ~= 0 then polygon({ { x, y }, { x + 16, y + rise }, { rise > 0 and x or x + 16, low } }) end
        block(x, low, x + 16, low + 16)
        block(x, low + 16, x + 16, low + 32)
        y = y + rise
      end
      local walker = hero(-8, 0, { StepHeight = seed == 1 and 0 or 4, Size = { ({ 16, 10, 24 })[seed], 32 } })
      Test.Step()
      walker:Move(1, 0)
      while walker.Transform.X < 1100 do
        local from = walker.Transform.X
        walker.Speed = ({ 30, 60, 240, 200, 77.7, 960 })[math.random(6)]
        stay_grounded(walker, 1)
        Test.Near(walker.Transform.X - from, walker.Speed / 60, 1e-6)
        assert(not walker.IsOnWall, from)
      end
    end)
  end

  it("jumps while running up a slope without landing on the way up", function()
    polygon({ { -100, 100 }, { 500, -500 }, { 500, 100 } })
    local runner = hero(0, -8)
    Test.Step(2)
    runner:Move(1, 0)
    runner:Jump(150)
    each_frame(8, function() assert(not runner.IsGrounded) end)
    Test.Step(5)
    stay_grounded(runner, 10)
    Test.Near(runner.Transform.X, 23 * 200 / 60, 0.01)
  end)
end)

describe("a controller among boxes", function()
  it("climbs and descends stairs of exactly its step height, even from rest", function()
    block(-50, 0, 400, 20)
    for i = 1, 5 do
      block(8 + (i - 1) * 10, -4 * i, 200 - i * 10, 0)
    end
    local walker = hero(0, 0, { Acceleration = 100 })
    Test.Step()
    walker:Move(1, 0)
    each_frame(140, function() assert(walker.IsGrounded and not walker.IsOnWall) end)
    assert(walker.Transform.X > 250)
  end)

  it("climbs a low step with a steep face, at a crawl", function()
    block(-50, 0, 400, 20)
    polygon({ { 10, 0 }, { 12, -4 }, { 60, -4 }, { 60, 0 } })
    local walker = hero(0, 0, { Speed = 10 })
    walker:Move(1, 0)
    Test.Step(120)
    Test.Equal(feet(walker), -4)
  end)

  it("falls off a ledge rather than snapping down it", function()
    block(-50, 0, 0, 20)
    block(-50, 8, 900, 20)
    local walker = hero(0, 0, { Speed = 1200 })
    Test.Step()
    walker:Move(1, 0)
    Test.Step()
    assert(walker.IsFalling and feet(walker) < 1)
  end)

  it("slides down and jumps up a wall of boxes as if it were not there", function()
    for i = -20, 20 do
      block(8, i * 16, 24, i * 16 + 16)
    end
    local pressed, free = hero(0, 0), hero(-100, 0)
    pressed:Move(1, 0)
    pressed:Jump(500)
    free:Jump(500)
    each_frame(70, function()
      assert(pressed.IsOnWall and not pressed.IsGrounded and not pressed.IsOnCeiling)
      Test.Near(pressed.Transform.Position, Vec2(0, free.Transform.Y))
    end)
  end)

  it("fits a tunnel and a shaft of exactly its size", function()
    for i = -1, 9 do
      block(i * 16, 0, i * 16 + 16, 16)
      if i > 2 then block(i * 16, -48, i * 16 + 16, -32) end
    end
    for i = -3, 9 do
      block(176, i * 16, 192, i * 16 + 16)
    end
    for i = 1, 9 do
      block(144, i * 16, 160, i * 16 + 16)
    end
    local walker = hero(0, 0)
    walker:Move(1, 0)
    Test.Step(75)
    Test.Equal(walker.Transform.X, 168)
    assert(feet(walker) > 50)
  end)

  it("stops rising at a ceiling, and keeps its pace", function()
    block(-50, 0, 400, 20)
    for i = -2, 9 do
      block(i * 16, -56, i * 16 + 16, -40)
    end
    local jumper = hero(0, 0)
    jumper:Move(1, 0)
    jumper:Jump(600)
    Test.Step()
    assert(jumper.IsOnCeiling and not jumper.IsOnWall)
    Test.Equal({ feet(jumper), jumper.Velocity }, { -8, Vec2(200, 0) })
    Test.Step(11)
    assert(jumper.IsGrounded and not jumper.IsOnCeiling)
    Test.Near(jumper.Transform.X, 40, 1e-6)
  end)

  it("never hangs on a corner, from any approach", function()
    block(0, 0, 50, 50)
    block(-300, 200, 300, 220)
    local faller = hero(0, 0)
    for x = -12, -7, 0.5 do
      for y = -3, 3, 0.75 do
        faller:Teleport({ x, math.min(y, x > -8 and 0 or y) - 16 })
        faller.Velocity = { 0, 0 }
        faller:Move(0.2, 0)
        Test.Step(45)
        assert(faller.IsGrounded and (feet(faller) == 0 or feet(faller) == 200), x .. " " .. y)
      end
    end
  end)

  it("gets out of a floor of boxes that it was put into", function()
    for i = -3, 3 do
      for j = 0, 3 do
        block(i * 16, j * 16, i * 16 + 16, j * 16 + 16)
      end
    end
    local buried = hero(3, 20)
    Test.Step()
    Test.Near(buried.Transform.Position, Vec2(3, -16))
    assert(buried.IsGrounded)
  end)

  it("keeps its feet in place when it crouches and stands on a one-way ledge", function()
    block(-50, 0, 50, 4, { OneWay = true })
    local croucher = hero(0, 0)
    Test.Step()
    for _, height in ipairs({ 12, 32 }) do
      croucher.Size = { 16, height }
      stay_grounded(croucher, 3)
      Test.Equal(croucher.Transform.Y, -height / 2)
    end
  end)
end)

describe("a controller and one-way colliders", function()
  it("falls back if its feet did not clear the top", function()
    block(-100, 0, 100, 20)
    block(-100, -60, 100, -44, { OneWay = true })
    local jumper = hero(0, 0)
    jumper:Jump(math.sqrt(2 * 980 * 58))
    Test.Step(60)
    Test.Equal(feet(jumper), 0)
  end)

  it("walks through their sides and hears nothing", function()
    block(-100, 0, 300, 20)
    local counter = block(30, -20, 60, -10, { OneWay = true }):AddComponent(support.counter())
    local walker = hero(0, 0)
    walker:Move(1, 0)
    Test.Step(30)
    Test.Near(walker.Transform.X, 100)
    Test.Equal(counter.heard.OnCollisionEnter, 0)
  end)

  it("drops through one ledge at a time, and never through a solid one", function()
    for y = 0, 12, 6 do
      kit.edge({ { -50, y }, { 0, y }, { 50, y } }, { OneWay = y < 12 })
    end
    local dropper = hero(0, 0)
    Test.Step()
    for _, y in ipairs({ 6, 12, 12 }) do
      dropper:DropThrough()
      Test.Step(20)
      Test.Equal(feet(dropper), y)
    end
  end)

  it("lands on one from any speed", function()
    kit.edge({ { -50, 0 }, { 50, 0 } }, { OneWay = true })
    local faller = hero(0, -900, { MaxFallSpeed = 1e5, Velocity = { 0, 1e5 } })
    Test.Step()
    Test.Equal({ feet(faller), faller.IsGrounded }, { 0, true })
  end)
end)
