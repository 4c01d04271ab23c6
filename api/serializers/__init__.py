"""The shapes of requests and replies. The rules that they must obey live in the services."""
