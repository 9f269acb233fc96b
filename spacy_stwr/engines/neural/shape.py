"""What `spacy_stwr.Neural.v1` and `.v2` predict, in the order of their stored weights.

The names are spelled out, because they must never grow with the schema. A change is `.v3`.
"""

TYPES = ("direct", "indirect", "free_indirect", "reported")
MEDIA = ("speech", "thought", "writing")
ROLES = ("frames", "cues", "speakers")
TIERS = (*TYPES, *(f"nested_{name}" for name in TYPES))
CHANNELS = (
    *TIERS,
    *(f"{tier}_start" for tier in TIERS),
    *(f"{tier}_end" for tier in TIERS),
    "continues",
    *MEDIA,
    "nonfactual",
    *ROLES,
)
COLUMN = {channel: column for column, channel in enumerate(CHANNELS)}
