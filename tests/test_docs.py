"""The manual's examples run, and its links and lists are true."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from editing import send, value, visited

from metrics_core.registry import METRICS
from metrics_ui import cli

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("README*.md"), *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in text_of(page)], ids=lambda page: page.name
)
def test_examples_give_what_they_show(page):
    # doctest would take a closing fence for a line of output.
    examples = doctest.DocTestParser().get_doctest(
        text_of(page).replace("```", ""), {}, page.name, str(page), 0
    )
    outcome = doctest.DocTestRunner().run(examples)
    assert outcome.attempted and not outcome.failed


def anchors(page):
    headings = re.findall(r"^#+ (.+)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)


def test_the_manual_names_every_metric():
    manual = "".join(text_of(page) for page in PAGES)
    assert [name for name in METRICS if not re.search(f"`{name}[`(]", manual)] == []


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def commands(*pages):
    lines = [line for page in pages for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line.rstrip("&\\"), comments=True) for line in lines]


# `--metrics` changes the catalogue, so test_own_metrics.py runs it in processes of its own.
COMMANDS = {tuple(c) for c in commands(*PAGES) if c[0] == "worked-metrics" and "--metrics" not in c}


@pytest.mark.parametrize("command", sorted(COMMANDS), ids=" ".join)
def test_commands_run(command, tmp_path, monkeypatch, capsys):
    (tmp_path / "predictions.csv").write_text("y_true,y_pred\n0,0\n1,2\n2,1\n0,0\n1,0\n2,1\n")
    (tmp_path / "hyp.txt").write_text("the cat lay down\n")
    (tmp_path / "ref.txt").write_text("the cat sat down\n")
    (tmp_path / "week3.lesson.toml").write_bytes((ROOT / "tests/stored/draft.lesson.toml").read_bytes())
    monkeypatch.setattr("metrics_ui.cli.site.PUBLISHED", {})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "_serve", lambda options: print("serving"))
    monkeypatch.setattr("metrics_ui.hosts.browser.site.build", lambda report: {"index.html": b""})
    assert cli.main(command[1:]) == 0
    said = {"explain": "4/15", "worksheet": "key.html", "site": "The site is in", "lesson": "no faults"}.get(
        command[1], "serving"
    )
    assert ("0.35355" if "corpus_bleu" in command else said) in "".join(capsys.readouterr())


def test_the_pasted_snippet_opens_its_metric():
    visit = visited("max_error")
    send(visit, {"do": "paste_table", "text": blocks(ROOT / "docs/your-data.md", "python")[0]})
    assert (visit.page, value(visit.metric_page(visit.page).editor)) == ("f1_score", 0.6)


def test_the_two_readmes_match():
    english, chinese = [ROOT / name for name in ("README.md", "README.zh.md")]
    assert commands(english) == commands(chinese) and blocks(english, "pycon") == blocks(chinese, "pycon")
    facts = [
        set(re.findall(r"docs/[\w-]+|(?<![\w.])\d[\d,.]*\d", text_of(page), re.ASCII))
        for page in (english, chinese)
    ]
    assert facts[0] == facts[1]
