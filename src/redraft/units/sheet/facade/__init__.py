"""The `workbook` that scripts call. Workbook, Sheet and Range are each put together from mixins over base.py."""
