-- Finds a game's test files, and runs and reports one case. bindings/c/player/test.c gives each a session of its own.
local cases = require "neap.testing.cases"
local files = require "neap.files"
local game_file = require "neap.player.game_file"
local guard = require "neap.guard"
local journal = require "neap.testing.journal"
local log = require "neap.log"
local player = require "neap.player"
local settings = require "neap.settings"

local runner = {}

local ENTRIES_SHOWN = 20

---@param path string
---@return boolean
local function is_in_another_game(path)
  local folder = ""
  for name in path:gmatch("[^/]*/") do
    folder = folder .. name
    if folder ~= "tests/" and files.exists(folder .. game_file.PATH) then return true end
  end
  return false
end

---@return string paths Each ended by a zero. Raises when the game's settings are bad.
function runner.list_files()
  if settings.problem then error(settings.problem, 0) end
  local paths = {}
  for _, path in ipairs(files.list("tests")) do
    if path:find("_test%.lua$") and not is_in_another_game(path) then paths[#paths + 1] = path .. "\0" end
  end
  return table.concat(paths)
end

---@param text string
local function write_indented(text) io.stdout:write("    ", text:gsub("\n", "\n    "), "\n") end

---@param entries neap.testing.Entry[]
---@param first integer
---@param last integer
---@param label string? Each entry's level unless given.
local function write_entries(entries, first, last, label)
  for i = first, last do
    write_indented((label or entries[i].level) .. ": " .. entries[i].text)
  end
  local left_out = #entries - (last - first + 1)
  if left_out > 0 then write_indented(("(and %d more)"):format(left_out)) end
end

---@param title string
---@param problem string? What was raised.
---@return boolean passed
local function report(title, problem)
  local unclaimed = journal.unclaimed()
  local passed = not problem and not unclaimed[1]
  io.stdout:write(passed and "ok    " or "FAIL  ", title, "\n")
  if passed then return true end

  if problem then write_indented(problem) end
  write_entries(unclaimed, 1, math.min(#unclaimed, ENTRIES_SHOWN), "unclaimed error")
  local others = {}
  for _, entry in ipairs(journal.entries()) do
    if entry.level ~= "error" then others[#others + 1] = entry end
  end
  write_entries(others, math.max(1, #others - ENTRIES_SHOWN + 1), #others)
  return false
end

---The case is over, so it can neither claim these nor fail by them; but its author should hear of them.
---@param level string
---@param text string
local function show_teardown_error(level, text)
  if level == "error" then io.stderr:write("    in the teardown after that case: ", text, "\n") end
end

---@param path string
---@param declared neap.testing.Case[]
---@return string keys Of the cases that the filter keeps, each ended by a zero.
local function select_cases(path, declared)
  local filter, keys = player.options.filter or "", {}
  for _, case in ipairs(declared) do
    if (path .. ": " .. case.name):find(filter, 1, true) then keys[#keys + 1] = case.key .. "\0" end
  end
  return table.concat(keys)
end

---@param declared neap.testing.Case[]
---@param key string
---@return string? problem
local function run_case(declared, key)
  for _, case in ipairs(declared) do
    if case.key == key then
      local ok, problem = xpcall(case.body, guard.trace)
      return not ok and guard.text(problem) or nil
    end
  end
  return "the file did not declare this case when it ran again; names must be the same each time"
end

---It would end the whole run without a count, and maybe with the status of success.
local function refuse_exit() error("os.exit: a test cannot end the run; a game ends with Game.Quit", 2) end

---Runs the file from its top, and then the first case that is left.
---@param path string
---@param left string? What the last call for this file gave; nil at first.
---@return boolean? passed Nil when the file has no case to run.
---@return string left Empty when the file is done.
function runner.run_next(path, left)
  local scripts = require "neap.scripts"
  rawset(_G.os, "exit", refuse_exit)
  scripts.add_folder("tests")
  local loaded, problem = xpcall(scripts.run_file, guard.trace, path)
  local declared = cases.close()
  if not loaded and not left then return report(path, guard.text(problem)), "" end

  local key, rest = (left or select_cases(path, declared)):match("^(%Z+)%z(.*)")
  if not key then return nil, "" end
  local title = path .. ": " .. key:gsub("^%d+ ", "")
  local passed = report(title, not loaded and guard.text(problem) or run_case(declared, key))
  log.listen(show_teardown_error)
  return passed, rest
end

return runner
