"""Who speaks to whom: `casting` finds the cast, and `dialogue` gives each stretch its part."""
