"""Tools that keep the Japanese catalogue in step with the source. They are not installed."""
