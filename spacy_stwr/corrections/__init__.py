"""What a person has made of a record, and how it is kept. Every command and format asks here."""
