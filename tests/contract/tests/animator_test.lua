local support = require "support"
local note, take = support.journal()

-- assets/cells.png is four 4 by 4 cells in a row: red, green, blue, white.
local BLACK, RED, GREEN, BLUE = { 0, 0, 0 }, { 255, 0, 0 }, { 0, 255, 0 }, { 0, 0, 255 }
local RUN = { run = { Frames = { 1, 2, 3 }, Fps = 60, Loop = true }, hit = { Frames = { 3, 2 }, Fps = 30 } }

local function expect(x, y, colour) Test.Equal({ Test.Pixel(x, y) }, colour) end

local function spawn(properties, members)
  properties.Type = "Animator"
  local components = { properties, { Type = "Sprite", Image = not properties.Sheet and "assets/cells.png" or nil } }
  if members then components[3] = { Type = support.class("Listener", members) } end
  return Entity.Spawn({ Name = "it", Position = { 50, 50 }, Components = components }):GetComponent("Animator")
end

local function cells(properties, members)
  properties.FrameSize, properties.Clips = { 4, 4 }, properties.Clips or RUN
  return spawn(properties, members)
end

-- Three frames of a tenth of a second each.
local function sheet(tags, first)
  local frames = {}
  for i = 1, 3 do
    frames[i] = ('{ "frame": { "x": %d, "y": 0, "w": 4, "h": 4 }, "duration": 100 }'):format(((first or 0) + i - 1) * 4)
  end
  local text = '{ "frames": [%s],\n"meta": { "image": "C:\\\\art\\\\cells.png", "frameTags": [%s] } }'
  Test.SetFile("assets/sheet.json", text:format(table.concat(frames, ","), tags))
  return "assets/sheet.json"
end

local function tag(more) return '{ "name": "go", "from": 0, "to": 2' .. (more and ", " .. more or "") .. " }" end

local function frames(animator, count, steps)
  for _ = 1, count do
    note(animator.Frame)
    Test.Step(steps)
  end
  return take()
end

describe("an animator", function()
  for more, expected in pairs({
    ['"direction": "forward"'] = "1 2 3 1 2 3 1 2",
    ['"direction": "reverse"'] = "3 2 1 3 2 1 3 2",
    ['"direction": "pingpong"'] = "1 2 3 2 1 2 3 2",
    ['"direction": "pingpong_reverse"'] = "3 2 1 2 3 2 1 2",
    ['"repeat": "2"'] = "1 2 3 1 2 3 3 3",
    ['"direction": "pingpong", "repeat": "2"'] = "1 2 3 2 1 1 1 1",
  }) do
    it(
      "plays a tag with " .. more,
      function() Test.Equal(frames(spawn({ Sheet = sheet(tag(more)), Clip = "go" }), 8, 6), expected) end
    )
  end

  it("plays a sheet that has no tags by itself", function()
    Test.Equal(frames(spawn({ Sheet = sheet("") }), 4, 6), "1 2 3 1")
    expect(50, 50, GREEN)
  end)

  it("draws a trimmed frame where it was", function()
    Test.SetFile(
      "assets/cells.json",
      [[{ "frames": { "a": { "frame": { "x": 4, "y": 0, "w": 4, "h": 4 },
        "spriteSourceSize": { "x": 16, "y": 0, "w": 4, "h": 4 }, "sourceSize": { "w": 20, "h": 20 } } } }]]
    )
    spawn({ Sheet = "assets/cells.json" })
    expect(58, 42, GREEN)
    expect(50, 50, BLACK)
  end)

  it("stays on the last frame of a clip that does not loop, and says so", function()
    local animator = cells({ Clip = "hit" })
    Scene.Scope:Subscribe(animator.Finished, function(name) note(name .. Time.FrameCount) end)
    Test.Step(10)
    Test.Equal({ take(), animator.Frame, animator.IsPlaying }, { "hit4", 2, false })
    expect(50, 50, GREEN)
    animator:Play("hit")
    Test.Equal({ animator.Frame, animator.IsPlaying }, { 1, true })
    expect(50, 50, BLUE)
  end)

  it("follows the time scale, its speed and every kind of stop", function()
    local animator = cells({ Clip = "run", Speed = 2 })
    Time.Scale = 0.25
    Test.Equal(frames(animator, 4), "1 1 2 2")
    Time.Paused = true
    Test.Step(3)
    Time.Paused, animator.Enabled = false, false
    Test.Step(3)
    animator.Enabled, animator.IsPlaying = true, false
    Test.Step(3)
    animator.IsPlaying = true
    Test.Equal(frames(animator, 3), "3 3 1")
  end)

  it("sends each event as often as its frame is reached, at any rate", function()
    local heard = {}
    local Counter = support.class("Counter", { Reached = function(_, key) heard[key] = (heard[key] or 0) + 1 end })
    local expected = {}
    for i = 1, 30 do
      local count, fps = math.random(1, 4), math.random(1, 400)
      local frame = math.random(1, count)
      local clips = { run = { Frames = { unpack({ 1, 2, 3, 4 }, 1, count) }, Fps = fps, Loop = true } }
      local events = { run = { { Frame = frame, Message = "Reached", Argument = i } } }
      cells({ Clips = clips, Events = events, Clip = "run" }).Entity:AddComponent(Counter)
      expected[i] = math.floor((2 * fps - (frame - 1)) / count) + 1
      if expected[i] == 0 then expected[i] = nil end
    end
    Test.Step(120)
    Test.Equal(heard, expected)
  end)

  it("lets a receiver play another clip, or destroy the entity", function()
    local events = {
      run = { { Frame = 2, Message = "Switch" }, { Frame = 3, Message = "Never" } },
      hit = { { Frame = 1, Message = "Die" }, { Frame = 1, Message = "Never" } },
    }
    local animator = cells({ Clip = "run", Speed = 50, Events = events }, {
      Switch = function(self) self:GetComponent("Animator"):Play("hit") end,
      Die = function(self) self.Entity:Destroy() end,
      Never = function() note("never") end,
    })
    Test.Step()
    Test.Equal({ animator.Clip, animator.Frame }, { "hit", 1 })
    Test.Step(2)
    Test.Equal({ take(), animator.IsAlive }, { "", false })
  end)

  it("warns once of a sheet that no Sprite draws, and draws when there is one", function()
    Test.SetFile("assets/cells.json", '{ "frames": [{ "frame": { "x": 8, "y": 0, "w": 4, "h": 4 } }] }')
    local entity =
      Entity.Spawn({ Position = { 50, 50 }, Components = { { Type = "Animator", Sheet = "assets/cells.json" } } })
    Test.Step(3)
    Test.Equal(support.warnings("has no Sprite"), 1)
    entity:AddComponent("Sprite")
    Test.Step()
    Test.Equal({ Test.Pixel(50, 50) }, { 0, 0, 255 })
  end)

  it("keeps its own time among others that come and go", function()
    local clips, live = { run = { Frames = { 1, 2, 3, 4, 5 }, Fps = 7, Loop = true } }, {}
    for _ = 1, 300 do
      local animator = Entity.Spawn({}):AddComponent("Animator", { Clips = clips, Clip = "run" })
      table.insert(live, { animator = animator, sixtieths = 0 })
      local chosen = math.random(#live)
      animator = live[chosen].animator
      animator.Speed, animator.Enabled, animator.IsPlaying = math.random(0, 3), math.random(4) > 1, math.random(4) > 1
      if math.random(3) == 1 then table.remove(live, chosen).animator.Entity:Destroy() end
      Test.Step()
      for _, each in ipairs(live) do
        animator = each.animator
        each.sixtieths = each.sixtieths + (animator.Enabled and animator.IsPlaying and animator.Speed or 0)
        Test.Equal(animator.Frame, math.floor(each.sixtieths * 7 / 60) % 5 + 1)
      end
    end
  end)

  it("warns once of an event that nobody answers", function()
    cells({ Clip = "run", Events = { run = { { Frame = 1, Message = "Footstep" } } } })
    Test.Step(10)
    Test.Equal(support.warnings("Footstep"), 1)
  end)

  it("refuses what it cannot play", function()
    local animator = cells({})
    Test.Raises(function() animator:Play("rnu") end, 'did you mean "run"')
    Test.Raises(function() animator.Clip = "fly" end, "no clip")
    Test.Raises(function() animator.Frame = 9 end, "from 1 to")
    Test.Raises(function() cells({ Clips = { run = { Frames = {} } } }) end, "at least one frame")
    Test.Raises(function() cells({ Clips = { run = { Frames = { 1 }, FPS = 3 } } }) end, 'did you mean "Fps"')
    Test.Raises(function() cells({ Events = { run = { { Frame = 4, Message = "M" } } } }) end, "no frame 4")
    Test.Equal({ animator.Clip, Game.Stats().Entities }, { nil, 1 })
  end)

  it("keeps its place when the sheet is saved, and the sheet when that is damaged", function()
    local animator = spawn({ Sheet = sheet(tag()), Clip = "go" })
    Test.Step(7)
    sheet(tag(), 1)
    Test.Step()
    expect(50, 50, BLUE)
    support.save("assets/sheet.json", '{\n"frames": [')
    Test.ExpectError("assets/sheet.json:2")
    Test.Equal(frames(animator, 4), "2 2 2 3")
  end)

  it("logs a missing sheet once, and starts when it appears", function()
    local animator = spawn({ Sheet = "assets/sheet.json" })
    spawn({ Sheet = "assets/sheet.json", Clip = "go" }).Entity:Destroy()
    animator:Play("go")
    Test.Step(3)
    Test.ExpectError("assets/sheet.json")
    assert(Test.Pixel(50, 50) > 0 and select(2, Test.Pixel(50, 50)) == 0, "the placeholder is magenta")
    sheet(tag())
    Test.Step()
    expect(50, 50, RED)
    Test.Step(6)
    expect(50, 50, GREEN)
  end)

  it("is the same after a snapshot", function()
    spawn({ Sheet = sheet(tag('"direction": "reverse"')), Clip = "go" })
    cells({ Clip = "hit" })
    cells({})
    Test.Step(7)
    local snapshot = Scene.Snapshot()
    assert(Scene.Load(snapshot))
    Test.Step()
    Test.Equal(Scene.Snapshot(), snapshot)
    Test.Equal(Entity.Find("it"):GetComponent("Animator").Frame, 2)
  end)
end)
