local painting = require "painting"
local support = require "support"

local expect, put = painting.expect, painting.put

describe("the ways to write a picture's properties", function()
  it("take a box as a list, by its parts or by its corners", function()
    for _, box in ipairs({
      { 1, 2, 30, 40 },
      { x = 1, y = 2, width = 30, height = 40 },
      { X = 1, Y = 2, Width = 30, Height = 40 },
      { Min = { 1, 2 }, Max = Vec2(31, 42) },
    }) do
      Test.Equal(put("Camera", 0, 0, { Bounds = box }).Bounds, { 1, 2, 30, 40 })
    end
    for _, box in ipairs({ { { 1, 2 }, { 30, 40 } }, { Min = { 1, 2 } }, { Min = { 5, 5 }, Max = { 0, 0 } } }) do
      Test.Raises(function() put("Camera", 0, 0, { Bounds = box }) end, "width, height")
    end
  end)

  it("take an anchor by name", function()
    local places = { center = { 0.5, 0.5 }, top = { 0.5, 0 }, left = { 0, 0.5 }, TopRight = { 1, 0 } }
    places["bottom-left"], places["bottom centre"] = { 0, 1 }, { 0.5, 1 }
    for name, place in pairs(places) do
      Test.Near(put("Canvas", 0, 0, { Anchor = name }).Anchor, Vec2(place[1], place[2]))
    end
    Test.Raises(function() put("Canvas", 0, 0, { Anchor = "north" }) end, "top left")
  end)

  it("take plain spellings for text and scale", function()
    local text = put("Text", 0, 0, { Align = "centre", Wrap = false })
    Test.Equal({ text.Align, text.Wrap, put("Button", 0, 0, { Text = 3 }).Text }, { "center", 0, "3" })
    Test.Raises(function() text.Wrap = true end, "Wrap")
    Test.Raises(function() text.Align = nil end, "Align")
    painting.on("OnGUI", function() Draw.Image(painting.CELLS, { 200, 100 }, { Scale = 4 }) end)
    expect(175, 106, painting.RED)
  end)

  it("let a shader declare what the engine gives it", function()
    local source = "uniform float Seconds;\nuniform vec2 ImageSize;\n"
    Test.SetFile("assets/s.glsl", source .. "vec4 Shade(vec2 uv) { return vec4(Seconds, ImageSize.y / 4, 0, 1); }")
    painting.sprite(50, 50, { Image = painting.CELLS, Shader = "assets/s.glsl" })
    Test.Step(30)
    expect(50, 50, { 128, 255, 0 }, 1)
  end)

  it("name the script's line when a file is missing", function()
    for _, key in ipairs({ "Image", "Font", "Shader" }) do
      local path = "assets/no." .. key
      Entity.Spawn({}):AddComponent(key == "Font" and "Text" or "Sprite", { [key] = path })
      support.contains(Test.ExpectError(path), "picture_forms_test.lua:")
    end
  end)
end)

describe("pictures in combination", function()
  it("emit particles from a behaviour's first hook, whichever is listed first", function()
    local Burst = support.class("Burst", { OnInitialized = function(self) self:GetComponent("Particles"):Emit(7) end })
    local entity = Entity.Spawn({ Components = { { Type = Burst }, { Type = "Particles" } } })
    Test.Step()
    Test.Equal(entity:GetComponent("Particles").Count, 7)
  end)

  it("give each call of Draw its own uniforms", function()
    Test.SetFile("assets/s.glsl", "uniform vec4 tint; vec4 Shade(vec2 uv) { return tint; }")
    painting.on("OnDraw", function()
      for i, tint in ipairs({ "#ff0000", "#00ff00" }) do
        Draw.Image(painting.CELLS, { i * 30, 50 }, { Shader = "assets/s.glsl", Uniforms = { tint = tint } })
      end
    end)
    expect(30, 50, painting.RED)
    expect(60, 50, painting.GREEN)
  end)
end)
