"""What to fetch next, and when. Nothing here knows Scrapy.

A crawl talks to ``frontier.Frontier`` in the types of ``entries``. The state is in a ``store``,
either SQLite or Redis, and the rules are in the other modules, one for each subject.
"""
