"""Work that outlasts a request: jobs that workers lease, and an outbox for what leaves the server."""
