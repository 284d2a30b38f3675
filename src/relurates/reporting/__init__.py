"""What people read: the report page, the closing summary, the plan, and results loaded into pandas."""
