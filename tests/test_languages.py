"""English and Chinese say the same things."""

import re
from pathlib import Path

import pytest

import metrics_core
from metrics_core.locales import LANGUAGES, files, lookup

ROOT = Path(metrics_core.__file__).parent.parent
CHINESE = re.compile("[\u4e00-\u9fff]")


def flattened(table, prefix):
    for name, value in table.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}.{name}")
        else:
            yield f"{prefix}.{name}", value


def entries(lang):
    tables = {stem: lookup(stem, lang) for stem in files(lang)}
    found = dict(entry for stem, table in tables.items() for entry in flattened(table, stem))
    # A term may have other names, or words to avoid, in only one language.
    # The English sentences of an example are in its record.
    own = r"glossary\.terms\.\w+\.(also|avoid)|example_names\.\w+\.(true|predicted|tokens)"
    return {key: text for key, text in found.items() if not re.match(own, key)}


ENGLISH, IN_CHINESE = entries("en"), entries("zh")


def test_both_have_every_key():
    assert ENGLISH.keys() == IN_CHINESE.keys()


def test_chinese_asks_only_for_facts_that_english_is_given():
    def facts(text):
        return set(re.findall(r"\{(\w+)\}", str(text)))

    assert [key for key in ENGLISH if facts(ENGLISH[key]) != facts(IN_CHINESE[key])] == []


def test_nothing_is_left_untranslated():
    def words(text):
        return re.findall("[A-Za-z]{3,}", re.sub(r"\{\w+\}|`.*?`|\$.*?\$", "", str(text)))

    left = [key for key, text in IN_CHINESE.items() if words(text) and not CHINESE.search(str(text))]
    # Chinese books use the same abbreviations.
    assert {IN_CHINESE[key] for key in left if not re.fullmatch("[A-Z]+", str(IN_CHINESE[key]))} == {
        "Worked Metrics",
        "LaTeX",
        "Markdown",
    }
    assert [key for key, text in ENGLISH.items() if CHINESE.search(str(text))] == []


def test_every_key_that_the_source_spells_out_exists():
    paths = [*ROOT.glob("metrics_*/**/*.py"), *ROOT.glob("metrics_ui/templates/*.html")]
    source = "".join(path.read_text(encoding="utf-8") for path in paths)
    keys = set(re.findall(r"""\b(?:Phrase|t|plain)\(\s*["']([\w.]+\w)["']\s*[,)]""", source))
    assert len(keys) > 100 and keys - ENGLISH.keys() == set()


def _with_refusals_told_apart(source):
    """Homework has a `refusal` of its own, and the readers of files and links are handed one."""
    if re.search(r'homework.checks import|f"homework', source):
        return source.replace("refusal(", "homework_error(")
    return source.replace("refusal(", "") if "refusal: " in source else source


def test_every_error_and_notice_in_the_source_has_its_words():
    texts = [path.read_text(encoding="utf-8") for path in ROOT.glob("metrics_*/**/*.py")]
    source = "".join(map(_with_refusals_told_apart, texts))
    kinds = {
        "errors": r'(?:InputError\(\s*|error_at\([^"]*)"(\w+)"',
        "errors.typed": r'TypingError\("(\w+)"',
        "notices": r'(?:Notice|notice_where)\(\s*"(\w+)"',
        "sheet.refused": r'Refusal\(\s*"(\w+)"',
        "errors.table": r'refusal\(\s*"(\w+)"',
        "errors.homework": r'homework_error\(\s*"(\w+)"',
        "command": r'command_error\(\s*"(\w+)"',
        "data.unfit": r'Unfit\(\s*"(\w+)"',
    }
    for table, pattern in kinds.items():
        ids = set(re.findall(pattern, source))
        assert ids and {id for id in ids if f"{table}.{id}" not in ENGLISH} == set()


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_lesson_is_whole(metric, lang):
    lesson = lookup(metric.name, lang)
    assert all(lesson[part] for part in ("title", "synonyms", "meaning", "range", "use", "misleads"))
    assert list(lesson["examples"]) == [example.id for example in metric.examples]
    assert len(metric.examples) >= 3
