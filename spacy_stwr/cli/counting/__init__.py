"""The commands that count: stats, cast, network and cues."""
