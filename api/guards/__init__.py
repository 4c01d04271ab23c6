"""What stands between the open internet and the services: rate limits, and doing a request only once."""
