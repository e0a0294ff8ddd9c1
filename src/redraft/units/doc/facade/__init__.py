"""What scripts call as `document`."""
