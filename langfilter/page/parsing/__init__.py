"""From characters to a document: its tree, its blocks of text and its links."""
