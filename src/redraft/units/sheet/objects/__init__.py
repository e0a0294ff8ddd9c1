"""What sits on the cells: tables, filters, rules, notes, links, charts, pictures and pivot tables.

Each is a feature (features.py), so following inserts, merging and exporting need no code here. These modules write
and read the XML of each kind, and keep it true to the cells at the moments that hooks.py names.
"""
