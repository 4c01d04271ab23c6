"""The lab: a player's gauntlets, counter searches and balance reports, as jobs."""
