local board = require "board"
local levels = require "levels"
local solve = require "solver"

local function tap(...)
  for _, key in ipairs({ ... }) do
    Test.Press(key)
    Test.Step()
    Test.Release(key)
    Test.Step()
  end
end

local function click(x, y)
  Test.MoveMouse({ x, y })
  tap("mouse1")
end

local function openTitle()
  assert(Scene.Load("assets/scenes/title.json"))
  Test.Step(2)
end

local function playing() return assert(Entity.Find("Level"), "no level is open"):GetComponent("Level") end

describe("the rules", function()
  it("push one crate, but not two, and none into a wall", function()
    local layout = board.parse({ "#$@$$-#" })
    Test.Equal(board.move(layout, layout.start, "Left"), nil)
    Test.Equal(board.move(layout, layout.start, "Right"), nil)
    layout = board.parse({ "#@$.#" })
    assert(board.isSolved(layout, assert(board.move(layout, layout.start, "Right"))))
  end)
end)

describe("a level", function()
  it("undoes moves in the middle of their tweens", function()
    openTitle()
    tap("enter")
    local crate = assert(Entity.Find("Crate")).Transform
    local start = crate.Position
    tap("right", "right")
    assert(crate.X > start.X)
    tap("z", "z", "z")
    Test.Step(10)
    Test.Equal({ crate.Position, #playing().history }, { start, 1 })
  end)

  it("counts no move into a wall, and restarts from its button", function()
    openTitle()
    tap("enter", "up", "right")
    Test.Equal(#playing().history, 2)
    click(400, 560)
    Test.Equal(#playing().history, 1)
  end)

  it("keeps the fewest moves", function()
    openTitle()
    tap("enter", "right", "right", "right", "r")
    tap("right", "left", "right", "right", "right")
    Test.Equal(Save.Read("best"), { ["First shift"] = 3 })
  end)
end)

describe("the menu", function()
  it("goes on from the saved progress, and opens no later level", function()
    assert(Save.Write("best", { ["First shift"] = 5 }))
    openTitle()
    tap("down", "enter")
    click(632, 340)
    Test.Equal(Scene.Path, "assets/scenes/title.json")
    click(400, 340)
    Test.Equal(playing().level, levels[2])
    tap("escape", "enter")
    Test.Equal(playing().level, levels[2])
  end)
end)

describe("the game", function()
  it("can be played to its end, and each par is the fewest moves", function()
    openTitle()
    local pars = {}
    for _, level in ipairs(levels) do
      tap("enter")
      Test.Equal(playing().level, level)
      tap(unpack(solve(level.rows)))
      Test.Step(60)
      pars[level.name] = level.par
    end
    tap("enter")
    Test.Equal(Scene.Path, "assets/scenes/title.json")
    Test.Equal(Save.Read("best"), pars)
  end)
end)
