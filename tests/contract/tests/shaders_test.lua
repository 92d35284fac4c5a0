local painting = require "painting"
local support = require "support"

local expect, row, sprite, CELLS = painting.expect, painting.row, painting.sprite, painting.CELLS
local WHITE, RED, GREEN, BLUE = painting.WHITE, painting.RED, painting.GREEN, painting.BLUE
local PATH = "assets/test.glsl"

local function source(result, declarations)
  return (declarations or "") .. "\nvec4 Shade(vec2 uv) {\n  return " .. result .. ";\n}\n"
end

local function shaded(result, declarations, properties)
  Test.SetFile(PATH, source(result, declarations))
  properties = properties or {}
  properties.Shader, properties.Pivot = PATH, { 0, 0 }
  return sprite(0, 0, properties)
end

describe("a shader", function()
  it("reads its image by uv, whose size it knows", function()
    local shown = shaded("Sample(uv + vec2(4.0, 0.0) / ImageSize)", "", { Image = CELLS })
    Test.Equal(row(0, 16, 1), "ggggbbbbwwwwwwww.")
    shown.Region = { 0, 0, 8, 4 }
    Test.Equal(row(0, 8, 1), "gggggggg.")
  end)

  it("has uv from the top left, across a plain rectangle too", function()
    shaded("vec4(uv, 0.0, 1.0) * Sample(uv)", "#version 330 core", { Size = { 100, 100 } })
    expect(24, 74, { 62, 190, 0 }, 2)
  end)

  it("sees and gives plain alpha, before Color and Flash", function()
    Test.SetFile("assets/faint.tga", painting.plain(4, 4, { 255, 0, 255, 64 }))
    local shown = shaded("vec4(Sample(uv).rgb, Sample(uv).a * 2.0)", "", { Image = "assets/faint.tga" })
    expect(1, 1, { 128, 0, 128 }, 1)
    shown.Color = "#ffff00"
    expect(1, 1, { 128, 0, 0 }, 1)
    shown.Flash = 1
    expect(1, 1, { 128, 128, 128 }, 1)
  end)

  it("reads game time", function()
    shaded("vec4(Seconds, 0.0, 0.0, 1.0)")
    Test.Step(30)
    expect(1, 1, { 128, 0, 0 }, 1)
  end)

  it("takes every kind of uniform", function()
    Test.SetFile("assets/faint.tga", painting.plain(2, 2, { 0, 255, 0, 0 }))
    local shown = shaded("vec4(1.0)")
    for _, case in ipairs({
      { "float u", "0.0, u, 0.0", 1 },
      { "int u", "0.0, float(u) / 7.0, 0.0", 7 },
      { "uint u", "0.0, float(u) / 7.0, 0.0", 7 },
      { "bool u", "0.0, u ? 1.0 : 0.0, 0.0", true },
      { "vec2 u", "u, 0.0", Vec2(0, 1) },
      { "ivec2 u", "u, 0.0", { 0, 1 } },
      { "vec3 u", "u", Vec3(0, 1, 0) },
      { "vec3 u", "u", "#00ff00" },
      { "vec4 u", "u.rab", Color(0, 0, 0, 1) },
      { "vec2 u[3]", "u[2], u[0].x", { Vec2(0, 0), { 1, 1 }, Vec2(0, 1) } },
      { "mat2 u", "u[1], 0.0", { 1, 1, 0, 1 } },
      { "sampler2D u", "texture(u, uv + 3.0).rgb", "assets/faint.tga" },
    }) do
      support.save(PATH, source("vec4(" .. case[2] .. ", 1.0)", "uniform " .. case[1] .. ";"))
      shown.Uniforms = { u = case[3] }
      expect(1, 1, GREEN)
    end
  end)

  it("keeps each component's uniforms apart, and its own values for the rest", function()
    Test.SetFile(PATH, source("tint", "uniform vec4 tint = vec4(0.0, 0.0, 1.0, 1.0);"))
    Test.SetFile(
      "assets/lamp.json",
      ([[{ "Components": [
      { "Type": "Sprite", "Size": [2, 2], "Shader": "%s", "Uniforms": { "tint": "#ff0000" } }] }]]):format(PATH)
    )
    local lamps = {}
    for i = 1, 4 do
      lamps[i] = Entity.Spawn("assets/lamp.json", { Position = { i * 2 - 1, 1 } }):GetComponent("Sprite")
    end
    Test.Equal(painting.draw_calls(), 1)
    lamps[2].Uniforms.tint = Color(0, 1, 0)
    lamps[3].Uniforms.tint = nil
    Test.Equal(row(0, 7, 1), "rrggbbrr")
    Test.Equal(lamps[4].Uniforms, { tint = "#ff0000" })
    lamps[1].Shader = nil
    Test.Equal(row(0, 3, 1), "wwgg")
  end)

  it("keeps its uniforms through a snapshot and a save", function()
    local shown = shaded("vec4(tint.rgb * scale, 1.0)", "uniform vec4 tint; uniform vec3 scale;")
    shown.Uniforms.tint, shown.Uniforms.scale = Color(0, 1, 1), Vec3(1, 1, 0)
    assert(Save.Write("slot", Scene.Snapshot()))
    assert(Scene.Load(Save.Read("slot")))
    Test.Step()
    Test.Equal(shown.IsAlive, false)
    expect(1, 1, GREEN)
  end)

  it("tells once of a uniform that is unknown or of the wrong size", function()
    local shown = shaded("vec4(glow, 1.0)", "uniform vec3 glow; uniform float unused;")
    shown.Uniforms = { glow = 1, glwo = 1, unused = 1 }
    Test.Pixel(0, 0)
    Test.Pixel(0, 0)
    support.contains(Test.ExpectError(PATH), "glow")
    Test.Equal({ support.warnings("glwo"), support.warnings("unused") }, { 1, 0 })
    Test.Raises(function() shown.Uniforms = { glow = print } end, "glow")
    Test.Raises(function() shown.Uniforms = { glow = { 0 / 0 } } end, "glow")
  end)

  it("is replaced on save, and the last good one outlives a bad one", function()
    shaded("vec4(1.0, 0.0, 0.0, 1.0)")
    support.save(PATH, source("vec4(0.0, 1.0, 0.0, 1.0)"))
    support.save(PATH, source("nonsense"))
    support.contains(Test.ExpectError(PATH .. ":3:"), "nonsense")
    expect(1, 1, GREEN)
    support.save(PATH, "float Other() { return 1.0; }")
    support.contains(Test.ExpectError(PATH), "vec4 Shade(vec2 uv)")
    support.save(PATH, "\239\187\191" .. source("vec4(0.0, 0.0, 1.0, 1.0)", "// caf\195\169"):gsub("\n", "\r\n"))
    expect(1, 1, BLUE)
  end)

  it("that is missing is done without, until it appears", function()
    sprite(0, 0, { Shader = PATH })
    expect(1, 1, WHITE)
    Test.ExpectError(PATH)
    support.save(PATH, source("vec4(1.0, 0.0, 0.0, 1.0)"))
    expect(1, 1, RED)
  end)

  it("colours text and what Draw draws", function()
    Test.SetFile(PATH, source("Sample(uv) * tint", "uniform vec4 tint;"))
    painting.put("Text", 0, 0, { Text = "\226\150\136 ab", Shader = PATH, Uniforms = { tint = "#00ff00" } })
    painting.on(
      "OnGUI",
      function() Draw.Circle({ 100, 100 }, 5, { Shader = PATH, Uniforms = { tint = "#0000ff" } }) end
    )
    expect(5, 8, GREEN)
    expect(100, 100, BLUE)
    Test.Equal(Game.Stats().DrawCalls, 2)
  end)

  it("colours a map's tiles, each within its own cell", function()
    Test.SetFile(PATH, source("Sample(uv + vec2(0.25, 0.0)).brga"))
    Test.SetFile(
      "assets/map.tmx",
      [[<map orientation="orthogonal" width="2" height="1" tilewidth="4" tileheight="4">
      <tileset firstgid="1" tilewidth="4" tileheight="4"><image source="cells.png" width="16" height="4"/></tileset>
      <layer width="2" height="1"><data encoding="csv">1,2</data></layer></map>]]
    )
    painting.put("Tilemap", 0, 0, { Map = "assets/map.tmx", Shader = PATH })
    Test.Equal(row(0, 8, 1), "ggggbbbb.")
  end)

  it("on the camera takes the whole world, the right way up, and spares the canvases", function()
    Test.SetFile(PATH, source("vec4(1.0 - Sample(uv - vec2(0.0, down) / ImageSize).rgb, 1.0)", "uniform float down;"))
    painting.put("Camera", 160, 90, { Shader = PATH, Uniforms = { down = 20 } })
    sprite(10, 10, { Size = { 4, 4 }, Color = "#00ffff" })
    sprite(50, 10, { Size = { 4, 4 }, Color = "#00ff00" }).Entity:AddComponent("Canvas")
    painting.on("OnGUI", function() Draw.Rect({ 70, 8 }, { 4, 4 }, { Color = "#0000ff" }) end)
    expect(10, 30, RED)
    expect(10, 10, WHITE)
    expect(50, 10, GREEN)
    expect(71, 10, BLUE)
  end)
end)
