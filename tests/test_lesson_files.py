"""The lesson file and link, version 1, and the messages about a faulty one."""

import base64
import random
import re
import zlib

import pytest
from editing import visited
from lessons import HEAD, SPAM, TABLE, messages, spam

from metrics_ui.lessons import files
from metrics_ui.lessons.checks import faults
from metrics_ui.lessons.model import LessonError, lesson_of
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.tables import table_record
from metrics_ui.lessons.walkthroughs import FOLDER
from metrics_ui.table.catalogue import TABLE_PAGES

TEXT = SPAM.read_text(encoding="utf-8")
LINK = (
    "1.eNolzMEKwyAQBND7foV4TgoJvebQ7xAJJk5Bom5YN-3vt7angeHNPFlKULMY-2Y5EMcClbS3MaM1rpZekJa4fsVE"
    "mjSj24clcu4Mot7TL28atgxP_3k3BaGuYWucL8UKERZLKlc_cNNgZk-nIKZdEXs1D-bu6QPOaS8m"
)


def test_version_1_opens_whole():
    lesson = lesson_of(spam())
    assert [part.id for part in lesson.parts] == ["welcome", "precision", "f1", "macro", "counts", "delays"]
    scores = [str(Numbers(lesson, index).value("score")) for index in range(1, 6)]
    assert scores == ["2/3", "4/7", "17/24", "5/8", "5/6"] and faults(lesson) == []
    assert lesson.parts[5].table["true"] == [["1.50", "2", "1/3"]]


def test_a_link_of_version_1_opens_whole_and_keeps_its_answers():
    record = files.from_token(LINK)
    assert Numbers(lesson_of(record), 0).value("score") == 1.5 and files.digest(record) == "ae3972d7"
    assert files.from_token(files.to_token(spam())) == spam()


@pytest.mark.parametrize("path", [SPAM, *FOLDER.glob("*/*.toml")], ids=lambda path: path.name)
def test_writing_gives_the_file_back(path):
    assert files.write_record(files.read_record(path.read_bytes())) == path.read_text(encoding="utf-8")


def test_any_text_and_any_cell_survive_the_file():
    rng, pieces = (
        random.Random(0),
        [*"'\"\\\n\t\r #=[]{}$.0", "'''", '"""', "中", "\\frac", "\x7f", "1", "-", "e"],
    )
    for _ in range(300):
        text, cell = ["".join(rng.choices(pieces, k=rng.randint(1, most))) for most in (8, 3)]
        part = {
            "text": text,
            "show": [cell],
            "table": {"metric": "m", "true": [[cell, "1"]], "positive": cell},
        }
        assert files.read_record(files.write_record({"part": [part]}))["part"] == [part]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_file_opens_as_an_editor_saves_it(encoding):
    text = TEXT.replace("Two ways", "两种")
    assert files.read_record(text.replace("\n", "\r\n").encode(encoding)) == files.read_record(text)


@pytest.mark.parametrize("name", TABLE_PAGES)
def test_a_part_holds_the_table_of_any_page(name):
    editor = visited(name).metric_page(name).editor
    record = files.read_record(files.write_record({"part": [{"table": table_record(editor.view)}]}))
    lesson = lesson_of(record)
    assert faults(lesson) == []
    worked = Numbers(lesson, 0).source().worked()
    assert repr(worked.value) == repr(editor.reading.derivation.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "newer version"),
        ("version = 1", "", "needs version = 1"),
        ("worked-metrics-lesson", "other", "not a lesson file"),
        ('title = "F1"', "title = “F1”", r"Part 3: Line \d+ .* title = “F1”"),
        ('title = "F1"', 'titel = "F1"', "Part 3: There is no key titel"),
        ('title = "F1"', "title = 1", "Part 3: title must be text"),
        ('id = "f1"', 'id = "precision"', "Part 3 .*F1.*: The id precision is used twice"),
        ("{{fn}}", "{{fm}}", "Part 3 .*no number called fm"),
        ("{{fn}}", "{{fn:roman}}", "roman is not a way to write a number"),
        ("{{fn}}", "{{fn +}}", "neither the name of a number"),
        ("{{fn}}", "{{delays.score}}", "delays must be an earlier part"),
        ("{{fn}}", "{{log_loss}}", "log_loss cannot be computed on this table"),
        ("{{fn}}", r"$\frac{1}{2}$", "Part 3 .*between single quotes"),
        ("{{fn}}", r"$\sum$", "Part 3: Line .*between single quotes"),
        ("{{fn}}", r"$2 \times 3$", "The formula .* cannot be read"),
        ("{{max_error}}", "{{absolute_error}}", r"Part 6 .*as in absolute_error\[3\]"),
        ("the actual classes.", "{{score}}", "Part 1 .*no table here"),
        ('"mean_absolute_error"', '"mae"', "no metric called mae"),
        ("{average =", "{avrage =", "f1_score has no option avrage"),
        ('{average = "macro"}', '{average = "mean"}', "Part 4 .*cannot be computed.*average"),
        ("[1, 4, ", "[1, ", "one has 3 cells and another has 2"),
        ("[1, 4, ", '[1, "four", ', "Part 6 .*cannot be computed.*four"),
        ("[1, 4, ", "[[[[[1]]]], 4, ", "Part 6 .*do not fit"),
        ("predicted = [1, 4", "wieghts = [1, 1, 2]\npredicted = [1, 4", "no use for the key wieghts"),
        ("[30, 50]", "[30]", "Part 5 .*a row and a column for each class"),
        ('rate = "recall"', 'rate = "speed"', "no rate called speed"),
        ('answer = "score:percent"', 'answer = "tp / (fn - fn)"', "undefined for this table"),
        ("correct = true", "", "None of the choices"),
        ('kind = "prediction"', 'kind = "guess"', "kind must be one of"),
    ],
)
def test_a_fault_is_named_with_its_part(old, new, message):
    source = TEXT.replace(old, new, 1)
    (english,), (chinese,) = messages(source), messages(source, "zh")
    assert re.search(message, english) and re.search("[一-鿿]", chinese)
    assert english.startswith("Part") == chinese.startswith("第")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (HEAD + "#" * 500_000, "at most 500 kB"),
        (HEAD + "[[part]]\n" * 61, "at most 60 entries"),
        (HEAD + f"[[part]]\ntext = '{'a' * 8_001}'", "at most 8,000 characters"),
        (HEAD + "a" + ".a" * 100_000 + "=1", "not a lesson"),
        (HEAD + "a=" + "[" * 100_000, "not a lesson"),
        (HEAD + "a=" + "9" * 100_000, "not a lesson"),
        (
            HEAD
            + f"[[part]]\n[part.table]\nmetric='max_error'\ntrue={[1] * 10_001}\npredicted={[1] * 10_001}",
            "20,000",
        ),
        (b"\xff\xff\xff", "not text"),
        (HEAD, "no parts"),
    ],
    ids=range(9),
)
def test_what_is_past_a_limit_is_refused(source, message):
    assert message in messages(source)[0]


def test_a_part_may_not_ask_for_endless_work():
    def cause(text):
        return faults(lesson_of({"part": [{"text": text, "table": TABLE}]}))[0].id

    assert cause(" ".join(f"{{{{fbeta_score(beta={n})}}}}" for n in range(1, 30))) == "too_many_metrics"
    assert cause(" ".join(f"{{{{tp + {n}}}}}" for n in range(99))) == "too_many_numbers"


def test_a_damaged_link_is_named():
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 9_000_000)).decode()
    for token, id in (
        (LINK[:-9], "damaged_link"),
        ("1.é", "damaged_link"),
        ("2.abc", "newer"),
        (f"1.{bomb}", "long_link"),
    ):
        with pytest.raises(LessonError, match=id):
            files.from_token(token)


def test_a_mutated_file_gives_messages_and_never_a_crash():
    rng, lines = random.Random(1), TEXT.split("\n")
    values = [
        "1",
        "true",
        '""',
        "[]",
        "[[]]",
        "{}",
        "{a = []}",
        '["x"]',
        '[["1"], "2"]',
        "1979-05-27",
        "nan",
        '"previous"',
    ]
    found = 0
    for _ in range(250):
        mutated, at = lines.copy(), rng.randrange(3, len(lines))
        mutated[at] = f"{lines[at].partition(' = ')[0]} = {rng.choice(values)}" if " = " in lines[at] else ""
        found += bool(messages("\n".join(mutated)))
    assert found > 80


def test_the_example_in_the_reference_has_no_faults():
    reference = (SPAM.parents[2] / "docs" / "lessons-format.md").read_text(encoding="utf-8")
    assert messages(re.search("```toml\n(.*?)```", reference, re.DOTALL)[1]) == []
