"""What anyone who can see a league may read: its stages, diagrams, replays and rules."""
