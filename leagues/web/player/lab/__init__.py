"""The lab's forms and results."""
