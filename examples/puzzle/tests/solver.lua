local board = require "board"

---The keys of a shortest solution, by breadth-first search.
return function(rows)
  local layout = board.parse(rows)
  local queue, seen = { { state = layout.start, keys = {} } }, {}
  for _, node in ipairs(queue) do
    if board.isSolved(layout, node.state) then return node.keys end
    for way in pairs(board.WAYS) do
      local state = board.move(layout, node.state, way)
      local name = state and state.docker .. " " .. table.concat(state.crates, " ")
      if name and not seen[name] then
        seen[name] = true
        local keys = { unpack(node.keys) }
        table.insert(keys, way:lower())
        table.insert(queue, { state = state, keys = keys })
      end
    end
  end
  error("it cannot be solved")
end
