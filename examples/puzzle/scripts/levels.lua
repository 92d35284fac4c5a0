-- # is a wall, - the deck, . a berth, $ a crate, * a crate on a berth, and @ the docker. `par` is the fewest moves.
---@type { name: string, par: integer, rows: string[] }[]
return {
  {
    name = "First shift",
    par = 3,
    rows = {
      "#######",
      "#@-$-.#",
      "#######",
    },
  },
  {
    name = "Round the corner",
    par = 6,
    rows = {
      "######",
      "#----#",
      "#@$--#",
      "###--#",
      "  #-.#",
      "  ####",
    },
  },
  {
    name = "Already stowed",
    par = 12,
    rows = {
      " ######",
      "##----#",
      "#@-$*-#",
      "#-#--##",
      "#---.# ",
      "###### ",
    },
  },
  {
    name = "Crossed lines",
    par = 22,
    rows = {
      "#######",
      "#.---.#",
      "#-#$#-#",
      "#--$--#",
      "#--@--#",
      "#######",
    },
  },
  {
    name = "The narrow hold",
    par = 24,
    rows = {
      "########",
      "#---#--#",
      "#-$---.#",
      "#-$-#--#",
      "#@--#-.#",
      "########",
    },
  },
  {
    name = "Full load",
    par = 43,
    rows = {
      "########",
      "#--#---#",
      "#-$--$-#",
      "#-#.#--#",
      "#-$..-@#",
      "#---#--#",
      "#####   ",
    },
  },
}
