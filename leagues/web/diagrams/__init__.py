"""A stage in pictures: its crosstable, bracket, rounds and skill statistics."""
