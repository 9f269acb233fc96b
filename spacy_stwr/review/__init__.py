"""Correcting a text in the browser: the edits, their history and file, the server and its page."""
