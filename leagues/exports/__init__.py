"""Results and settings as files for other programs: spreadsheets, JSON, forums and league files."""
