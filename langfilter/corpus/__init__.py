"""An output folder: records, duplicates, shards, WARC files, the summary and the report."""
