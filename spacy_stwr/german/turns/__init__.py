"""Turns that a text gives with a speaker's label, as plays, interviews and records do."""
