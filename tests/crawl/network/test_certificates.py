import ssl

import pytest
import trustme

from tests.commands import ROOT, crawl, records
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
