"""One league after another: starting the next season, and looking back over them all."""
