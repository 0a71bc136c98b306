"""The running event: what its organiser, screen, phones and tables see and do."""
