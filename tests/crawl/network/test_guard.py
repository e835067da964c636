"""Every address here is a loopback server of the test's own, or is never connected to."""

from pathlib import Path
from unittest.mock import Mock

import pytest
from pytest_twisted import ensureDeferred
from scrapy import Request

from langfilter.crawl.network.guard import AddressGuard, PrivateAddress, is_public
from langfilter.crawl.options import CrawlOptions
from tests.commands import assert_refused, crawl, kept_paths, langfilter, records, summary
from tests.resolver import MockResolver
from tests.texts import JAPANESE, japanese, page
from tests.web import linking, redirect


@pytest.mark.parametrize(
    "address",
    "127.8.8.8 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 "
    "::1 :: fc00::1 fe80::1 ::ffff:10.0.0.1 2002:7f00:1::".split(),
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@ensureDeferred
async def test_the_guard_checks_every_answer_for_the_target_and_not_the_proxy():
    from twisted.internet import reactor

    answers = {"public.test": ["93.184.0.1"], "both.test": ["93.184.0.1", "10.0.0.1"]}
    guard = AddressGuard(CrawlOptions(seeds=[], languages=frozenset(), out=Path()), timeout=5)
    meta = {"proxy": "http://127.0.0.1:1"}
    real = reactor.installNameResolver(MockResolver(answers=answers))
    try:
        assert await guard.process_request(Request("http://public.test/", meta=meta)) is None
        with pytest.raises(PrivateAddress, match=r"10\.0\.0\.1"):
            await guard.process_request(Request("http://both.test/", meta=meta))
        # The name now changes its answer, but a connection still gets the one that was checked.
        answers["public.test"] = ["10.0.0.1"]
        found = []
        receiver = Mock(addressResolved=lambda address: found.append((address.host, address.port)))
        reactor.nameResolver.resolveHostName(receiver, "public.test", portNumber=443)
        assert found == [("93.184.0.1", 443)]
    finally:
        reactor.installNameResolver(real)


def test_no_link_redirect_or_sitemap_leads_to_a_private_address_or_a_file(serve, out, tmp_path):
    inner = serve(fallback=lambda hit: page(japanese(len(inner.hits))))
    (secret := tmp_path / "secret.html").write_text(page(japanese(0)), encoding="utf-8")
    site = serve(
        {
            "/robots.txt": f"Sitemap: {inner.named('map.test')}/map.xml",
            "/": linking(JAPANESE, inner.url, inner.named("a.test"), secret.as_uri(), *"abc"),
            "/a": redirect(inner.named("b.test")),
            "/b": redirect(secret.as_uri()),
            "/c": page(f'<meta http-equiv=refresh content="0;url={inner.named("c.test")}">'),
        }
    )
    # Each of these once removed the guard, or brought back Scrapy's handler for files.
    emptied = [
        f"-s{name}={{}}" for name in ("DOWNLOADER_MIDDLEWARES", "DOWNLOAD_HANDLERS", "ADDONS")
    ]
    crawl(out, site.url, "--discover", *emptied)
    assert (inner.hits, kept_paths(out)) == ([], ["/"])
    assert summary(out)["errors"]["private address"] == 5
    crawl(out, site.url, "--discover", "--allow-private")
    assert len(records(out)) == 5


def test_robots_txt_cannot_redirect_to_a_private_address(serve, out):
    inner = serve(fallback="")
    site = serve({"/robots.txt": redirect(inner.url + "/robots.txt"), "/": page(JAPANESE)})
    assert "private address" in crawl(out, site.url).stderr
    assert inner.hits == []


def test_with_the_systems_resolver_only_a_seeds_own_port_is_allowed(serve, out):
    inner, second = serve(fallback=page(japanese(1))), serve({"/": page(japanese(2))})
    first = serve({"/": linking(JAPANESE, inner.named("localhost"))})
    seeds = first.named("localhost"), second.named("localhost")
    langfilter("crawl", *seeds, "--lang", "ja", "--out", out, "--delay", 0, "--max-time", 60)
    assert (len(records(out)), inner.hits) == (2, [])
    assert summary(out)["errors"] == {"private address": 1}


def test_explain_is_guarded_too(serve):
    inner = serve(fallback=page(JAPANESE))
    site = serve({"/": redirect(inner.url)})
    assert_refused(langfilter("explain", site.url), "127.0.0.1")
    assert inner.hits == []


def test_proxy_variables_are_honoured(serve, out):
    inner = serve(fallback=page(japanese(1)))
    site = serve()
    proxy = serve({site.named("a.test") + "/": linking(JAPANESE, inner.named("b.test"))})
    crawl(out, site.named("a.test"), "--discover", env={"http_proxy": proxy.url})
    assert (kept_paths(out), site.hits, inner.hits) == (["/"], [], [])
    assert not any("b.test" in path for path in proxy.paths)
