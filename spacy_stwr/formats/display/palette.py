"""The colours of the types and of characters, the same on the page, in plots and in a terminal."""

from spacy_stwr.schema import DIRECT, FREE_INDIRECT, INDIRECT, REPORTED

# These remain distinct under simulated red-green colour blindness, even as pale tints, because they
# differ in lightness. A type is never shown by colour alone.
COLOURS = {DIRECT: "#2a9df4", INDIRECT: "#e69f00", FREE_INDIRECT: "#8a3ab9", REPORTED: "#009e60"}
# The nearest of a terminal's 256 colours that are legible on light and dark backgrounds.
TERMINAL_COLOURS = {DIRECT: 33, INDIRECT: 172, FREE_INDIRECT: 134, REPORTED: 35}
# For characters, ordered by their number of words. The name is always shown with the colour.
CHARACTER_COLOURS = (
    *("#c8503c", "#2f7fc1", "#d99a12", "#2e9470", "#8e5bb5"),
    *("#d96aa2", "#27a5b8", "#8a9a22", "#9a6a3a", "#5560c4"),
)
OTHERS_COLOUR = "#8c877d"
