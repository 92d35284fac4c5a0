-- Which assets are out of date. An asset may be made of several files, so its keeper marks it when any of them is
-- touched, and whoever shows it hears of that in step 1.
local files = require "neap.files"

local news = {}

---@return fun(path: string) mark
---@return fun(listener: fun(paths: table<string, true>)) on_change There is one listener.
function news.channel()
  local marked = {}
  local function mark(path) marked[path] = true end
  local function on_change(listener)
    files.on_changes(function()
      local paths = marked
      marked = {}
      if next(paths) then listener(paths) end
    end)
  end
  return mark, on_change
end

return news
