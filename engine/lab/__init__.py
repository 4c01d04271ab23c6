"""The lab's tools that work for any game: the gauntlet, and forecasting a coming lineup."""
