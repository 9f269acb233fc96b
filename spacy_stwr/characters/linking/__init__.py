"""Which mentions mean one and the same person."""
