local support = require "support"
local attach = support.attach

local Unit = Behaviour("Unit")
Unit.speed = Field.Float(1.5)
Unit.lives = Field.Int(3)
Unit.armed = Field.Bool(true)
local Scout = Behaviour("Scout", Unit)
Scout.home = Field.Vec2(Vec2(1, 2))
Scout.axis = Field.Vec3(Vec3(0, 0, 1))
Scout.call = Field.String("hi")
Scout.tint = Field.Color("#ff0000")
Scout.boss = Field.Entity()
Scout.route = Field.List(Field.Vec2())

describe("fields", function()
  it("lists fields in declaration order, base class first", function()
    local scout, listed = attach(Scout), {}
    for i = 1, scout:FieldCount() do
      listed[i] = scout:GetFieldName(i) .. ":" .. scout:GetFieldType(i)
    end
    Test.Equal(
      table.concat(listed, " "),
      "speed:float lives:int armed:bool home:vec2 axis:vec3 call:string tint:color boss:entity route:list"
    )
  end)

  it("gives each instance its own values, before OnInitialized", function()
    function Scout:OnInitialized() self.seen = self.speed end
    local one, two = attach(Scout, { speed = 4, armed = false, home = { 5, 6 } }), attach(Scout)
    table.insert(one.route, Vec2(1, 1))
    Test.Equal({ one.seen, one.armed, two.seen, two.armed, #two.route }, { 4, false, 1.5, true, 0 })
    assert(one.home == Vec2(5, 6) and two.home == Vec2(1, 2) and two.boss == nil)
  end)

  it("shares one value between the table and the accessors", function()
    local scout = attach(Scout)
    scout.lives = 7
    scout:SetField(1, 9.25)
    scout:SetField("boss", scout.Entity)
    Test.Equal({ scout:GetField(2), scout:GetField("lives"), scout.speed }, { 7, 7, 9.25 })
    assert(scout.boss == scout.Entity)
    scout:SetField("boss", nil)
    assert(scout.boss == nil)
  end)

  it("checks types, and names the field", function()
    local scout = attach(Scout)
    Test.Raises(function() scout:SetField("speed", "fast") end, "speed")
    Test.Raises(function() scout:SetField("lives", 1.5) end, "lives")
    Test.Raises(function() scout:SetField("lives", 2 ^ 31) end, "lives")
    Test.Raises(function() scout:GetField(10) end)
    Test.Raises(function() attach(Scout, { armed = 1 }) end, "armed")
    Test.Raises(function() attach(Scout, { route = { "north" } }) end, "route")
    Test.Equal({ scout.speed, scout.lives }, { 1.5, 3 })
  end)
end)
