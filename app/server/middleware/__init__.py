"""What a request passes before it reaches a route: the log, where it comes from, its key, and the limits."""
