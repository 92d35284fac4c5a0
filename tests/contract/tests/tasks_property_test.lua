-- Random trees of every call, cancelled, failed and destroyed at random moments, also from inside tasks and cleanups.
local support = require "support"

local function play(seed)
  math.randomseed(seed)
  local random = math.random
  local Owner = support.class("Owner", {})
  local owners, tasks, runs, event = {}, {}, {}, Event()
  local faults, budget, steps = {}, 600, 0

  local function fault(text) faults[#faults + 1] = text end
  local function pick(list) return list[random(#list)] end

  local start

  local function meddle()
    local choice, owner = random(10), pick(owners)
    if choice <= 3 and tasks[1] then
      pick(tasks):Cancel()
    elseif choice == 4 then
      owner.Entity:Destroy()
    elseif choice == 5 and owner.IsAlive then
      owner.Enabled = not owner.Enabled
    elseif choice == 6 then
      event:Fire()
    elseif choice == 7 then
      start(owner)
    end
  end

  local function body(owner, scope, parent, is_member)
    return function()
      local run = { defers = 0, parent = parent, members = {} }
      runs[#runs + 1] = run
      if is_member then table.insert(parent.members, run) end
      scope:Defer(function()
        run.defers = run.defers + 1
        for _, member in ipairs(run.members) do
          if member.defers == 0 then fault("a parent was unwound before its child") end
        end
        if random(6) == 1 then meddle() end
        if random(30) == 1 then error("planned, in a Defer") end
      end)

      local function member() return body(owner, scope, run, true) end
      local waits = {
        function() scope:Delay(random(0, 4) / 60) end,
        function() scope:NextFrame() end,
        function() scope:Await(tasks[1] and random(2) == 1 and pick(tasks) or event) end,
        function()
          scope:Every(0.01, function() return random(3) > 1 end)
        end,
        function() scope:Tween({ x = 0 }, { x = 1 }, 0.03) end,
        function() scope:Race(member(), member()) end,
        function() scope:All(member(), member()) end,
        function() scope:Timeout(random(0, 4) / 60, member()) end,
        function() scope:Step("step", member()) end,
      }

      for _ = 1, random(0, 4) do
        budget = budget - 1
        if budget < 0 then return end
        local choice = random(12)
        if choice == 1 then error("planned") end
        if choice == 2 then meddle() end
        if choice == 3 then table.insert(tasks, scope:Spawn(body(owner, scope, run))) end

        local frame = Time.FrameCount
        local ok, why = pcall(pick(waits))
        steps = steps + 1
        if not ok and not (why:find("planned") or why:find("await itself")) then fault(why) end
        if run.defers > 0 then fault("a task ran after its Defer") end
        if Time.FrameCount > frame and (scope.IsCancelled or not owner.IsAlive) then
          fault("a task outlived its owner")
        end
        for _, child in ipairs(run.members) do
          if child.defers == 0 then fault("a member was left running") end
        end
      end
    end
  end

  function start(owner)
    local scope = random(2) == 1 and owner.Scope or owner.EnabledScope
    table.insert(tasks, scope:Spawn(body(owner, scope)))
    local cleanup = { defers = 0 }
    runs[#runs + 1] = cleanup
    scope:RegisterCleanup(function()
      cleanup.defers = cleanup.defers + 1
      if random(10) == 1 then meddle() end
    end)
  end

  for _ = 1, 60 do
    owners[#owners + 1] = support.attach(Owner)
    start(owners[#owners])
    start(pick(owners))
    meddle()
    Test.Step()
  end
  for _, owner in ipairs(owners) do
    owner.Entity:Destroy()
  end
  Test.Step(2)

  for _, run in ipairs(runs) do
    if run.defers ~= 1 then fault("a Defer or a cleanup ran " .. run.defers .. " times") end
  end
  for _, task in ipairs(tasks) do
    if task.Status == "running" then fault("a task is still running") end
  end
  Test.Equal({ seed, faults[1], Game.Stats().Tasks }, { seed, nil, 0 })
  assert(steps > 50)
end

describe("random trees of tasks", function()
  for batch = 0, 3 do
    it("end cleanly, with seeds from " .. batch * 10, function()
      for seed = batch * 10, batch * 10 + 9 do
        play(seed)
      end
      for _, entry in ipairs(Test.Logs()) do
        if entry.Level == "error" then Test.ExpectError("planned") end
      end
    end)
  end
end)
