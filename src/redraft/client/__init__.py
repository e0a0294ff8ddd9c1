"""Reaching a server. It is loaded by every command, so it imports as little as it can."""
