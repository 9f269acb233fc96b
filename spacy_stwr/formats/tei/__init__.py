"""TEI: read an edition's text and markup, and write stretches into the edition itself."""
