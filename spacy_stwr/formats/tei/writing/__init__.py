"""The parts of the TEI writer."""
