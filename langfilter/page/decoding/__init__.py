"""From bytes to characters: the true encoding, and text that is written as escapes."""
