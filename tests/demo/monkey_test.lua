local KEYS = { "left", "right", "right", "right", "space", "space", "down", "up", "enter", "escape" }

describe("random keys", function()
  for _, start in ipairs({ 72, 840, 1240, 2000 }) do
    it("raise no error and pile nothing up, from " .. start, function()
      math.randomseed(start)
      assert(Scene.Load("assets/scenes/shore.json"))
      Test.Step()
      Entity.Find("hero").Transform:Teleport(Vec2(start, 120))
      for _ = 1, 400 do
        local key = KEYS[math.random(#KEYS)]
        Test[math.random(3) > 1 and "Press" or "Release"](key)
        Test.Step(math.random(10))
        assert(Game.Stats().Entities < 100 and Game.Stats().Tasks < 30)
      end
    end)
  end
end)
