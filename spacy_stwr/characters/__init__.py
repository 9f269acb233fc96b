"""Who speaks to whom: from `mentions` through `casting` and `descriptions` to `dialogue`."""
