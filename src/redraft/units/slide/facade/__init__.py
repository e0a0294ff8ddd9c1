"""The Facade that scripts reach as `presentation`."""
