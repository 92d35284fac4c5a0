-- Whom a message reaches, and whom it does not.
local support = require "support"
local class, attach = support.class, support.attach
local note, take = support.journal()

describe("messages", function()
  local Ear = class("Ear", { Hear = function(self, ...) note(self.label .. select("#", ...)) end })

  it("reach a disabled behaviour by InvokeMessage alone, and never a destroyed one", function()
    local ear = attach(Ear, { label = "e", Enabled = false })
    Test.Equal({ ear.Entity:SendMessage("Hear"), ear:InvokeMessage("Hear"), take() }, { 0, true, "e0" })
    ear:Destroy()
    Test.Equal({ ear:InvokeMessage("Hear"), take() }, { false, "" })
  end)

  it("do not reach an inactive branch, and are counted", function()
    local root = Entity.Spawn({
      Children = {
        { Active = false, Children = { { Components = { { Type = Ear, label = "off" } } } } },
        { Components = { { Type = Ear, label = "on" } } },
      },
    })
    Test.Equal({ root:BroadcastMessage("Hear"), Scene.Broadcast("Hear", nil), take() }, { 1, 1, "on0 on1" })
  end)

  it("skip who was destroyed or added on the way", function()
    local entity = Entity.Spawn({})
    entity:AddComponent(class("Meddler", {
      Hear = function(self)
        self:GetComponent(Ear):Destroy()
        entity:AddComponent(Ear, { label = "new" })
      end,
    }))
    entity:AddComponent(Ear, { label = "old" })
    Test.Equal({ entity:SendMessage("Hear"), take() }, { 1, "" })
  end)

  it("reach a child once though a receiver moves it", function()
    local root = Entity.Spawn({ Children = { {}, {} } })
    local a, b = unpack(root:Children())
    a:AddComponent(class("Mover", {
      Hear = function()
        note("a")
        a:SetParent(b)
      end,
    }))
    b:AddComponent(Ear, { label = "b" })
    root:BroadcastMessage("Hear")
    Test.Equal(take(), "a b0")
  end)

  it("reach a behaviour of the same tree from OnEnable", function()
    local Caller = class("Caller", { OnEnable = function(self) note(self.Entity:SendMessage("Hear")) end })
    Entity.Spawn({ Components = { { Type = Ear, label = "e" }, { Type = Caller } } })
    Test.Equal(take(), "e0 1")
  end)

  it("reach an enabled behaviour from OnInitialized", function()
    local Caller = class("Caller", { OnInitialized = function(self) note(self.Entity:SendMessage("Hear")) end })
    Entity.Spawn({ Components = { { Type = Ear, label = "e" }, { Type = Caller } } })
    Test.Equal(take(), "e0 1")
  end)

  it("are never a hook or one of the engine's methods", function()
    local all = {}
    local names =
      { "OnSimulate", "OnDraw", "OnGUI", "OnReload", "OnCollisionEnter", "OnTriggerExit", "OnEnable", "PostPhysics" }
    for _, name in ipairs(names) do
      all[name] = function() end
    end
    local hooked = attach(class("Hooked", all))
    for _, name in ipairs({
      "SetField",
      "InvokeMessage",
      "FieldCount",
      "Scope",
      "Entity",
      "__index",
      "Order",
      unpack(names),
    }) do
      Test.Equal({ name, hooked:InvokeMessage(name), hooked.Entity:SendMessage(name) }, { name, false, 0 })
    end
  end)

  it("keep an error from the caller of InvokeMessage", function()
    local deaf = attach(class("Deaf", { Hear = function() error("pardon") end }))
    Test.Equal({ deaf:InvokeMessage("Hear"), deaf.Enabled }, { true, false })
    support.contains(Test.ExpectError("pardon"), "Hear")
  end)

  it("are posted in order with other calls, with their nils, in a still frame too", function()
    local ear = attach(Ear, { label = "e" })
    Time.Paused = true
    GameThread.Post(note, "a")
    ear.Entity:PostMessage("Hear", nil, nil)
    GameThread.Post(note, "b")
    Test.Step()
    Test.Equal(take(), "a e2 b")
  end)

  it("that send themselves twice meet the limit quickly", function()
    local echo = attach(
      class("Echo", {
        Ping = function(self)
          self.heard = self.heard + 1
          self:InvokeMessage("Ping")
          self:InvokeMessage("Ping")
        end,
      }),
      { heard = 0 }
    )
    echo:InvokeMessage("Ping")
    assert(echo.heard >= 100 and echo.heard < 1000, echo.heard)
    repeat
    until not pcall(Test.ExpectError, "100")
    Test.Equal(attach(Ear, { label = "e" }).Entity:SendMessage("Hear"), 1)
  end)
end)
