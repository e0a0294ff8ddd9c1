"""What the Facade does to a Book, as Excel would. Each edit checks its input before it writes anything."""
