"""The back office: Django admin for staff, and the log of what they do."""
