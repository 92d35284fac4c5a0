-- More functions for Jobs.Run, and a place for their posts.
local chores = { heard = {} }

function chores.Hear(...) table.insert(chores.heard, { ... }) end
function chores.Echo(...) return ... end
function chores.GiveFunction() return 1, { print } end
function chores.PostFunction() GameThread.Post(print) end
function chores.Random() return math.random() end
function chores.Read(global, key) return _G[global][key] end
function chores.Warn(text) Log.Warning(text) end

function chores.Count(n)
  for i = 1, n do
    GameThread.Post("chores", "Hear", i)
  end
  return "counted"
end

function chores.Forever()
  GameThread.Post("chores", "Hear", "began")
  while true do
    pcall(string.gsub, ("x"):rep(100), ".", string.upper)
  end
end

function chores.Keys(t)
  local keys = {}
  for key in pairs(t) do
    keys[#keys + 1] = key
  end
  return keys
end

return chores
