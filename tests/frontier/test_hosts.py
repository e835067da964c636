import ast
from dataclasses import fields

from langfilter.frontier.entries import Entry, Failure, Hint, Outcome
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Lane, LaneKey
from tests.commands import ROOT

HOST = Host("http://a.test")
PARTS = HOST.queues, HOST.timing, HOST.health, HOST.answers, Lane(LaneKey(Hint.SEED), 0)


def test_only_the_module_of_a_part_assigns_to_its_fields():
    owned = {each.name for part in PARTS for each in fields(part)}
    for path in (ROOT / "langfilter/frontier").rglob("*.py"):
        if path.parent.name == "hosts":
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                target = node.value if isinstance(node, ast.Subscript) else node
                assert getattr(target, "attr", "") not in owned, f"{path}:{node.lineno}"


def test_a_host_and_an_entry_come_back_as_they_were_stored():
    host = Host("http://a.test")
    host.queues.push(LaneKey(Hint.WARM, "/news/")).count_page(0.5)
    host.timing.note_robots(100, 2)
    host.health.back_off(Failure.OVERLOADED, "HTTP 429", is_robots=True)
    host.answers.note_probe(7)
    assert Host.from_json(host.to_json()) == host
    entry = Entry("http://a.test/", 5, outcome=Outcome.KEPT, failed_runs=1)
    assert Entry.from_json(entry.to_json()) == entry
