-- Chooses the files that `neap pack` takes, and refuses a game that could not start from them.
local files = require "neap.files"
local game_file = require "neap.player.game_file"
local scripts = require "neap.scripts"
local settings = require "neap.settings"

local packing = {}

local FOLDERS = { "assets", "scripts" }

---@param path string
---@return boolean
local function is_backup(path) return path:find("~$") ~= nil or path:find("/#[^/]*#$") ~= nil end

---@param path string
---@return string? problem
local function syntax_problem(path)
  local source, why = files.read_text(path)
  return source and select(2, scripts.compile(path, source)) or why
end

---@return string[] paths Raises with every problem, a line each.
function packing.list_files()
  local paths, packed, problems = {}, {}, { unpack(settings.problems) }
  for _, folder in ipairs(FOLDERS) do
    for _, path in ipairs(files.list(folder)) do
      if not is_backup(path) then
        paths[#paths + 1], packed[path] = path, true
        if path:find("^scripts/.*%.lua$") then problems[#problems + 1] = syntax_problem(path) end
      end
    end
  end
  if not paths[1] then error("there is no game to pack: nothing is in assets/ or scripts/", 0) end

  for _, named in ipairs(game_file.first_files(settings)) do
    if not packed[named.path] then
      local why = files.exists(named.path) and "only assets/ and scripts/ are packed" or "no such file"
      problems[#problems + 1] = ("%s: %s: %s"):format(named.place, named.path, why)
    end
  end
  if problems[1] then error(table.concat(problems, "\n"), 0) end
  return paths
end

return packing
