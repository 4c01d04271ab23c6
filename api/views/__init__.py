"""Views only translate: a request into a call of a service or selector, and its result into a reply."""
