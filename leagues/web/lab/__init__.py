"""The gauntlet, the counter search and the balance report."""
