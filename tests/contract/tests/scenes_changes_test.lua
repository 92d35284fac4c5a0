-- Scene changes, kept entities, and overrides of prefabs.
local support = require "support"
local class, attach = support.class, support.attach
local load, round_trip = support.load, support.round_trip
local note, take = support.journal()

local Recorder = support.recorder(note)
local Link = class("Link", { to = Field.Entity(), all = Field.List(Field.Entity()), power = Field.Float(1) })

local function recorded(label) return { Components = { { Type = "Recorder", label = label } } } end

describe("a scene change", function()
  it("closes the old scene, then opens the whole new one", function()
    attach(Recorder, { label = "old", Enabled = false })
    attach(Recorder, { label = "kept" }).Entity:DontDestroyOnLoad()
    Test.Step()
    take()
    load({ Entities = { recorded("a"), recorded("b") } })
    local text = take()
    support.contains(text, "a.OnInitialized b.OnInitialized")
    assert(text:find("old.OnUninitializing") < text:find("a.OnInitialized") and not text:find("Begin"), text)
  end)

  it("goes to the last good scene asked for", function()
    assert(Scene.Load({ Entities = { { Name = "a" } } }))
    assert(Scene.Load({ Entities = { { Name = "b" } } }))
    assert(not Scene.Load("assets/none.json"))
    Test.Step()
    assert(Entity.Find("b") and not Entity.Find("a"))
  end)

  it("reads the table when asked, not when it swaps", function()
    local scene = { Entities = { { Name = "a", Position = { 1, 2 }, Components = { { Type = "Link", power = 2 } } } } }
    assert(Scene.Load(scene))
    local first = scene.Entities[1]
    first.Name, first.Position[1], first.Components[1].power = "b", 9, "bad"
    Test.Step()
    Test.Equal({ Entity.Find("a").Transform.X, Entity.Find("a"):GetComponent(Link).power }, { 1, 2 })
  end)

  it("asked for by the new scene waits for the next frame", function()
    class("Hop", {
      OnInitialized = function()
        note(Time.FrameCount)
        assert(Scene.Reload())
      end,
    })
    Test.SetFile("assets/hop.json", '{ "Entities": [ { "Components": [ { "Type": "Hop" } ] } ] }')
    load("assets/hop.json")
    Test.Step(2)
    Test.Equal(take(), "1 2 3")
  end)

  it("asked for by a teardown happens in that frame", function()
    local function leave() Scene.Load({ Entities = { { Name = "next" } } }) end
    attach(class("Exit", { OnUninitializing = leave })):Destroy()
    Test.Step()
    assert(Entity.Find("next"))
  end)

  it("reloads a table, and has no path for one", function()
    Test.SetFile("assets/a.json", "{}")
    load("assets/a.json")
    load({ Entities = { { Name = "a" } } })
    local first = Entity.Find("a")
    assert(Scene.Reload())
    Test.Step()
    assert(Scene.Path == nil and Entity.Find("a") ~= first and Entity.Find("a"))
  end)

  it("gives the new scene a live scope", function()
    local old = Scene.Scope
    class("Starter", {
      OnInitialized = function()
        Scene.Scope:Spawn(function()
          Scene.Scope:NextFrame()
          note("ran")
        end)
      end,
    })
    old:Spawn(function()
      Scene.Load({ Entities = { { Components = { { Type = "Starter" } } } } })
      old:Delay(2 / 60)
      note("ghost")
    end)
    Test.Step(3)
    Test.Equal({ take(), old.IsCancelled, Scene.Scope.IsCancelled }, { "ran", true, false })
  end)

  it("keeps a kept entity's later children, and not those that left it", function()
    local kept = Entity.Spawn({ Children = { {} } })
    kept:DontDestroyOnLoad()
    local left, joined = kept:Children()[1], attach(Recorder)
    left:SetParent(nil)
    joined.Entity:SetParent(kept)
    Test.Step()
    take()
    load({})
    Test.Equal({ left.IsAlive, joined.IsAlive, take() }, { false, true, "OnRemovingFromScene OnAddedToScene" })
  end)

  it("takes a kept entity that went under an ordinary one", function()
    local kept = Entity.Spawn({})
    kept:DontDestroyOnLoad()
    kept:SetParent(Entity.Spawn({}))
    load({})
    Test.Equal({ kept.IsAlive, Game.Stats().Entities }, { false, 0 })
  end)

  it("lets a kept behaviour find the new scene, and switch itself", function()
    local kept = attach(Recorder)
    kept.Entity:DontDestroyOnLoad()
    Test.Step()
    function Recorder:OnAddedToScene()
      note(Entity.Find("new") ~= nil)
      self.Enabled = false
      note("back")
    end
    take()
    load({ Entities = { { Name = "new" } } })
    Test.Equal(take(), "OnRemovingFromScene true OnDisable back")
  end)

  it("closes once a kept behaviour that is destroyed between scenes", function()
    local kept = attach(Recorder)
    kept.Entity:DontDestroyOnLoad()
    function Recorder:OnRemovingFromScene()
      note("removing")
      self.Entity:Destroy()
    end
    Test.Step()
    take()
    load({})
    Test.Step()
    Test.Equal(take(), "removing OnDisable OnEndSimulation OnUninitializing")
  end)

  it("adds once what the new scene keeps", function()
    function Recorder:OnInitialized() self.Entity:DontDestroyOnLoad() end
    load({ Entities = { recorded("") } })
    Test.Equal(take(), "OnAddedToScene OnEnable")
  end)

  it("keeps hooks paired for what a closing hook spawns and keeps", function()
    attach(class("Leaver", { OnUninitializing = function() attach(Recorder).Entity:DontDestroyOnLoad() end }))
    load({})
    local text = take()
    Test.Equal(select(2, text:gsub("OnAdded", "")) - select(2, text:gsub("OnRemoving", "")), 1)
    Test.Equal(Game.Stats().Entities, 1)
  end)

  it("lets the old scene be read by its closing hooks and its scope's cleanups", function()
    local first = Entity.Spawn({ Position = { 3, 0 } })
    Scene.Scope:RegisterCleanup(function() note(first.Transform.X) end)
    attach(class("Reader", { OnUninitializing = function() note(first.Transform.X) end }))
    load({})
    Test.Equal(take(), "3 3")
  end)

  it("lets the new scene read what the same step 9 tore down", function()
    local old = Entity.Spawn({ Position = { 3, 0 } })
    class("Reader", { OnInitialized = function() note(old.Transform.X) end })
    load({ Entities = { { Components = { { Type = "Reader" } } } } })
    Test.Equal(take(), "3")
  end)

  it("gives a kept body its Exit", function()
    support.block(-9, -9, 9, 9, { IsTrigger = true })
    local ball = support.ball(0, 0, { GravityScale = 0 })
    local counter = ball:AddComponent(support.counter())
    ball:DontDestroyOnLoad()
    Test.Step(2)
    load({})
    Test.Step(2)
    Test.Equal({ counter.heard.OnTriggerEnter, counter.heard.OnTriggerExit }, { 1, 1 })
  end)

  it("returns every failure rather than raising", function()
    Test.SetFile("scripts/Broken.lua", "error('at load')")
    for index, text in ipairs({
      "",
      "[1]",
      "5",
      "null",
      '{ "Entities": 5 }',
      '{ "Entities": [ 5 ] }',
      '{ "Version": "1" }',
      '{ "Version": 0 }',
      '{ "Entites": [] }',
      '{ "Entities": { "Name": "a" } }',
      '{ "Entities": [ { "Components": [ { "Type": "Broken" } ] } ] }',
      '{ "Entities": [ { "Position": [1e999, 0] } ] }',
      '{ "Entities": [ { "Components": [ { "Type": "Tilemap", "Map": "assets/no.tmj" } ] } ] }',
      '{ "Entities": [ { "Components": [ { "Type": "Sprite", "Image": "../x.png" } ] } ] }',
      '{ "Entities": [ { "Components": [ { "Type": "Link", "all": ["nobody"] } ] } ] }',
      '{ "Entities": [ { "Components": [ { "Type": "../x" } ] } ] }',
      '{ "Entities": [ { "Components": [ { "Type": "PolygonCollider", "Points": [[0, 0]] } ] } ] }',
    }) do
      local path = "assets/bad" .. index .. ".json"
      Test.SetFile(path, text)
      local ok, why = Scene.Load(path)
      assert(ok == nil, text)
      support.contains(why, path)
    end
  end)

  it("takes null for a missing reference", function()
    Test.SetFile(
      "assets/a.json",
      '{ "Entities": [ { "Name": "a", "Components": [ { "Type": "Link", "to": null } ] } ] }'
    )
    load("assets/a.json")
    Test.Equal(Entity.Find("a"):GetComponent(Link).to, nil)
  end)
end)

describe("prefabs", function()
  Test.SetFile(
    "assets/base.json",
    [[{ "Name": "base", "Id": "root", "Tag": "t", "Position": [1, 2], "Active": true,
    "Components": [ { "Type": "Link", "to": "arm", "power": 2, "extra": { "n": 1 } },
      { "Type": "Link", "power": 3 } ],
    "Children": [ { "Name": "arm", "Id": "arm", "Components": [ { "Type": "Link", "to": "root" } ] } ] }]]
  )
  Test.SetFile(
    "assets/variant.json",
    [[{ "Prefab": "assets/base.json", "Name": "variant",
    "Components": [ { "Type": "Link", "power": 5 }, { "Type": "Sprite" } ],
    "Children": [ { "Name": "leg", "Id": "leg" } ] }]]
  )

  it("merge through several levels", function()
    local entity = Entity.Spawn(
      "assets/variant.json",
      { Active = false, Components = { { Type = Link, Enabled = false } }, Children = { { Name = "hat" } } }
    )
    local links, children = entity:GetComponents(Link), entity:Children()
    Test.Equal({ entity.Name, entity.Tag, entity.Active, entity.Transform.Y }, { "variant", "t", false, 2 })
    Test.Equal(
      { #links, links[1].power, links[1].Enabled, links[2].power, links[1].to.Name },
      { 2, 5, false, 3, "arm" }
    )
    Test.Equal({ children[1].Name, children[2].Name, children[3].Name }, { "arm", "leg", "hat" })
    assert(Entity.Spawn("assets/variant.json"):GetComponent(Link).Enabled)
  end)

  it("share no undeclared table between copies", function()
    Entity.Spawn("assets/base.json"):GetComponent(Link).extra.n = 2
    Test.Equal(Entity.Spawn("assets/base.json"):GetComponent(Link).extra.n, 1)
  end)

  it("keep inner references when the root gets another Id", function()
    load({
      Entities = {
        { Prefab = "assets/base.json", Id = "one" },
        { Prefab = "assets/base.json", Id = "arm" },
        { Name = "x", Prefab = "assets/base.json", Components = { { Type = "Link", to = "arm" } } },
      },
    })
    local roots = Entity.FindAllWithTag("t")
    assert(roots[1].Id == "one" and roots[1]:Children()[1]:GetComponent(Link).to == roots[1])
    assert(roots[1]:GetComponent(Link).to.Parent == roots[1] and roots[3]:GetComponent(Link).to == roots[2])
    round_trip()
  end)

  it("do not let a scene refer into them", function()
    local ok, why =
      Scene.Load({ Entities = { { Prefab = "assets/base.json" }, { Components = { { Type = "Link", to = "arm" } } } } })
    Test.Equal(ok, nil)
    support.contains(why, "arm")
  end)

  it("take a live entity as an override, in a list too", function()
    local target = Entity.Spawn({})
    local link = Entity.Spawn("assets/base.json", { Components = { { Type = "Link", to = target, all = { target } } } })
      :GetComponent(Link)
    assert(link.to == target and link.all[1] == target)
  end)

  it("add a second component of a type that the overrides name twice", function()
    local entity =
      Entity.Spawn("assets/base.json", { Components = { { Type = "BoxCollider" }, { Type = "BoxCollider" } } })
    Test.Equal(#entity:GetComponents("BoxCollider"), 2)
  end)

  it("name a cycle through children", function()
    Test.SetFile("assets/a.json", '{ "Children": [ { "Prefab": "assets/b.json" } ] }')
    Test.SetFile("assets/b.json", '{ "Children": [ { "Prefab": "assets/./a.json" } ] }')
    Test.Raises(function() Entity.Spawn("assets/a.json") end, "cycle")
  end)

  it("take a Version, and refuse an unknown one", function()
    Test.SetFile("assets/a.json", '{ "Version": 1 }')
    Test.SetFile("assets/b.json", '{ "Version": 7 }')
    Entity.Spawn("assets/a.json")
    Test.Raises(function() Entity.Spawn("assets/b.json") end, "7")
  end)

  it("let an override under the present name beat a former name, and the reverse", function()
    local Door = class("Door", { width = Field.Float(1, { FormerName = "size" }) })
    Test.SetFile("assets/old.json", '{ "Components": [ { "Type": "Door", "size": 2 } ] }')
    Test.SetFile("assets/new.json", '{ "Components": [ { "Type": "Door", "width": 2 } ] }')
    Test.Equal(
      Entity.Spawn("assets/old.json", { Components = { { Type = Door, width = 3 } } }):GetComponent(Door).width,
      3
    )
    Test.Equal(
      Entity.Spawn("assets/new.json", { Components = { { Type = Door, size = 3 } } }):GetComponent(Door).width,
      3
    )
  end)
end)
