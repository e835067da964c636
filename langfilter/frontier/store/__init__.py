"""Where the frontier keeps its state: SQLite on one machine, or Redis for several workers."""
