-- Who holds each ticket of the C queue (engine/core/waits.h). Every resumption and posted call comes back through here.
local C = require "neap.c"
local context = require "neap.context"
local frame = require "neap.frame"
local guard = require "neap.guard"

local queue, state = context.engine.waits, guard.state
local wait_now, wait_after, wait_since = C.neap_waits_now, C.neap_waits_after, C.neap_waits_since
local handed, set_note = C.neap_waits_handed, C.neap_waits_set_note
local run_sleepers = require("neap.native.sleepers").run

---@class neap.Waiter
---@field ticket integer|false
---@field unscaled boolean Whether its time goes on in still frames.
---@field note (userdata|false)? From neap.native.sleepers, for a task that may take the quick path.
---@field wake fun(waiter: any) Called in the drain.

local waits = {}

local holders = {} ---@type table<integer, neap.Waiter|false>

---@param waiter neap.Waiter
---@param ticket integer
local function hold(waiter, ticket)
  waiter.ticket, holders[ticket] = ticket, waiter
end

---Wakes it in the next drain.
---@param waiter neap.Waiter
function waits.soon(waiter) hold(waiter, wait_now(queue, waiter.unscaled)) end

---@param waiter neap.Waiter
---@param seconds number
function waits.after(waiter, seconds)
  local ticket = wait_after(queue, waiter.unscaled, seconds)
  waiter.ticket, holders[ticket] = ticket, waiter
  if waiter.note then set_note(queue, ticket, waiter.note) end
end

---@param waiter neap.Waiter
---@param origin any From `waits.ticks`.
---@param seconds number
function waits.since(waiter, origin, seconds) hold(waiter, wait_since(queue, waiter.unscaled, origin, seconds)) end

---@param waiter neap.Waiter
---@return any ticks Its clock's present time, as a 64-bit integer.
function waits.ticks(waiter) return waiter.unscaled and context.clock.unscaled_ticks or context.clock.ticks end

---@param waiter neap.Waiter
function waits.cancel(waiter)
  local ticket = waiter.ticket
  if not ticket then return end
  waiter.ticket, holders[ticket] = false, false
  C.neap_waits_cancel(queue, ticket)
end

---@param waiter neap.Waiter
---@return number? seconds Nil unless it holds a ticket; 0 once that is queued.
function waits.seconds_left(waiter) return waiter.ticket and C.neap_waits_seconds_left(queue, waiter.ticket) or nil end

---@param post { fn: function, count: integer, [integer]: any }
local function run_post(post) guard.call("a posted call", post.fn, unpack(post, 1, post.count)) end

---Queues a call for the next drain, still or not. Its error is logged.
---@param fn function
---@param ... any
function waits.post(fn, ...)
  waits.soon({ ticket = false, unscaled = true, wake = run_post, fn = fn, count = select("#", ...), ... })
end

---Hears why a task that the quick path resumed has stopped, unless it was to sleep again. neap.tasks.task sets it.
---@type fun(stopped: any, ok: boolean, signal: any, detail: any, call: string?)
waits.on_stop = nil

---Called by the drain.
---@param count integer
function waits.resume(count)
  local index = 0
  while index < count do
    local ticket, ok, signal, detail, call = handed(queue, index), nil, nil, nil, nil
    local waiter = holders[ticket] --[[@as any]]
    if waiter and waiter.note then
      state.task_depth = state.depth
      index, ticket, ok, signal, detail, call = run_sleepers(index, holders, state)
      waiter = ok ~= nil and state.task or holders[ticket]
      state.task = false
    end
    if waiter then
      holders[ticket], state.turn = false, state.turn + 1
      if waiter.ticket == ticket then waiter.ticket = false end
      if ok == nil then
        waiter.wake(waiter)
      else
        waits.on_stop(waiter, ok, signal, detail, call)
      end
    end
    index = index + 1
  end
end

---A Lua table never shrinks by itself, so the holders move to a new one when most have left.
function waits.trim()
  if not C.neap_waits_trim(queue) then return end
  local kept = {}
  for ticket, waiter in next, holders do
    kept[ticket] = waiter or nil
  end
  holders = kept
end

frame.on("end", waits.trim)

return waits
