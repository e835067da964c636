"""Components such as users write. Each acts on the paths that name it."""

import asyncio
import os
import signal

from scrapy import Request
from scrapy.exceptions import DropItem, IgnoreRequest


def path_of(url):
    return url.rpartition("/")[2]


class Editor:
    async def process_item(self, item, spider=None):
        await asyncio.sleep(0.05)
        match path_of(item["url"]):
            case "edited":
                return {"url": item["url"], "text": item["text"] + "（校正済み）", "topic": "本"}
            case "dropped":
                raise DropItem("unwanted")
            case "broken":
                raise KeyError("topic")
        return item


class Killer:
    def process_item(self, item, spider=None):
        if path_of(item["url"]) == "1":
            os.kill(os.getpid(), signal.SIGKILL)
        return item


class Reissuer:
    def process_request(self, request, spider=None):
        if path_of(request.url) == "ignored":
            raise IgnoreRequest

    def process_response(self, request, response, spider=None):
        path = path_of(request.url)
        if response.status == 401 and path == "copied":
            return request.replace(headers={"Key": "1"}, meta=request.meta | {"mark": "copied"})
        if response.status == 401 and path == "fresh":
            return Request(request.url, headers={"Key": "1"}, meta={"mark": "fresh"})
        if path == "looping":
            return request.copy()
        if mark := request.meta.get("mark"):
            return response.replace(
                body=response.body.replace(b"<title>", f"<title>{mark}".encode())
            )
        return response


class Sifter:
    async def process_spider_output(self, response, result, spider=None):
        path = path_of(response.url)
        async for output in result:
            if path != "sifted":
                yield output
        if response.status == 401 and path == "late":
            yield response.request.replace(headers={"Key": "1"})
        if path == "adding":
            yield Request(response.urljoin("/added"), headers={"Key": "1"})
