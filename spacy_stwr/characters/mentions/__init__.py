"""Where a text names or describes people, before they are told apart."""
