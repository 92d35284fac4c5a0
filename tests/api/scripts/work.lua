return { nothing = function() end }
