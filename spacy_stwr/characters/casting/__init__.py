"""Which names are one person, and what each character is called."""
