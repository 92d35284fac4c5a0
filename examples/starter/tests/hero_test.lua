local function start()
  assert(Scene.Load("assets/scenes/main.json"))
  Test.Step(10)
  return assert(Entity.Find("Hero"))
end

describe("the hero", function()
  it("collects a coin by running into it", function()
    local hero = start()
    Test.Press("right")
    Test.Step(60)
    Test.Equal(hero:GetComponent("Hero").coins, 1)
    Test.Equal(#Entity.FindAllWithTag("coin"), 2)
  end)

  it("jumps, and lands again", function()
    local transform = start().Transform
    local ground = transform.Y
    Test.Press("space")
    Test.Step(20)
    assert(transform.Y < ground - 50, "the jump is too low")
    Test.Step(60)
    Test.Near(transform.Y, ground, 0.1)
  end)
end)
