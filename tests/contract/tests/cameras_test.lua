local painting = require "painting"

local expect, row, sprite, put = painting.expect, painting.row, painting.sprite, painting.put
local BLACK, RED, GREEN, BLUE = painting.BLACK, painting.RED, painting.GREEN, painting.BLUE

local function dot(x, y, colour) return sprite(x, y, { Size = { 2, 2 }, Color = colour or "#ff0000" }) end

describe("a camera", function()
  it("follows in the frame in which its target moved", function()
    local target = dot(500, 500).Entity
    local camera = put("Camera", 0, 0, { Follow = target })
    painting.on("PostPhysics", function() target.Transform.X = target.Transform.X + 30 end)
    Test.Equal(camera.Transform.Position, Vec2(530, 500))
    expect(160, 90, RED)
  end)

  it("stays where it is once its target is gone", function()
    local target = dot(500, 500).Entity
    local camera = put("Camera", 0, 0, { Follow = target })
    Test.Step()
    target:Destroy()
    Test.Step(2)
    camera:Snap()
    Test.Equal(camera.Transform.Position, Vec2(500, 500))
  end)

  it("glides in game time, until it is snapped", function()
    local camera = put("Camera", 0, 0, { Follow = dot(1000, 0).Entity, Smoothing = 0.5 })
    Test.Step(30)
    Test.Near(camera.Transform.X, 1000 * (1 - math.exp(-1)))
    Time.Paused = true
    Test.Step(5)
    Test.Near(camera.Transform.X, 1000 * (1 - math.exp(-1)))
    camera:Snap()
    Test.Equal(camera.Transform.X, 1000)
  end)

  it("keeps the view inside its bounds at its zoom, and adds the offset last", function()
    dot(101, 101)
    local camera = put("Camera", 0, 0, { Bounds = { 100, 100, 1000, 1000 }, Zoom = 2 })
    Test.Equal(row(0, 4, 0), "rrrr.")
    camera.Offset = { -1, 0 }
    Test.Equal(row(0, 6, 0), "..rrrr.")
    camera.Offset, camera.Bounds = { 0, 0 }, { 91, 91, 20, 20 }
    expect(160, 90, RED)
  end)

  it("gives way to a newer one, while that is enabled", function()
    dot(1000, 0)
    dot(2000, 0, "#00ff00")
    local older, newer = put("Camera", 1000, 0), put("Camera", 2000, 0)
    older.Enabled = false
    older.Enabled = true
    expect(160, 90, GREEN)
    newer.Enabled = false
    expect(160, 90, RED)
    older.Entity:Destroy()
    dot(5, 5, "#0000ff")
    expect(5, 5, BLUE)
  end)

  it("leaves alone the entity that carries it", function()
    local camera = put("Camera", -50, 0, { Bounds = { 0, 0, 1000, 1000 } })
    camera.Follow = camera.Entity
    Test.Step()
    Test.Equal(camera.Transform.X, -50)
  end)

  it("maps the mouse into the world", function()
    put("Camera", 1000, 500, { Zoom = 4, Offset = { 1, 0 } })
    Test.MoveMouse(Vec2(200, 50))
    Test.Step()
    Test.Near(Input.MouseWorld(), Vec2(1011, 490))
  end)

  it("with pixel art, keeps things at rest the same distance apart", function()
    painting.settings('"PixelArt": true')
    dot(-2.3, 0.4)
    dot(2.4, 0.4, "#00ff00")
    local camera = put("Camera", 0, 0)
    for _, zoom in ipairs({ 1, 1.5, 2 }) do
      camera.Zoom = zoom
      local first
      for _ = 1, 6 do
        camera.Transform.X = math.random() - 0.5
        local found = row(151, 169, 90):match("^%.+(r+%.+g+)%.+$")
        first = first or assert(found)
        Test.Equal(found, first)
      end
    end
  end)

  it("with pixel art, leaves no gap between sprites that touch", function()
    painting.settings('"PixelArt": true')
    for i = -6, 6 do
      dot(i * 2 + 0.1, 0)
    end
    local camera = put("Camera", 0.37, 0)
    for _, zoom in ipairs({ 1.3, 1.77, 5 }) do
      camera.Zoom = zoom
      Test.Equal(row(150, 169, 90), ("r"):rep(20))
    end
  end)
end)

describe("a canvas", function()
  local function canvas(properties, ...)
    local entity = Entity.Spawn({})
    for _, child in ipairs({ ... }) do
      child.Entity:SetParent(entity, false)
    end
    return entity:AddComponent("Canvas", properties)
  end

  it("ignores the camera, and counts from its anchor", function()
    put("Camera", 5000, 0, { Zoom = 3 })
    local hud = canvas({}, dot(10, 10))
    Test.Equal(row(8, 11, 10), ".rr.")
    hud.Anchor, hud.Transform.Position = { 1, 0.5 }, { -20, 0 }
    expect(310, 100, RED)
  end)

  it("is above the world and below OnGUI, and covers all of a lower one", function()
    local upper = canvas({ Order = 2 }, sprite(10, 10, { Color = "#ff0000", Order = -9 }))
    canvas({ Order = -1 }, sprite(10, 10, { Color = "#00ff00", Order = 9 }))
    sprite(10, 10, { Order = 99 })
    painting.on("OnDraw", function() Draw.Rect({ 0, 0 }, { 20, 20 }, { Order = 99 }) end)
    painting.on("OnGUI", function() Draw.Rect({ 0, 0 }, { 5, 5 }, { Color = "#0000ff", Order = -99 }) end)
    expect(10, 10, RED)
    expect(2, 2, BLUE)
    upper.Order = -2
    expect(10, 10, GREEN)
  end)

  it("takes in and lets go what is moved, and hides it while disabled", function()
    put("Camera", 5000, 0)
    local hud, shown = canvas({}), dot(10, 10)
    expect(10, 10, BLACK)
    shown.Entity:SetParent(hud.Entity, false)
    expect(10, 10, RED)
    hud.Enabled = false
    expect(10, 10, BLACK)
    hud.Enabled = true
    expect(10, 10, RED)
    hud:Destroy()
    Test.Step()
    shown.Transform.X = 5000
    expect(160, 100, RED)
  end)
end)

describe("the window", function()
  it("remembers its switches when there is none", function()
    Test.Equal({ Window.Fullscreen, Window.CursorVisible }, { false, true })
    Window.Fullscreen, Window.CursorVisible = true, false
    Test.Equal({ Window.Fullscreen, Window.CursorVisible }, { true, false })
    Test.Raises(function() Window.Fullscreen = 1 end, "Window.Fullscreen")
  end)

  it("starts each case afresh", function() Test.Equal({ Window.Fullscreen, Window.CursorVisible }, { false, true }) end)
end)
