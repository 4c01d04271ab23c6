"""E-mail to players who ask for it, when a stage opens or finishes."""
