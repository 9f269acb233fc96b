"""Learn from a person's corrections, and say truly whether that helped."""
