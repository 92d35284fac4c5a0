---@meta
-- Saves and jobs: plain data, kept on the disk or sent to another thread.

---Named slots in the save folder. They keep plain data, vectors and colours exactly.
---@class Save
Save = {}

---Writes a slot, whole or not at all. Raises for what is not plain data, and for a slot's name that is a path.
---@param slot string
---@param data any Booleans, numbers, strings, vectors, colours, and tables of these with string or number keys.
---@return boolean? ok True, or nil if the disk refused or the slot holds a save from a newer version.
---@return string? message
function Save.Write(slot, data) end

---Reads a slot. A damaged one falls back on the save before it, with a warning.
---@param slot string
---@return any data Nil if there is no save that can be read.
---@return string? message
function Save.Read(slot) end

---Deletes a slot, and the save before it.
---@param slot string
---@return boolean? ok True, or nil if there is no such save or the disk refused.
---@return string? message
function Save.Delete(slot) end

---Gives the slots' names, sorted.
---@return string[] slots
function Save.List() end

---Gives the absolute path of a slot's file, whether or not it exists.
---@param slot string
---@return string? path Nil if the save folder cannot be made.
---@return string? message
function Save.Path(slot) end

---Work on other threads, each with a Lua state of its own.
---@class Jobs
Jobs = {}

---Runs a function of a script module on a worker. Await the task for its results, or cancel it to stop the job.
---@param moduleName string As for `require`.
---@param functionName string
---@param ... any Plain data, vectors and colours, which are copied. So are the results.
---@return Task
function Jobs.Run(moduleName, functionName, ...) end

---The way to the game thread's queue, which drains in step 3 of each frame.
---@class GameThread
GameThread = {}

---Queues a call for the next drain: `Post(fn, ...)`, or from any thread `Post(moduleName, functionName, ...)`, whose
---arguments are copied.
---@param target function|string
---@param ... any
function GameThread.Post(target, ...) end

---Calls `fn` at once and gives its results. On a worker it raises.
---@param fn function
---@param ... any
---@return any ...
function GameThread.Send(fn, ...) end
