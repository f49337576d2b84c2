"""The homework file, the problems that its seed gives, and the command that takes it."""

import hashlib
import random
from pathlib import Path

import pytest
from drawn import tables_of

from metrics_core import InputError
from metrics_core.homework.batch import write_files
from metrics_core.homework.file import homework_text, read_homework
from metrics_core.homework.situations import ready_made
from metrics_core.homework.worksheet import Worksheet
from metrics_core.locales import LANGUAGES
from metrics_ui import cli

STORED = Path(__file__).parent / "stored" / "homework_version_1.toml"
TEXT = STORED.read_text(encoding="utf-8")


def digest(worksheet):
    """Teachers keep files and seeds, so no digest here may ever change."""
    tables = [tables_of(worksheet, n) for n, plan in enumerate(worksheet.plans) if hasattr(plan, "table")]
    printed = [[(table.true, table.predicted, table.cells) for table in each] for each in tables]
    answers = write_files(worksheet, "en", ["answers.csv"])["answers.csv"]
    return worksheet.code, hashlib.sha256(repr(printed).encode() + answers).hexdigest()[:12]


def test_a_stored_file_keeps_its_problems_and_is_written_back_as_it_was():
    worksheet = read_homework(TEXT)
    assert digest(worksheet) == ("QZQPD", "951c3475c3b5")
    assert homework_text(worksheet) == TEXT
    assert worksheet.plans[1].table.cells[0] == (40, 6, 4)


def test_the_ready_made_problems_keep_their_variants():
    worksheet = Worksheet(tuple(ready_made().values()), 30, 2027)
    assert digest(worksheet) == ("VDDJS", "53ff54df33ce")
    assert read_homework(homework_text(worksheet)) == worksheet


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_file_is_read_as_an_editor_saves_it(encoding):
    text = TEXT.replace("fracture", "骨折")
    assert read_homework(text.replace("\n", "\r\n").encode(encoding)) == read_homework(text)


def test_other_spellings_of_the_same_homework_draw_the_same_variants():
    loose = TEXT.replace("[1, 2, 4]", '[1.0, "２", 4]').replace('true = ["1", "1", "0",', "true = [1, 1, 0,")
    assert repr(read_homework(loose)) == repr(read_homework(TEXT))


@pytest.mark.parametrize("words", ['a\\b """ c\n"', "\nline\r\nline\x00\x7f", "'''\n\\"])
def test_any_story_is_saved_whole(words):
    worksheet = read_homework(TEXT)
    plan = type(worksheet.plans[0])(None, worksheet.plans[0].questions[2:], story=f"x{words}x")
    assert read_homework(homework_text(Worksheet((plan,), 1, 1))).plans == (plan,)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("worked-metrics-homework", "worked-metrics-lesson", "not a homework file"),
        ("version = 1", "version = 2", "newer version"),
        ("seed = 2027", 'seed = "week 3"', "The seed must be a whole number"),
        ('title = "Triage"', "title = “Triage”", "Line 11 is not valid TOML"),
        ('sample = "Patient"', 'smaple = "Patient"', "Problem 1: 'smaple' means nothing here"),
        ('positive = "cow"', 'positive = "cat"', "Part 2a: positive has 'cat'"),
        ('positive = "cow"', "", "Part 2a: Recall needs a positive class"),
        ("options = {beta = 2}", "", "Part 1b: F-beta score needs a value for beta"),
        ("{beta = 2}", "{beta = -2}", "Part 1b: beta"),
        ("{beta = 2}", "{beta = 2, gamma = 1}", "does not take gamma"),
        ("threshold = 0.5", "", "Part 3a: Give one threshold"),
        ('"root_mean_squared_error"', '"f1_score"', "Part 5: F1 score cannot be worked out from actual and"),
        ("[6, 22, 2]", "[6, 22]", "Problem 2: The matrix needs 3 rows of 3"),
        ("[1, 2, 4]", "[1, 2]", "Problem 6: There are 2 actual values but 3 predictions"),
        ("[1, 2, 4]", "[1, 2, nan]", "Problem 6: true"),
        ("level = 2", "level = 9", "Problem 7: The level"),
        ('"macro_rare"', '"micro_rare"', "Part 2b: There is no concept question"),
    ],
)
def test_a_fault_is_named_with_its_place(old, new, message):
    with pytest.raises(InputError, match=message):
        read_homework(TEXT.replace(old, new))


def test_any_damage_gives_a_homework_or_a_message():
    rng, lines = random.Random(1), TEXT.replace("variants = 12", "variants = 2").splitlines()
    values = [
        "0",
        "-1",
        "1e308",
        "true",
        '""',
        '"x"',
        "[]",
        "[[]]",
        "[0]",
        '[["a"]]',
        "{}",
        "{k = [[1]]}",
        "1979-05-27",
    ]
    settable = [n for n, line in enumerate(lines) if " = " in line and not line.endswith("[")]
    outcomes = set()
    for _ in range(60):
        damaged, place = list(lines), rng.choice(settable)
        damaged[place] = rng.choice(
            [f"{lines[place].split(' = ')[0]} = {value}" for value in values] + [""] * 3
        )
        try:
            worksheet = read_homework("\n".join(damaged))
        except InputError as error:
            outcomes.add(all(error.message(lang) for lang in LANGUAGES) and "refused")
        else:
            outcomes.add(len(worksheet.variant(1).problems))
    assert outcomes == {"refused", 7}


def test_the_command_takes_a_file_and_its_flags_override_it(tmp_path, capsys):
    own = tmp_path / "homework.toml"
    own.write_text(TEXT.replace('"en"', '"zh"') + "# A note.\n", encoding="utf-8")
    assert cli.main(["worksheet", str(own), "--variants", "2", "--exam", "--out", str(tmp_path)]) == 0
    sheets = (tmp_path / "students.html").read_text(encoding="utf-8")
    assert sheets.count("姓名") == 4 and 'class="fill"' not in sheets
    assert own.read_text(encoding="utf-8").endswith("# A note.\n")
    for arguments, message in ([str(own), "f1_score"], "either one"), (["lost.toml"], "could not be read"):
        assert cli.main(["worksheet", *arguments, "--out", str(tmp_path / "other")]) == 1
        assert message in capsys.readouterr().err
