local painting = require "painting"

local expect, row, on = painting.expect, painting.row, painting.on
local GREY = { 128, 128, 128 }

-- How many pixels' worth of white a column holds, and how many of its pixels are partly lit.
local function ink(x, top, bottom)
  local total, partial = 0, 0
  for y = top, bottom do
    local share = Test.Pixel(x, y) / 255
    total, partial = total + share, partial + (share % 1 > 0 and 1 or 0)
  end
  return total, partial
end

-- Each shape's height along the middle of column 50 follows it.
local SHAPES = {
  { "a disc", function() Draw.Circle({ 50.5, 20.2 }, 7.5) end, 15 },
  { "a ring", function() Draw.Circle({ 50.5, 20.2 }, 7.5, { Outline = 2 }) end, 4 },
  { "a line", function() Draw.Line({ 0, 15.2 }, { 101, 25.2 }, { Outline = 3 }) end, 3 },
  { "a convex polygon", function() Draw.Polygon({ { 0, 12 }, { 101, 17 }, { 101, 27 }, { 0, 22 } }) end, 10 },
  { "a sliver", function() Draw.Polygon({ { 0, 20 }, { 101, 17 }, { 101, 25 } }) end, 4 },
  {
    "a concave polygon",
    function() Draw.Polygon({ { 0, 12 }, { 101, 17 }, { 80, 20 }, { 101, 27 }, { 0, 22 } }) end,
    10,
  },
  {
    "an outline",
    function() Draw.Polygon({ { 0, 12 }, { 101, 17 }, { 101, 28 }, { 0, 23 } }, { Outline = 2 }) end,
    4,
  },
}

describe("the edges of shapes", function()
  for _, shape in ipairs(SHAPES) do
    it("are smooth on " .. shape[1] .. ", and hard in pixel art", function()
      on("OnGUI", shape[2])
      local total, partial = ink(50, 11, 29)
      Test.Near(total, shape[3], 0.3)
      assert(partial >= 2, partial)
      painting.settings('"PixelArt": true')
      total, partial = ink(50, 11, 29)
      Test.Near(total, shape[3], 1)
      Test.Equal(partial, 0)
    end)
  end

  it("stay sharp where they run between pixels", function()
    on("OnGUI", function()
      Draw.Polygon({ { 2, 2 }, { 6, 2 }, { 6, 6 }, { 2, 6 } })
      Draw.Polygon({ { 8, 2 }, { 10, 2 }, { 10, 4 }, { 12, 4 }, { 12, 6 }, { 8, 6 } })
    end)
    local rows = { row(1, 12, 1), row(1, 12, 2), row(1, 12, 5), row(1, 12, 6) }
    Test.Equal(rows, { "............", ".wwww..ww...", ".wwww..wwww.", "............" })
  end)

  it("leave a thin diagonal at full strength, and make a thinner one fainter", function()
    on("OnGUI", function()
      Draw.Line({ 0, 0 }, { 20, 20 })
      Draw.Line({ 30, 0 }, { 50, 20 }, { Outline = 0.35 })
    end)
    expect(10, 10, painting.WHITE)
    expect(40, 10, GREY, 10)
  end)

  it("give a shader a uv that goes across the whole shape", function()
    Test.SetFile("assets/uv.glsl", "vec4 Shade(vec2 uv) { return vec4(uv, 0, 1); }")
    on("OnGUI", function() Draw.Circle({ 100, 100 }, 50, { Shader = "assets/uv.glsl" }) end)
    expect(75, 125, { 64, 192, 0 }, 3)
  end)
end)
