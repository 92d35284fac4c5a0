-- Plays the demo with the keyboard, by what a player can see.
local bot = { on_key = function() end }

local LAND = { Layers = { "default" } }
local PATIENCE = 6000 -- Frames.
local DOWN, RIGHT = Vec2(0, 1), Vec2(1, 0)

local function hold(key, down)
  if Input.Held(key) == (down or false) then return end
  bot.on_key(key, down or false)
  if down then
    Test.Press(key)
  else
    Test.Release(key)
  end
end

local function steer(direction)
  hold("left", direction < 0)
  hold("right", direction > 0)
end

local function step()
  Test.Step()
  assert(Time.FrameCount < PATIENCE, "the bot is stuck")
end

local function is_enemy_near(hero, from, to)
  for _, enemy in ipairs(Entity.FindAllWithTag("enemy")) do
    local offset = enemy.Transform.WorldPosition - hero.Transform.WorldPosition
    if offset.X > from and offset.X < to and math.abs(offset.Y) < 24 then return true end
  end
  return false
end

-- Holds Jump for the whole way up, and lets go on the way down, ready for the next.
local function jump_if(hero, wanted)
  local controller = hero.controller
  hold(
    "space",
    controller.Velocity.Y < 0 and Input.Held("space") or controller.IsGrounded and wanted and not Input.Held("space")
  )
end

local function land_below(hero, ahead, depth)
  return Physics.Raycast(hero.Transform.Position + Vec2(ahead, 0), DOWN, depth, LAND)
end

local function run_to(hero, x)
  while hero.Transform.X < x do
    local would_overshoot = hero.controller.IsFalling and land_below(hero, 0, 90) and not land_below(hero, 22, 90)
    steer(would_overshoot and 0 or 1)
    local wall = Physics.Raycast(hero.Transform.Position, RIGHT, 14, LAND)
    jump_if(hero, wall and wall.Normal.X < -0.9 or not land_below(hero, 2, 90) or is_enemy_near(hero, 0, 34))
    step()
  end
end

local function walk_until(direction, condition)
  repeat
    hold("space", false)
    steer(direction)
    step()
  until condition()
end

-- Waits at the near end of a plank, backs off when the boss leaps, and comes down on him when he is dazed.
local function fight(hero, boss)
  local hazard, animator = boss:GetComponent("Hazard"), boss:GetComponent("Animator")
  local floor, side = boss.Transform.Y, 1
  while boss.IsAlive do
    local x, is_on_floor = hero.Transform.X, hero.Transform.Y > 170
    local plank, is_leaping = x < 2072 and 2008 or 2136, boss.Transform.Y < floor
    if not is_leaping then side = boss.Transform.X < plank and -1 or 1 end
    local attacks = hazard.Enabled and animator.Clip == "dazed"
    local way = (attacks and boss.Transform.X or plank + 20 * (is_leaping and -side or side)) - x
    steer(math.abs(way) > 4 and way or 0)
    hold("down", attacks and math.abs(way) < 12 and hero.controller.IsGrounded)
    jump_if(
      hero,
      is_on_floor and (attacks and math.abs(way) < 64 or math.abs(way) < 40 or is_enemy_near(hero, -30, 30))
    )
    step()
    assert(hero.hearts > 0, "the bot lost the fight")
  end
end

-- Presses the focused button, and waits for the next scene.
function bot.choose()
  for _, down in ipairs({ true, false }) do
    hold("enter", down)
    Test.Step(15)
  end
end

-- From the start of the shore to the end of the boss.
function bot.win()
  local hero = Entity.Find("hero"):GetComponent("Hero")
  local crate, lift = Entity.Find("crate").Transform, Entity.Find("lift").Transform
  run_to(hero, 970)
  walk_until(1, function() return crate.X > 1060 end)
  run_to(hero, 1262)
  walk_until(0, function() return lift.X > 1320 end)
  walk_until(0, function() return lift.X < 1304.5 end)
  walk_until(1, function() return hero.Transform.X > 1300 end)
  walk_until(0, function() return lift.X > 1447 end)
  run_to(hero, 1950)
  fight(hero, Entity.Find("boss"))
end

return bot
