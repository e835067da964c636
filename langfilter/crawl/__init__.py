"""The corpus crawler: a Scrapy project that is built on the add-on."""
