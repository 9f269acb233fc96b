"""A teacher's labels for a student."""
