-- Events: subscribers hear them at once, and awaiting tasks at the next drain.
local chain = require "neap.tasks.chain"
local check = require "neap.check"
local guard = require "neap.guard"
local tree = require "neap.tasks.tree"

local state = guard.state

---@class neap.Event: neap.Chain Its links are subscriptions.
---@field awaiters neap.Chain?
---@field serial integer Of its newest subscription.

---@class neap.Subscription
---@field event neap.Event
---@field fn function|false False once it has ended.
---@field serial integer
---@field next neap.Subscription|false

local events = {}

local HANDLE = { __name = "Event" }

---@return Event
function events.new()
  return setmetatable({ _event = { first = false, last = false, serial = 0 } }, HANDLE) --[[@as Event]]
end

---@param value any
---@return neap.Event?
function events.record_of(value) return getmetatable(value) == HANDLE and value._event or nil end

---@param event neap.Event
---@param fn function
---@return neap.Subscription
function events.subscribe(event, fn)
  event.serial = event.serial + 1
  local subscription = { event = event, fn = fn, serial = event.serial, next = false }
  chain.append(event, subscription)
  return subscription
end

---@param subscription neap.Subscription
function events.unsubscribe(subscription)
  if not subscription.fn then return end
  subscription.fn = false
  chain.remove(subscription.event, subscription)
end

---Those who subscribe or begin to await meanwhile hear the next one.
---@param self any
---@param ... any
function events.fire(self, ...)
  local event = events.record_of(self) or check.bad_self("Event:Fire", self)
  local depth = guard.enter("Event:Fire")
  if event.awaiters and event.awaiters.first then tree.notify(event.awaiters, tree.pack(...)) end
  local subscription, newest = event.first, event.serial
  while subscription and subscription.serial <= newest do
    local fn = subscription.fn
    if fn then
      local ok, report = xpcall(fn, guard.trace, ...)
      if not ok then guard.report("a subscriber", report) end
    end
    subscription = subscription.next
  end
  state.depth = depth
end

local MEMBERS = { Fire = true }

function HANDLE.__index(_, key) return key == "Fire" and events.fire or check.unknown("Event", key, MEMBERS) end

function HANDLE.__newindex(_, key)
  if MEMBERS[key] then check.fail("Event.%s is read-only", key) end
  check.unknown("Event", key, MEMBERS)
end

return events
