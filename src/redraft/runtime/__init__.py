"""One loaded Unit, the sandbox that its scripts run in, and the reference to their API."""
