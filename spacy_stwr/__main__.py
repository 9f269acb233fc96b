"""`python -m spacy_stwr`."""

import sys

from spacy_stwr.cli import main

if __name__ == "__main__":
    sys.exit(main())
