"""The spaCy components, and the steps between a Doc and an engine."""
