"""The Django apps. Each has its models, its services (writes) and its selectors (reads)."""
