local support = require "support"

local Door = Behaviour("Door")
Door.key = Field.Entity()
Door.width = Field.Float(1, { FormerName = "size" })
Door.path = Field.List(Field.Vec2())

function Door:OnInitialized() self.key_name = self.key and self.key.Name end

local function load(scene)
  assert(Scene.Load(scene))
  Test.Step()
end

describe("scenes", function()
  it("resolves references, forwards too, before OnInitialized", function()
    Test.SetFile("assets/hall.json", "\239\187\191" .. [[
      // As typed by hand, and saved with a byte-order mark.
      { "Entities": [
        { "Name": "Door", "Components": [ { "Type": "Door", "key": "k", "size": 3, }, ] },
        { "Name": "Key // not a comment", "Id": "k" }, /* last */
      ] }
    ]])
    load("assets/hall.json")
    local door = Entity.Find("Door"):GetComponent(Door)
    Test.Equal(
      { door.key_name, door.key.Id, door.width, Scene.Path },
      { "Key // not a comment", "k", 3, "assets/hall.json" }
    )
  end)

  it("swaps at the end of the frame, and cancels the scene's scope", function()
    local old, cancelled = Entity.Spawn({}), false
    Scene.Scope:RegisterCleanup(function() cancelled = true end)
    assert(Scene.Load({ Entities = { { Name = "New" } } }))
    assert(old.IsAlive and not Entity.Find("New"))
    Test.Step()
    assert(not old.IsAlive and Entity.Find("New") and cancelled)
  end)

  it("keeps the running scene when the next one is bad, and says why", function()
    local kept = Entity.Spawn({})
    Test.SetFile("assets/cut.json", '{ "Entities": [\n{ "Name": "a" },\n{ "Name": ')
    Test.SetFile("assets/loop.json", '{ "Prefab": "assets/loop.json" }')
    for scene, cause in pairs({
      ["assets/none.json"] = "assets/none.json",
      ["assets/cut.json"] = "cut.json:3",
      [{ Version = 99, Entities = {} }] = "99",
      [{ Entities = { { Components = { { Type = "Dor" } } } } }] = "Dor",
      [{ Entities = { { Components = { { Type = "Door", key = "nobody" } } } } }] = "nobody",
      [{ Entities = { { Components = { { Type = "Door", width = "wide" } } } } }] = "width",
      [{ Entities = { { Prefab = "assets/loop.json" } } }] = "loop.json",
      [{ Entities = { { Prefab = "../outside.json" } } }] = "outside.json",
    }) do
      local ok, why = Scene.Load(scene)
      Test.Equal(ok, nil)
      support.contains(why, cause)
    end
    Test.Step()
    assert(kept.IsAlive)
  end)

  it("warns of an undeclared key in a file", function()
    Test.SetFile("assets/typo.json", '{ "Components": [ { "Type": "Door", "widht": 2 } ] }')
    Entity.Spawn("assets/typo.json")
    Test.Equal(support.warnings("widht"), 1)
  end)

  it("merges overrides into a prefab, and keeps each copy's references inside it", function()
    Test.SetFile(
      "assets/gate.json",
      [[{
      "Name": "Gate", "Components": [ { "Type": "Door", "width": 2, "key": "own" } ],
      "Children": [ { "Id": "own" } ]
    }]]
    )
    local one = Entity.Spawn("assets/gate.json", { Position = { 5, 0 }, Components = { { Type = "Door", width = 8 } } })
    local two = Entity.Spawn("assets/gate.json")
    Test.Equal({ one.Name, one.Transform.X, #one:GetComponents(Door) }, { "Gate", 5, 1 })
    Test.Equal({ one:GetComponent(Door).width, two:GetComponent(Door).width }, { 8, 2 })
    assert(one:GetComponent(Door).key.Parent == one and two:GetComponent(Door).key.Parent == two)
  end)

  it("restores a snapshot from a save", function()
    local key = support.ball(3, 4, { GravityScale = 0, Mass = 7 })
    key.Name = "Key"
    local door = Entity.Spawn({ Name = "Door" }):AddComponent(Door, { key = key })
    door.width, door.path = 1 / 3, { Vec2(1, 2) }
    assert(Save.Write("quick", Scene.Snapshot()))
    load(Save.Read("quick"))
    local copy = Entity.Find("Door"):GetComponent(Door)
    assert(copy ~= door and copy.key == Entity.Find("Key") and copy.path[1] == Vec2(1, 2))
    Test.Equal({ copy.width, copy.key.Transform.Y, copy.key:GetComponent("RigidBody").Mass }, { 1 / 3, 4, 7 })
  end)
end)

describe("saves", function()
  it("keeps data exactly", function()
    local data = { 0.1 + 0.2, 2 ^ 53, false, [10] = "sparse", ["10"] = "\0\255 한글", at = Vec2(0.1, -2), empty = {} }
    assert(Save.Write("slot", data))
    Test.Equal(Save.Read("slot"), data)
    Test.Equal(Save.List(), { "slot" })
    Save.Delete("slot")
    local missing, why = Save.Read("slot")
    Test.Equal({ missing == nil, type(why) }, { true, "string" })
  end)

  it("refuses what it cannot keep, and leaves the old save", function()
    assert(Save.Write("slot", { gold = 1 }))
    local cycle = {}
    cycle.self = cycle
    Test.Raises(function() Save.Write("slot", cycle) end)
    Test.Raises(function() Save.Write("slot", { print }) end)
    Test.Raises(function() Save.Write("../slot", {}) end)
    Test.Equal(Save.Read("slot"), { gold = 1 })
  end)

  it("falls back on the save before a damaged one", function()
    assert(Save.Write("slot", { gold = 1 }))
    assert(Save.Write("slot", { gold = 2 }))
    assert(io.open(Save.Path("slot"), "wb")):close()
    Test.Equal(Save.Read("slot"), { gold = 1 })
    Test.Equal(support.warnings("slot"), 1)
  end)
end)
