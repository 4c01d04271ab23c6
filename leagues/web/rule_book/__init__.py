"""The rules, with the numbers in force."""
