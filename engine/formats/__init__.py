"""Who plays whom: the shapes of round robins, brackets and Swiss rounds. `engine.stages` runs them."""
