"""Finding the URLs that a response leads to."""
