local function load()
  assert(Scene.Load("assets/scenes/arena.json"))
  Test.Step(2)
  return assert(Entity.Find("Ship")):GetComponent("Ship"), assert(Entity.Find("Director")):GetComponent("Director")
end

local function tap(key)
  Test.Press(key)
  Test.Step()
  Test.Release(key)
  Test.Step()
end

---An enemy that stays where it is put.
local function place(kind, position)
  local enemy = Entity.Spawn(("assets/prefabs/%s.json"):format(kind), { Position = position })
  enemy:GetComponent("Enemy").speed = 0
  return enemy
end

local function aimAt(position) Test.MoveMouse(Input.Mouse() + (position - Input.MouseWorld())) end

local function count(tag) return #Entity.FindAllWithTag(tag) end

describe("the ship", function()
  it("stays inside the arena", function()
    local ship = load()
    Test.Press("d")
    Test.Step(300)
    Test.Near(ship.Transform.X, 689, 1)
  end)

  it("shoots where the mouse points, and scores", function()
    local _, director = load()
    local chaser = place("chaser", Vec2(0, -200))
    aimAt(chaser.Transform.Position)
    Test.Press("mouse1")
    Test.Step(30)
    Test.Equal({ chaser.IsAlive, director.score }, { false, 10 })
  end)

  it("leaves nothing behind of its shots", function()
    load()
    local before = Game.Stats()
    Test.Press("mouse1")
    Test.Step(120)
    assert(count("shot") > 0)
    Test.Release("mouse1")
    Test.Step(180)
    Test.Equal(Game.Stats(), before)
  end)

  it("pulses what is near, and must then recharge", function()
    local ship = load()
    local near, far = place("chaser", Vec2(100, 0)), place("chaser", Vec2(-260, 0))
    tap("space")
    Test.Equal({ near.IsAlive, far.IsAlive }, { false, true })
    local late = place("chaser", Vec2(100, 0))
    tap("space")
    assert(late.IsAlive)
    Test.Step(330)
    Test.Equal(ship.charge, 1)
  end)

  it("is safe for a while after a hit", function()
    local ship = load()
    Entity.Spawn("assets/prefabs/chaser.json", { Position = { 30, 0 } })
    Test.Step(60)
    Test.Equal(ship.health, 4)
    Test.Step(60)
    Test.Equal(ship.health, 3)
  end)
end)

describe("a gunner", function()
  it("holds its fire behind a pillar", function()
    load()
    local gunner = place("gunner", Vec2(480, 270))
    Test.Step(150)
    Test.Equal(count("shot"), 0)
    gunner.Transform:Teleport({ 480, 0 })
    Test.Step(2)
    Test.Equal(count("shot"), 1)
  end)
end)

describe("the game", function()
  it("waits for Enter, and stands still while paused", function()
    local _, director = load()
    Test.Step(200)
    Test.Equal(director.wave, 0)
    tap("enter")
    tap("escape")
    Test.Step(200)
    Test.Equal({ director.wave, count("enemy") }, { 1, 0 })
    tap("escape")
    Test.Step(80)
    Test.Equal(count("enemy"), 1)
  end)

  it("sends no more once the ship is lost, and starts again", function()
    local ship, director = load()
    tap("enter")
    ship:Hurt(ship.health)
    Test.Step(200)
    Test.Equal({ director.heading, count("enemy") }, { "SUNK", 0 })
    tap("enter")
    assert(Entity.Find("Ship"))
  end)

  it("can be shot through to the end, and keeps the best score", function()
    local ship, director = load()
    ship.isSafe = true
    tap("enter")
    Test.Press("mouse1")
    while not director.hint and Time.Now < 300 do
      local enemy = Entity.FindAllWithTag("enemy")[1]
      if enemy then aimAt(enemy.Transform.Position) end
      Test.Step(3)
    end
    Test.Equal(director.heading, "THE TIDE TURNS")
    Test.Equal(Save.Read("best"), director.score)
  end)
end)
