"""All prose keeps to the term list in `locales/*/glossary.toml`.

`python tests/test_terms.py [PART OF A PATH ...]` prints what does not, with the term to use.
"""

import re
import sys
import tomllib

import pytest
from test_languages import flattened

from metrics_core.locales import LANGUAGES, files, lookup

# These words also have an ordinary sense, in a text or under a key that matches the pattern beside them.
_ABOUT_A_TABLE = (
    r"matri(x|ces)|table|column|\bfiles?\b|header|paste|\.csv|矩阵|表|列|文件|粘贴|"
    r"grid|pixel|^stories\.(scan|aerial)"
)
_TYPING = (
    r"^(lesson_file|sheet|data|roles|reading|files|command|share|errors\.(table|text_file|typed|place))\."
)
ORDINARY = {
    "rows?": rf"{_ABOUT_A_TABLE}|{_TYPING}|row totals?|in a row",
    "lines?": rf"{_TYPING}|^(pictures|compare)\.|curve|diagonal|straight|dashed|dotted|axis|number line|"
    r"working|command|\bcode\b|production line",
    "prices?": r"house|\bflats?\b|\brent|sale|shop|[£$€¥]\d|pounds|dollars|thousand|predict\w* .*price",
    "(?:false )?alarms?": r"(smoke|fire|burglar) alarm",
    "gaps?": _TYPING,
    "hits?": r"hit rate",
    "命中": r"命中率",
    "报错": r"scikit-learn|Python|程序|^(errors|command)\.",
    "满分": r"考试|试卷|测验|成绩",
    "比赛": r"球|队|竞赛|Kaggle",
    **dict.fromkeys(
        ("[每各这那该哪]一?行", r"第 ?[\d、一二三]+ ?行", "行数"), rf"{_ABOUT_A_TABLE}|{_TYPING}|算式|代码"
    ),
}
# Search takes whatever a learner may type, and the glossary has to name what it replaces.
_NOT_PROSE = re.compile(r"\.(synonyms|also|avoid)$|^search\.")


def prose(lang):
    for path in [path for paths in files(lang).values() for path in paths]:
        for key, value in flattened(tomllib.loads(path.read_text(encoding="utf-8")), path.stem):
            if not _NOT_PROSE.search(key):
                yield path, key, " ".join(map(str, value)) if isinstance(value, list) else str(value)


def departures(key, text, lang):
    """Each word that stands in for a term, with that term. Another name of a term may follow it, once."""
    text = re.sub(r"\{\w+\}", "0", re.sub(r"`.*?`|\$.*?\$", "·", text))
    for term in lookup("glossary.terms", lang).values():
        for pattern in term.get("avoid", ()):
            found = list(re.finditer(rf"\b(?:{pattern})\b" if lang == "en" else pattern, text, re.I))
            if not found or any(re.search(ORDINARY.get(pattern, "(?!)"), t, re.I) for t in (key, text)):
                continue
            word, before = found[0][0].lower(), text[: found[0].start()].lower()
            is_known = any(word in name or name in word for name in term.get("also", ()))
            if not (len(found) == 1 and is_known and term["name"].lower() in before):
                yield word, term["name"]
                break


def report(lang):
    return [
        f"{path.relative_to(path.parents[3 if path.parent.name == lang else 4])} {key}: {word} -> {term}"
        for path, key, text in prose(lang)
        for word, term in departures(key, text, lang)
    ]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_all_prose_keeps_to_the_terms(lang):
    assert report(lang) == []


@pytest.mark.parametrize(
    ("lang", "text", "wanted"),
    [
        ("en", "Recall: the hits, out of everything true.", ["true positive"]),
        ("en", "A false alarm (FP) is wrongly predicted as it.", ["false positive"]),
        ("en", "The share of rows that luck gets right.", ["sample", "proportion", "random guessing"]),
        ("en", "The true class picks the line.", ["confusion matrix"]),
        ("en", "A false positive (FP), or false alarm, is a normal email predicted as spam.", []),
        ("en", "Each row of the matrix is an actual class, and {rows} is a fact.", []),
        ("zh", "误报：预测是，真实不是。", ["假正例"]),
        ("zh", "比瞎猜好，没有假反例。", ["负类", "随机猜测"]),
        ("zh", "假正例（FP）也叫误报。", []),
    ],
)
def test_a_private_word_is_found_and_a_gloss_is_not(lang, text, wanted):
    assert [term for _, term in departures("steps.text", text, lang)] == wanted


if __name__ == "__main__":
    for line in [line for lang in LANGUAGES for line in report(lang)]:
        if any(part in line.split()[0] for part in sys.argv[1:] or [""]):
            print(line)
