"""Building a sheet, and sparring with it."""
