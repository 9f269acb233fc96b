"""How the weights of `stwr_characters` are learned. Only this package needs torch."""
