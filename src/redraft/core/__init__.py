"""Ids, snapshots, changes and merging. No I/O, and nothing about Office."""
