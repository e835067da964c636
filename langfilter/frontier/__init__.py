"""What to fetch next, and when. Nothing here knows Scrapy."""
