local chores = require "chores"
local support = require "support"
local scope = Scene.Scope

local function count(...) return select("#", ...), ... end

local function await(job)
  local results
  scope:Spawn(function() results = { count(pcall(scope.Await, scope, job)) } end)
  while not results do
    Test.Step()
  end
  return unpack(results, 2, results[1] + 1)
end

local function outcome(...) return await(Jobs.Run("chores", ...)) end

describe("a job's values", function()
  it("keep their number, nil included", function()
    Test.Equal({ count(outcome("Echo", nil, "\0\255", nil)) }, { 4, true, nil, "\0\255" })
    Test.Equal({ outcome("Echo", Vec3(1, 2, 3), Color(1, 0, 0.5), -math.huge) }, {
      true,
      Vec3(1, 2, 3),
      Color(1, 0, 0.5),
      -math.huge,
    })
  end)

  it("are copied when the job is started", function()
    local data = { 1 }
    local job = Jobs.Run("chores", "Echo", data)
    data[1] = 2
    Test.Equal({ await(job) }, { true, { 1 } })
  end)

  it("are refused by their path, at the script's line", function()
    local cycle = { list = {} }
    cycle.list[1] = cycle
    Test.Raises(
      function() Jobs.Run("chores", "Echo", 1, cycle) end,
      "Jobs.Run: argument 4.list[1] is a table that holds"
    )
    Test.Raises(function() Jobs.Run("chores", "Echo", { on = print }) end, "jobs_mail_test.lua:")
    Test.Raises(function() Jobs.Run(chores, "Echo") end, "module's name")
    Test.Raises(function() Jobs.Run("chores", chores.Echo) end, "function's name")
    support.contains(select(2, outcome("GiveFunction")), "result 2[1] is a function")
  end)
end)

describe("a job's error", function()
  it("names what is missing", function()
    support.contains(select(2, outcome("Ecko")), 'did you mean "Echo"')
    support.contains(select(2, await(Jobs.Run("nowhere", "Echo"))), "nowhere")
  end)

  it("has the worker's line and the line that started it, and is logged if nobody awaits it", function()
    Jobs.Run("work", "Fail")
    Test.FinishJobs()
    Test.Step(2)
    local text = Test.ExpectError("no route")
    support.contains(text, "scripts/work.lua:")
    support.contains(text, "jobs_mail_test.lua:")
  end)

  it("names the game thread for every part of the world", function()
    for _, use in ipairs({ { "Scene", "Scope" }, { "Time", "Now" }, { "Save", "Read" }, { "Jobs", "Run" } }) do
      support.contains(select(2, outcome("Read", use[1], use[2])), "game thread")
    end
    support.contains(select(2, outcome("PostFunction")), "game thread")
  end)
end)

describe("posts", function()
  it("arrive in order before the result, however many there are", function()
    local job, heard_by_then = Jobs.Run("chores", "Count", 10000), nil
    scope:Spawn(function()
      scope:Await(job)
      heard_by_then = #chores.heard
    end)
    Test.FinishJobs()
    Test.Equal(#chores.heard, 0)
    Test.Step(2)
    Test.Equal(heard_by_then, 10000)
    for i, values in ipairs(chores.heard) do
      assert(values[1] == i)
    end
  end)

  it("by name copy their arguments on the game thread too", function()
    local data = { 1 }
    GameThread.Post("chores", "Hear", data)
    GameThread.Post(chores.Hear, data)
    data[1] = 2
    Test.Step()
    Test.Equal(chores.heard, { { { 1 } }, { { 2 } } })
    Test.Raises(function() GameThread.Post(5) end, "GameThread.Post")
    Test.Equal(GameThread.Send(math.max, 1, 2), 2)
  end)

  it("carry a worker's log", function()
    outcome("Warn", "slow going")
    Test.Equal(support.warnings("slow going"), 1)
  end)
end)

describe("workers", function()
  it("go on past jobs that never end, and stop those that are cancelled", function()
    local endless = {}
    for i = 1, 3 do
      endless[i] = Jobs.Run("chores", "Forever")
    end
    Test.Equal({ outcome("Echo", 7) }, { true, 7 })
    for _, job in ipairs(endless) do
      job:Cancel()
    end
    Test.FinishJobs()
    Test.Equal({ await(endless[1]) }, { true, nil, "cancelled" })
  end)

  it("run edited modules, and keep the old code when an edit is broken", function()
    local function answer() return select(2, await(Jobs.Run("edited", "Answer"))) end
    Test.SetFile("scripts/edited.lua", "return { Answer = function() return 1 end }")
    Test.Equal(answer(), 1)
    Test.SetFile("scripts/edited.lua", "return { Answer = function() return 2 end }")
    Test.Step()
    Test.Equal(answer(), 2)
    Test.SetFile("scripts/edited.lua", "return {")
    Test.Step()
    Test.Equal(answer(), 2)
    Test.ExpectError("scripts/edited.lua:1")
  end)

  it("give each job its own random numbers, and pairs its fixed order", function()
    assert(select(2, outcome("Random")) ~= select(2, outcome("Random")))
    Test.Equal({ outcome("Keys", { c = 1, a = 1, b = 1, 1 }) }, { true, { 1, "a", "b", "c" } })
  end)
end)
