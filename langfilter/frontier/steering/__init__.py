"""Which URLs are worth a request first, and which belong to a trap."""
