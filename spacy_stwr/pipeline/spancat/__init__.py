"""What spaCy's stock `spancat` needs in order to find stretches."""
