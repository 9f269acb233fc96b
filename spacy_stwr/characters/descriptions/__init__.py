"""Whom each description means, such as \"der Alte\" or \"die Ministerin\"."""
