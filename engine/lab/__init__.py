"""The lab's tools that work for any game: the gauntlet, odds, and forecasting a coming lineup."""
