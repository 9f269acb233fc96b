"""Find who speaks to whom.

The built-in engine finds the `mentions` of people, joins them into people (`linking`), and then
decides the speaker and the addressee of each stretch (`dialogue`). `attribution.py` runs these
steps. A "person" here is a number, and becomes a Character only at the end. A "given" character is
one that the user has supplied. Offsets count the units of `text.py`, unless noted otherwise.
"""
