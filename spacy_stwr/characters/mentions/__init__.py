"""Find where a text names or describes people. `linking` then decides who they are."""
