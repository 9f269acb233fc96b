"""How the weights of the built-in engine are trained. Only this package needs torch."""
