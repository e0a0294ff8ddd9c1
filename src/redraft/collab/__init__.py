"""Trunk, Worktrees, merging and who may do what. Content is worked on elsewhere, through `Call.compute`."""
