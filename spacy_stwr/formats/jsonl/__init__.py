"""JSON Lines, the format that holds all of a record."""
