"""Who speaks each turn, and to whom, once every mention has its person."""
