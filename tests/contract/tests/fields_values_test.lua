-- The values that fields take, and what else an instance may hold.
local support = require "support"
local class, attach = support.class, support.attach
local note, take = support.journal()

local Recorder = support.recorder(note)

describe("fields", function()
  it("have defaults of their own", function()
    local plain = attach(
      class(
        "Plain",
        { f = Field.Float(), i = Field.Int(), b = Field.Bool(), s = Field.String(), v = Field.Vec2(), w = Field.Vec3() }
      )
    )
    Test.Equal({ plain.f, plain.i, plain.b, plain.s, plain.v, plain.w }, { 0, 0, false, "", Vec2(0, 0), Vec3(0, 0, 0) })
    Test.Equal(rawget(plain, "b"), false)
  end)

  it("convert pairs and colours", function()
    local Look = class(
      "Look",
      { tint = Field.Color("#ff000080"), at = Field.Vec2({ 1, 2 }), grid = Field.List(Field.List(Field.Vec2())) }
    )
    local look = attach(Look, { grid = { { { 1, 2 } } } })
    Test.Equal({ look.tint, look.at, look.grid }, { Color(1, 0, 0, 128 / 255), Vec2(1, 2), { { Vec2(1, 2) } } })
    look:SetField("tint", "#00ff00")
    assert(look.tint == Color(0, 1, 0, 1))
  end)

  it("take the whole range of 32 bits", function()
    local count = attach(class("Count", { n = Field.Int(0) }))
    count:SetField("n", -2 ^ 31)
    count:SetField("n", 2 ^ 31 - 1)
    Test.Raises(function() count:SetField("n", -2 ^ 31 - 1) end)
    Test.Raises(function() count:SetField("n", "1") end)
    Test.Raises(function() count:SetField("n", nil) end)
  end)

  it("treat Min, Max and Choices as hints", function()
    local Dial = class("Dial", {
      n = Field.Float(1, { Min = 0, Max = 2 }),
      s = Field.String("a", { Choices = { "a" } }),
      e = Field.Entity(nil, { FormerName = "x" }),
    })
    local dial = attach(Dial, { n = 5, s = "b" })
    Test.Equal({ dial.n, dial.s }, { 5, "b" })
  end)

  it("take hints second on a list", function()
    local Route = class("Route", { points = Field.List(Field.Int(), { FormerName = "old" }) })
    Test.Equal(attach(Route, { old = { 1 } }).points, { 1 })
  end)

  it("prefer the present name to the former", function()
    local Door = class("Door", { width = Field.Float(1, { FormerName = "size" }) })
    local door = attach(Door, { size = 2, width = 3 })
    Test.Equal({ door.width, door.size }, { 3 })
  end)

  it("read nil from an entity field that was cleared", function()
    local Link = class("Link", { to = Field.Entity() })
    local link = attach(Link, { to = Entity.Spawn({}) })
    link.to = nil
    Test.Equal({ link.to, link:GetField("to") }, {})
    Test.Raises(function() link:SetField("to", link) end, "to")
    Test.Raises(function() link:SetField("to", "id") end, "to")
  end)

  it("set an undeclared key as it is, without a warning from Lua", function()
    local data = {}
    assert(attach(Recorder, { data = data }).data == data)
    Test.Equal(Test.Logs(), {})
  end)

  it("leave instances free to use ordinary names", function()
    local Free = class("Free", { PrePhysics = function() note("tick") end, Hear = function() note("hear") end })
    local free = attach(Free)
    for _, key in ipairs({
      1,
      2,
      0,
      "id",
      "_id",
      "slot",
      "_slot",
      "class",
      "_class",
      "entity",
      "_entity",
      "scope",
      "_scope",
      "state",
      "_state",
      "Name",
      "Type",
      "enabled",
      "_enabled",
      "_alive",
    }) do
      Test.Equal({ key, free[key] }, { key })
      free[key] = "mine"
    end
    Test.Step()
    free.Entity:SendMessage("Hear")
    free.Entity:Destroy()
    Test.Step()
    Test.Equal({ take(), #free }, { "tick hear", 2 })
  end)
end)
