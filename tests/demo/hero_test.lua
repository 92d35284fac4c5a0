local FLOOR = 100

local function spawn(x, y)
  Entity.Spawn({ Position = { 0, FLOOR + 18 }, Components = { { Type = "BoxCollider", Size = { 200, 20 } } } })
  return Entity.Spawn("assets/prefabs/hero.json", { Position = { x, y } }):GetComponent("Hero")
end

local function step_until(condition)
  for _ = 1, 300 do
    if condition() then return end
    Test.Step()
  end
  error("it never happened")
end

describe("the hero", function()
  it("jumps higher while Jump is held", function()
    local hero = spawn(0, FLOOR)
    local function height(frames_held)
      step_until(function() return hero.controller.IsGrounded end)
      Test.Press("space")
      Test.Step(frames_held)
      Test.Release("space")
      step_until(function() return hero.controller.IsFalling end)
      return FLOOR - hero.Transform.Y
    end
    Test.Near(height(2), 25, 5)
    Test.Near(height(21), 54, 4)
  end)

  for _, case in ipairs({ { 3, true }, { 10, false } }) do
    local frames, jumps = case[1], case[2]

    it(("%s %d frames after a ledge"):format(jumps and "jumps" or "does not jump", frames), function()
      local hero = spawn(80, FLOOR)
      Test.Press("right")
      Test.Step(3)
      step_until(function() return not hero.controller.IsGrounded end)
      Test.Step(frames)
      Test.Press("space")
      Test.Step()
      Test.Equal(hero.controller.Velocity.Y < 0, jumps)
    end)

    it(("%s a jump pressed %d frames before landing"):format(jumps and "makes" or "forgets", frames), function()
      local hero = spawn(0, FLOOR - 50)
      Test.Step(20 - frames)
      Test.Press("space")
      Test.Step(frames + 5)
      Test.Equal(hero.controller.Velocity.Y < 0, jumps)
    end)
  end

  it("bounces off a crab that he lands on", function()
    local hero = spawn(0, FLOOR - 20)
    local crab = Entity.Spawn("assets/prefabs/crab.json", { Position = { 0, FLOOR + 1 } })
    step_until(function() return not crab.IsAlive end)
    Test.Equal({ hero.hearts, hero.controller.Velocity.Y < 0 }, { 3, true })
  end)

  it("loses one heart to an urchin, not one a frame", function()
    local hero = spawn(0, FLOOR)
    Entity.Spawn("assets/prefabs/urchin.json", { Position = { 0, FLOOR } })
    Test.Step(60)
    Test.Equal(hero.hearts, 2)
  end)
end)
