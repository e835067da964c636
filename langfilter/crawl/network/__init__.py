"""Between Scrapy's downloader and the open web: what may be reached, and how it is read."""
