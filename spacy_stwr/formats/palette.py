"""The colours of the types, the same on the page, in plots and in a terminal."""

from spacy_stwr.schema import DIRECT, FREE_INDIRECT, INDIRECT, REPORTED

# From Okabe and Ito's set for colour-blind readers. Colour is never the only sign of a type.
COLOURS = {DIRECT: "#0072b2", INDIRECT: "#e69f00", FREE_INDIRECT: "#cc79a7", REPORTED: "#009e73"}
# The nearest of a terminal's 256 colours that are legible on both light and dark ground.
TERMINAL_COLOURS = {DIRECT: 32, INDIRECT: 172, FREE_INDIRECT: 175, REPORTED: 36}
