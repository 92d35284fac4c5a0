-- Tasks: coroutines in a tree below their scope. This module starts, resumes and ends them.
--
-- Ending has two steps. A task first gets its final status, and stops waiting. It is then unwound: its `Defer`s run and
-- its awaiters are told. One that is still running its code, or is above one that is, is unwound when that code stops.
local chain = require "neap.tasks.chain"
local check = require "neap.check"
local coroutines = require "neap.tasks.coroutines"
local describe = require("neap.native.sleepers").describe
local guard = require "neap.guard"
local registry = require "neap.world.registry"
local stats = require "neap.stats"
local waits = require "neap.tasks.waits"

local resume, yield, running_thread = coroutine.resume, coroutine.yield, coroutine.running
local rawequal, state = rawequal, guard.state

---@class neap.Task: neap.Waiter, neap.Chain Its links are its children.
---@field status "running"|"done"|"failed"|"cancelled"
---@field thread thread|false False for a job, for the group of a Race or the like, and once it is unwound.
---@field fn function|false
---@field scope neap.Scope|false
---@field parent neap.Task|false
---@field previous neap.Task|false
---@field next neap.Task|false
---@field beneath boolean Its code is running, beneath that of a task that it started.
---@field waits_for string|false The call that it waits in.
---@field label string? "OnSimulate", a step's name, a job's function.
---@field origin string? The line that spawned it.
---@field bookmark neap.Bookmark?
---@field deadline any? When its Tween ends, in ticks.
---@field defers function[]?
---@field awaiters neap.Chain? Of neap.Awaiting.
---@field awaiting neap.Awaiting?
---@field outcome neap.Outcome? How it ended.
---@field incoming neap.Outcome? What it is to be resumed with.
---@field cause neap.Outcome? The failure that was last raised in it.
---@field group neap.Group? The Race or the like that it is a member of.
---@field unwinding boolean?
---@field on_cancel function? Of a job.

---@class neap.Awaiting
---@field task neap.Task
---@field list neap.Chain
---@field next neap.Awaiting|false

---@class neap.Outcome Values, or a failure.
---@field count integer
---@field [integer] any
---@field failed boolean?
---@field problem any What was raised.
---@field traceback string?
---@field doing string?
---@field owed integer? How many are yet to be given the failure. If the last is cancelled instead, it is logged.

local task = {}

-- A script cannot get hold of these, so they tell the engine's yields and returns from its own.
local WAIT, RETURNED = waits.SIGNAL, {}
local CANCELLED = { count = 2, nil, "cancelled" }
local MAX_STARTING, MAX_STARTING_IN_A_RUNAWAY = 200, 4

---Only with 64-bit references is it known where an object keeps its contents.
local CAN_FETCH = require("ffi").abi("gc64")

local live, starting, refusals = 0, 0, 0
stats.provide("Tasks", function() return live end)

---The scopes that are not cancelled or still have tasks; neap.tasks.scopes keeps it.
---@type neap.Chain
task.scopes = { first = false, last = false }

---@param ... any
---@return neap.Outcome
function task.pack(...) return { count = select("#", ...), ... } end

---@return neap.Task? current Nil in a hook, a message or a subscriber, even when a task caused it.
function task.current()
  local current = state.task
  return current and state.task_depth == state.depth and current or nil
end

---@param node neap.Task
---@return boolean running Whether its code has begun a step and not ended it.
function task.is_running(node) return node == state.task or node.beneath end

---@param call string
---@return neap.Task current Raises unless it can wait.
function task.waiter(call)
  local current = state.task
  if not current or state.task_depth ~= state.depth or coroutines.in_use and current.thread ~= running_thread() then
    check.fail("%s: only a task can wait; start one with Scope:Spawn", call)
  end
  return current --[[@as neap.Task]]
end

---@param outcome neap.Outcome
local function report(outcome)
  outcome.owed = nil
  guard.report(outcome.doing, guard.text(outcome.problem) .. outcome.traceback)
end

---Notes that one of those who were to be given a failure never will be.
---@param outcome neap.Outcome
function task.forgo(outcome)
  if not outcome.owed then return end
  outcome.owed = outcome.owed - 1
  if outcome.owed == 0 then report(outcome) end
end

---@param waiting neap.Task
local function stop_waiting(waiting)
  waits.cancel(waiting)
  if waiting.awaiting then chain.remove(waiting.awaiting.list, waiting.awaiting) end
  local incoming = waiting.incoming
  waiting.awaiting, waiting.incoming = nil, nil
  if incoming then task.forgo(incoming) end
end

---Has each awaiter of a task or an event resumed in the next drain.
---@param awaiters neap.Chain
---@param outcome neap.Outcome
function task.notify(awaiters, outcome)
  local link = awaiters.first
  awaiters.first, awaiters.last = false, false
  while link do
    link.task.awaiting, link.task.incoming = nil, outcome
    if outcome.owed then outcome.owed = outcome.owed + 1 end
    waits.soon(link.task)
    link = link.next
  end
end

---@param ended neap.Task
local function run_defers(ended)
  local defers = ended.defers
  ended.defers = nil
  for i = defers and #defers or 0, 1, -1 do
    guard.call("a Defer", defers[i]) ---@diagnostic disable-line: need-check-nil
  end
end

---@param ended neap.Task
local function detach(ended)
  local holder = ended.parent or ended.scope
  if holder then chain.remove(holder, ended) end
  ended.parent, ended.next = false, false
end

---Unwinds a task that has no children left and is not running.
---@param ended neap.Task
local function unwind(ended)
  ended.unwinding = true
  if ended.thread then live = live - 1 end
  ended.thread, ended.fn, ended.cause = false, false, nil
  run_defers(ended)
  local scope, outcome, group = ended.scope, ended.outcome or CANCELLED, ended.group
  detach(ended)
  ended.scope, ended.group = false, nil
  if ended.on_cancel and ended.status == "cancelled" then ended.on_cancel() end
  if ended.awaiters then task.notify(ended.awaiters, outcome) end
  if group and ended.status ~= "cancelled" then group.hear(group, ended, outcome) end
  task.forgo(outcome)
  if scope and scope.cancelled and not scope.first then scope.close(scope) end
end

---@param node neap.Task
---@return boolean
local function can_unwind(node)
  return node.status ~= "running" and not (node.first or task.is_running(node) or node.unwinding)
end

---Unwinds the task, and then each above it that only waited for that.
---@param node neap.Task|false
local function unwind_upwards(node)
  while node and can_unwind(node) do
    local parent = node.parent
    unwind(node)
    node = parent
  end
end

---Lists the tasks below a task or a scope: children before parents, and the newest sibling first.
---@param holder neap.Chain
---@return neap.Task[]
function task.descendants(holder)
  local found, stack = {}, { holder.first or nil }
  while stack[1] do
    local node = table.remove(stack)
    found[#found + 1] = node
    stack[#stack + 1] = node.next or nil
    stack[#stack + 1] = node.first or nil
  end
  for i = 1, math.floor(#found / 2) do
    found[i], found[#found + 1 - i] = found[#found + 1 - i], found[i]
  end
  return found
end

---Cancels everything below a task or a scope. All of it is marked before any `Defer` runs.
---@param holder neap.Chain
function task.cancel_children(holder)
  if not holder.first then return end
  local nodes = task.descendants(holder)
  for _, node in ipairs(nodes) do
    if node.status == "running" then node.status = "cancelled" end
    stop_waiting(node)
  end
  for _, node in ipairs(nodes) do
    if can_unwind(node) then unwind(node) end
  end
end

---@param cancelled neap.Task
function task.cancel(cancelled)
  if cancelled.status ~= "running" then return end
  cancelled.status = "cancelled"
  stop_waiting(cancelled)
  task.cancel_children(cancelled)
  unwind_upwards(cancelled)
end

---Ends a task with its values. Its children outlive it, unless that decides the group that it is in.
---@param finished neap.Task
---@param outcome neap.Outcome
local function finish(finished, outcome)
  if finished.status ~= "running" then return end
  finished.status, finished.outcome = "done", outcome
  if finished.group and finished.group.missing == 1 then task.cancel_children(finished) end
  while finished.first and not finished.unwinding do
    local child = finished.first
    chain.remove(finished, child)
    chain.append(finished.parent or finished.scope --[[@as neap.Chain]], child)
    child.parent = finished.parent
  end
  unwind_upwards(finished)
end

---@param finished neap.Task
---@param ... any
function task.finish(finished, ...) finish(finished, task.pack(...)) end

---@param failed neap.Task
---@param problem any
---@return neap.Outcome
local function failure_of(failed, problem)
  local traceback = failed.thread and guard.traceback(problem, failed.thread) or ""
  if failed.origin then traceback = traceback .. "\n    spawned at " .. failed.origin end
  local cause = failed.cause
  if cause and rawequal(cause.problem, problem) then traceback = cause.traceback:sub(1, 4000) .. traceback end
  local scope, label = failed.scope, failed.label
  local doing = scope and scope.describe and scope.describe(scope, failed) or label or "a task"
  return { count = 0, failed = true, problem = problem, traceback = traceback, doing = doing, owed = 1 }
end

---Ends a task with an error, which is logged unless an awaiter gets it.
---@param failed neap.Task
---@param problem any
function task.fail(failed, problem)
  if failed.status ~= "running" then return end
  failed.status, failed.outcome = "failed", failure_of(failed, problem)
  stop_waiting(failed)
  task.cancel_children(failed)
  unwind_upwards(failed)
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
    if not ok then report(failure_of(stopped, signal)) end
    stop_waiting(stopped)
    unwind_upwards(stopped)
  elseif ok then
    finish(stopped, outcome)
  else
    task.fail(stopped, signal)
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
local function body(fn, arguments) return RETURNED, task.pack(fn(unpack(arguments, 1, arguments.count))) end

---Runs `fn` in a new task up to its first wait, unless that was born cancelled.
---@param new neap.Task
---@param fn function
---@param ... any
function task.start(new, fn, ...)
  if new.status ~= "running" then return end
  new.thread, new.fn, live = coroutine.create(body), fn, live + 1
  if state.depth == 0 and not state.task then state.turn = state.turn + 1 end
  local outer = starting
  starting = outer + 1
  step(new, fn, task.pack(...))
  starting = outer
end

---A task that something else ends, with `finish` or `fail`. `task.handle` gives what scripts hold.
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

---@param current neap.Task
---@param awaited { awaiters: neap.Chain?, unwinding: boolean?, outcome: neap.Outcome? } A task or an event.
function task.await(current, awaited)
  if current.status ~= "running" then return end
  if awaited.unwinding then
    current.incoming = awaited.outcome or CANCELLED
    return waits.soon(current)
  end
  awaited.awaiters = awaited.awaiters or { first = false, last = false }
  current.awaiting = { task = current, list = awaited.awaiters, next = false }
  chain.append(awaited.awaiters, current.awaiting)
end

---@return neap.Task[] tasks Every live one of every scope, parents first, with the groups between them.
function task.all()
  local all, scope = {}, task.scopes.first
  while scope do
    local below = task.descendants(scope)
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
local function cancel_handle(self) task.cancel(task.record_of(self) or check.bad_self("Task:Cancel", self)) end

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
