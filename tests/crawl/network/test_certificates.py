import ssl
from types import SimpleNamespace

import pytest
import trustme
from OpenSSL import SSL

from langfilter.crawl.network.handler import _ConnectionCreator, set_tls_options
from tests.commands import ROOT, crawl, needs_posix, records
from tests.texts import japanese, page


@pytest.fixture
def secure(serve):
    """Serve a page of its own at ``host``, with a certificate for ``name``."""
    numbers = iter(range(10))

    def start(authority, name, host):
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(tls)
        return serve({"/": page(japanese(next(numbers)))}, tls=tls).named(host) + "/"

    return start


def test_certificates_are_checked_against_the_bundled_roots_and_the_systems(secure, out, tmp_path):
    bundled, systems = trustme.CA(), trustme.CA()
    bundled.cert_pem.write_to_path(bundle := tmp_path / "bundle.pem")
    systems.cert_pem.write_to_path(tmp_path / "system.pem")
    (tmp_path / "sitecustomize.py").write_text(
        f"import certifi; certifi.where = lambda: {str(bundle)!r}"
    )
    env = {"SSL_CERT_FILE": f"{tmp_path}/system.pem", "PYTHONPATH": f"{ROOT}:{tmp_path}"}
    good = [secure(bundled, "a.test", "a.test"), secure(systems, "b.test", "b.test")]
    bad = [secure(trustme.CA(), "c.test", "c.test"), secure(bundled, "other.test", "d.test")]

    result = crawl(out, *good, *bad, env=env)
    assert sorted(record["url"] for record in records(out)) == good
    assert "bad certificate (2)" in result.stdout
    assert "--insecure" in result.stdout

    crawl(out, *good, *bad, "--insecure", env=env)
    assert sorted(record["url"] for record in records(out)) == good + bad


@needs_posix
def test_roots_in_ssl_cert_dir_are_trusted(secure, out, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "1a2b3c4d.0")
    (tmp_path / "5e6f7a8b.0").symlink_to("removed.pem")
    url = secure(authority, "a.test", "a.test")
    crawl(out, url, env={"SSL_CERT_DIR": str(tmp_path)})
    assert [record["url"] for record in records(out)] == [url]


def test_the_ciphers_of_the_settings_are_used_with_verification(serve, out, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.cert_pem.write_to_path(tmp_path / "root.pem")
    authority.issue_cert("a.test").configure_cert(tls)
    tls.maximum_version = ssl.TLSVersion.TLSv1_2  # Later versions ignore the setting.
    tls.set_ciphers("AES128+ECDHE")
    url = serve({"/": page(japanese(0))}, tls=tls).named("a.test")
    for ciphers, count in [("CHACHA20", 0), ("AES128", 1)]:
        setting = f"DOWNLOADER_CLIENT_TLS_CIPHERS={ciphers}"
        env = {"SSL_CERT_FILE": f"{tmp_path}/root.pem"}
        crawl(out, url, "-s", setting, "--max-time", 2, env=env)
        assert len(records(out)) == count


def test_a_missing_intermediate_certificate_is_named(serve, out, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.cert_pem.write_to_path(tmp_path / "root.pem")
    issued = authority.create_child_ca().issue_cert("a.test")
    (leaf := tmp_path / "leaf.pem").write_bytes(
        issued.private_key_pem.bytes() + issued.cert_chain_pems[0].bytes()
    )
    tls.load_cert_chain(leaf)
    url = serve(tls=tls).named("a.test")
    result = crawl(out, url, env={"SSL_CERT_FILE": f"{tmp_path}/root.pem"})
    assert "sends no intermediate certificate" in result.stdout


def test_a_server_need_not_announce_secure_renegotiation():
    """No server in Python can leave that out, so only the option is checked."""
    connection = SSL.Connection(SSL.Context(SSL.TLS_METHOD))
    verifying = SimpleNamespace(clientConnectionForTLS=lambda protocol: connection)
    assert not set_tls_options(connection, 0) & 0x4
    assert set_tls_options(_ConnectionCreator(verifying).clientConnectionForTLS(None), 0) & 0x4
