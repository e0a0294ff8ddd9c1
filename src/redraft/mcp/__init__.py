"""The Model Context Protocol: a dozen tools over the operations that an agent needs."""
