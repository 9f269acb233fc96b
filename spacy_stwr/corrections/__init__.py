"""Manual corrections in a record: how they are recognised, merged, compared and moved."""
