return { Of = function(n) return 2 * n end }
