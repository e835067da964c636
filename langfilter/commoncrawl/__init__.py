"""``langfilter commoncrawl``: fetching only the records that Common Crawl's index names."""
