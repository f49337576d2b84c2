"""Lessons on the command line: checking, printing and linking them, and publishing them with the site."""

import json
import shutil
from pathlib import Path

import pytest
from teacher import TeacherTab

from metrics_ui import cli
from metrics_ui.hosts.browser import prerender, site
from metrics_ui.hosts.browser.runtime import contents
from metrics_ui.pages.published import PUBLISHED

LESSON = Path(__file__).parent / "stored/draft.lesson.toml"
SENTENCE = "两天平均差了 1.5 度。"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A site built here has only its home page and its lessons."""

    def build(report):
        scripts = prerender.Scripts("assets", [], "worker.js")
        pages = [prerender.page_files(name, scripts) for name in ("", *PUBLISHED)]
        return {path: html.encode() for files in pages for path, html in files.items()}

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(site, "build", build)
    monkeypatch.setattr(prerender, "_svg", lambda drawing: "<svg></svg>")
    for name in "Week 3.lesson.toml", "第四讲.toml":
        shutil.copy(LESSON, name)
    Path("faulty.toml").write_bytes(LESSON.read_bytes().replace(b"{{score}}", b"{{scor}}"))
    yield tmp_path
    PUBLISHED.clear()


def test_a_published_lesson_is_a_page_that_is_listed_written_in_advance_and_shipped(folder):
    assert (
        cli.main(["site", "--out", "out", "--lesson", "Week 3.lesson.toml", "--lesson", "第四讲.toml"]) == 0
    )
    home = (folder / "out/index.html").read_text(encoding="utf-8")
    for name in "lesson-week-3", "lesson-第四讲":
        html = (folder / "out" / name / "index.html").read_text(encoding="utf-8")
        assert SENTENCE in html and "<title>误差 · " in html and f'href="./{name}/?lang=en"' in home
    (shipped,) = [text for path, text in contents.app().items() if path.endswith("published.json")]
    assert list(json.loads(shipped)) == ["lesson-week-3", "lesson-第四讲"]

    tab = TeacherTab("learn")
    tab.press(do="go", page="lesson-week-3")
    assert tab.address == "lesson-week-3?lang=en#stop=1"
    tab = TeacherTab("lesson-%E7%AC%AC%E5%9B%9B%E8%AE%B2/")
    assert SENTENCE in tab.html
    tab.press(do="copy_lesson")
    assert tab.lessons[0]["title"] == "误差"


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("faulty.toml", "Part 1 (“两天的气温”)"),
        ("absent.toml", "Cannot read"),
        ("第四讲.toml", "same address"),
    ],
)
def test_a_faulty_file_stops_the_build(folder, capsys, file, said):
    assert cli.main(["site", "--out", "out", "--lesson", "第四讲.toml", "--lesson", file]) == 1
    assert said in capsys.readouterr().err and not (folder / "out").exists()


def test_the_lesson_command_checks_prints_and_links(folder, capsys):
    assert cli.main(["lesson", "faulty.toml", "--out", "out", "--lang", "zh"]) == 1
    assert "第 1 部分" in capsys.readouterr().err and not (folder / "out").exists()
    assert cli.main(["lesson", "Week 3.lesson.toml", "--out", "out", "--link", "https://example.org/m"]) == 0
    assert SENTENCE in TeacherTab(capsys.readouterr().out.strip().removeprefix("https://example.org/m/")).html
    for name in "week-3.handout.html", "week-3.answers.html":
        assert SENTENCE in (folder / "out" / name).read_text(encoding="utf-8")
