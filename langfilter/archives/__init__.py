"""Reading stored pages and texts, and filtering them into an output folder."""
