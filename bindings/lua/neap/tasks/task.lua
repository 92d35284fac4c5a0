-- Starts tasks, resumes them and has them wait. neap.tasks.tree ends them.
local chain = require "neap.tasks.chain"
local check = require "neap.check"
local coroutines = require "neap.tasks.coroutines"
local describe = require("neap.native.sleepers").describe
local guard = require "neap.guard"
local registry = require "neap.world.registry"
local tree = require "neap.tasks.tree"
local waits = require "neap.tasks.waits"

local resume, yield, running_thread = coroutine.resume, coroutine.yield, coroutine.running
local rawequal, state = rawequal, guard.state

local task = {}

-- A script cannot get hold of these, so they tell the engine's yields and returns from its own.
local WAIT, RETURNED = {}, {}
local MAX_STARTING, MAX_STARTING_IN_A_RUNAWAY = 200, 4

---Only with 64-bit references is it known where an object keeps its contents.
local CAN_FETCH = require("ffi").abi("gc64")

local starting, refusals = 0, 0

---The scopes that are not cancelled or still have tasks; neap.tasks.scopes keeps it.
---@type neap.Chain
task.scopes = { first = false, last = false }

---@return neap.Task? current Nil in a hook, a message or a subscriber, even when a task caused it.
function task.current()
  local current = state.task
  return current and state.task_depth == state.depth and current or nil
end

---@param call string
---@return neap.Task current Raises unless it can wait.
function task.waiter(call)
  local current = state.task
  if not current or state.task_depth ~= state.depth or coroutines.in_use and current.thread ~= running_thread() then
    check.fail("%s: only a task can wait; start one with Scope:Spawn", call)
  end
  return current --[[@as neap.Task]]
end

---Deals with whatever made a task's code stop, other than a plain wait.
---@param stopped neap.Task
---@param ok boolean
---@param signal any WAIT, RETURNED, an error, or what a script yielded.
---@param outcome any
local function settle(stopped, ok, signal, outcome)
  if ok and not rawequal(signal, WAIT) and not rawequal(signal, RETURNED) then
    ok, signal = false, "the task's coroutine was yielded by something else than its scope"
  end
  if stopped.status ~= "running" then
    tree.catch_up(stopped, ok, signal)
  elseif ok then
    tree.finish_with(stopped, outcome)
  else
    tree.fail(stopped, signal)
  end
end

---@param scope neap.Scope
---@return boolean
local function owner_is_gone(scope) return scope.slot ~= 0 and not registry.component_is_alive(scope.slot) end

---@param current neap.Task
---@return boolean may False once it is cancelled or its owner is destroyed: then it must stop at its next wait.
function task.may_go_on(current)
  return current.status == "running" and not owner_is_gone(current.scope --[[@as neap.Scope]])
end

---@param stopped neap.Task
---@param ok boolean
---@param signal any
---@param detail any
---@param call any
local function on_stop(stopped, ok, signal, detail, call)
  if not rawequal(signal, WAIT) or stopped.status ~= "running" then return settle(stopped, ok, signal, detail) end
  if call ~= stopped.waits_for then
    stopped.waits_for, stopped.note = call, false
  end
  if not detail then return end
  if not stopped.note then
    local scope = stopped.scope --[[@as neap.Scope]]
    stopped.note = describe(stopped.thread, call, CAN_FETCH and (scope.owner or scope) or nil, scope.handle)
  end
  waits.after(stopped, detail)
end
waits.on_stop = on_stop

---Runs a task's code up to its next wait.
---@param stepped neap.Task
---@param fn function? For its first step.
---@param arguments neap.Outcome?
local function step(stepped, fn, arguments)
  if registry.any_destroyed and not task.may_go_on(stepped) then return end
  local outer, outer_depth, depth, thread = state.task, state.task_depth, state.depth, stepped.thread --[[@as thread]]
  state.task, state.task_depth = stepped, depth
  if outer then outer.beneath = true end
  local ok, signal, detail, call
  if fn then
    ok, signal, detail, call = resume(thread, fn, arguments)
  else
    ok, signal, detail, call = resume(thread)
  end
  state.task, state.task_depth, state.depth = outer, outer_depth, depth
  if outer then outer.beneath = false end
  on_stop(stepped, ok, signal, detail, call)
end
task.step = step

---Makes a task that has no code of its own yet.
---@param scope neap.Scope|false
---@param parent neap.Task|false
---@return neap.Task
function task.new(scope, parent)
  ---@type neap.Task
  local new = {
    status = "running",
    thread = false,
    fn = false,
    scope = scope,
    parent = parent,
    first = false,
    last = false,
    previous = false,
    next = false,
    beneath = false,
    ticket = false,
    unscaled = scope and scope.class and scope.class.flat.Unscaled or false,
    wake = step,
    waits_for = false,
    note = false,
  }
  if parent and parent.bookmark then new.bookmark = parent.bookmark end
  if not scope then return new end
  if scope.cancelled or owner_is_gone(scope) or parent and parent.status ~= "running" then
    new.status, new.scope, new.parent, new.unwinding = "cancelled", false, false, true
  else
    chain.append(parent or scope, new)
  end
  return new
end

---Raises if one more task cannot be started from here: each that is starting takes up the C stack.
---@param call string
function task.check_room(call)
  if starting == 0 then refusals = 0 end
  -- Tasks that each start two would take for ever to meet the limit on every branch.
  if starting < (refusals < MAX_STARTING and MAX_STARTING or MAX_STARTING_IN_A_RUNAWAY) then return end
  refusals = refusals + 1
  check.fail("%s: past the limit of %d tasks started inside one another", call, MAX_STARTING)
end

---@param fn function
---@param arguments neap.Outcome
---@return table signal
---@return neap.Outcome
local function body(fn, arguments) return RETURNED, tree.pack(fn(unpack(arguments, 1, arguments.count))) end

---Runs `fn` in a new task up to its first wait, unless that was born cancelled.
---@param new neap.Task
---@param fn function
---@param ... any
function task.start(new, fn, ...)
  if new.status ~= "running" then return end
  new.thread, new.fn, tree.live = coroutine.create(body), fn, tree.live + 1
  if state.depth == 0 and not state.task then state.turn = state.turn + 1 end
  local outer = starting
  starting = outer + 1
  step(new, fn, tree.pack(...))
  starting = outer
end

---A task that something else ends, with `tree.finish` or `tree.fail`. `task.handle` gives what scripts hold.
---@param label string
---@param on_cancel function? Must not call game code.
---@return neap.Task
function task.external(label, on_cancel)
  local new = task.new(false, false)
  new.label, new.origin, new.on_cancel = label, check.where(), on_cancel
  return new
end

---Stops the running task's code until it is stepped again.
---@param call string
---@param seconds number? Has it stepped after this long.
function task.suspend(call, seconds) return yield(WAIT, seconds, call) end

---Gives the values that the running task was resumed with, or raises the failure.
---@param current neap.Task
---@return any ...
function task.receive(current)
  local outcome = current.incoming --[[@as neap.Outcome]]
  current.incoming = nil
  if not outcome.failed then return unpack(outcome, 1, outcome.count) end
  outcome.owed, current.cause = nil, outcome
  error(outcome.problem, 0)
end

---@return neap.Task[] tasks Every live one of every scope, parents first, with the groups between them.
function task.all()
  local all, scope = {}, task.scopes.first
  while scope do
    local below = tree.descendants(scope)
    for i = #below, 1, -1 do
      all[#all + 1] = below[i]
    end
    scope = scope.next
  end
  return all
end

local HANDLE = { __name = "Task" }

---@param value any
---@return neap.Task? record If the value is a script's task.
function task.record_of(value) return getmetatable(value) == HANDLE and value._task or nil end

---@param record neap.Task
---@return Task handle What scripts hold.
function task.handle(record)
  return setmetatable({ _task = record }, HANDLE) --[[@as Task]]
end

---@param self any
local function cancel_handle(self) tree.cancel(task.record_of(self) or check.bad_self("Task:Cancel", self)) end

local MEMBERS = { Status = true, Cancel = true }

function HANDLE.__index(self, key)
  if key == "Status" then return self._task.status end
  return key == "Cancel" and cancel_handle or check.unknown("Task", key, MEMBERS)
end

function HANDLE.__newindex(_, key)
  if MEMBERS[key] then check.fail("Task.%s is read-only", key) end
  check.unknown("Task", key, MEMBERS)
end

function HANDLE.__tostring(self) return "task (" .. self._task.status .. ")" end

return task
