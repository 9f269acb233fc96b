"""From the cast to each stretch's character and addressee."""
