-- The records of scopes and tasks are half of all that a reload would look through, and only a few of their entries can
-- lead to anything of the game's. So the walk passes them by, and is given those entries instead.
local task = require "neap.tasks.task"

local shortcuts = {}

---Calls `fn` for each task of a scope.
---@param scope neap.Scope
---@param fn fun(node: neap.Task)
function shortcuts.each_task(scope, fn)
  local node = scope.first
  while node do
    fn(node)
    if node.first then
      node = node.first
    else
      while not node.next and node.parent do
        node = node.parent --[[@as neap.Task]]
      end
      node = node.next
    end
  end
end

---Also replaces each task's own function, so call it once the old ones are no longer needed.
---@param replacements table
---@return table[] passed
---@return any[] roots
function shortcuts.through_tasks(replacements)
  local passed, roots, passed_count, root_count = {}, {}, 0, 0

  ---@param record table
  local function pass(record)
    passed_count = passed_count + 1
    passed[passed_count] = record
  end

  ---@param value any
  local function keep(value)
    if not value then return end
    root_count = root_count + 1
    roots[root_count] = value
  end

  ---@param node neap.Task
  local function shorten(node)
    local is_busy = node.defers or node.awaiters or node.awaiting or node.incoming or node.cause or node.group
    if is_busy or node.status ~= "running" or not node.thread then return keep(node) end
    node.fn = replacements[node.fn] or node.fn
    pass(node)
    keep(node.thread) -- Its stack holds its function too.
    local bookmark = node.bookmark
    if bookmark and (bookmark.steps[1] or bookmark.earlier or bookmark.outcome) then keep(bookmark) end
  end

  local scope = task.scopes.first
  while scope do
    pass(scope)
    keep(scope.registrations)
    shortcuts.each_task(scope, shorten)
    scope = scope.next
  end
  return passed, roots
end

return shortcuts
