"""The questions for Moodle and Canvas, read and marked as those systems would."""

import re
from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest
from importers import canvas_quiz, cloze, moodle_bank, shown

from metrics_core.homework.moodle import MoodleWriter
from metrics_core.homework.online import intervals
from metrics_core.homework.plan import MetricProblem, Question, Situation
from metrics_core.homework.qti import QtiWriter, spellings
from metrics_core.homework.situations import ready_made
from metrics_core.homework.variant import Blank, WrongAnswer
from metrics_core.homework.worksheet import Worksheet, make_worksheet

HOSTILE = r"{1:NM:=3} ~a#b\ }<u>&amp; ]]> $$x$$ \(y\) [blank_1b] {{q}} (n) a/b R&"


def written(worksheet, lang="en"):
    variants, writers = (
        list(worksheet.variants(lang)),
        (MoodleWriter(worksheet, lang), QtiWriter(worksheet, lang)),
    )
    for variant in variants:
        for writer in writers:
            writer.add(variant)
    return variants, moodle_bank(writers[0].finish()), canvas_quiz(writers[1].finish())


@cache
def everything(lang):
    plans = *ready_made().values(), MetricProblem("log_loss", 2), MetricProblem("mean_squared_error", 3, 2)
    return written(Worksheet(plans, 3, 7), lang)


def blanks_of(problem):
    return [blank for part in problem.parts for blank in part.blanks]


def check_field(field, blank):
    if blank.choices:
        assert [(shown(o.answer), o.share, shown(o.feedback)) for o in field.options] == [
            (choice.text, choice.is_right, choice.why) for choice in blank.choices
        ]
        return
    ranges = sorted(option.interval for option in field.options[:-1])
    assert all(first[1] < second[0] for first, second in pairwise(ranges))
    for right in blank.text, f"{blank.value:.4f}", f"{blank.value:.8f}", *map(blank.written, blank.early):
        assert field.match(right).share == 1
    for mistake in blank.wrong:
        for typed in blank.written(mistake.value), f"{mistake.value:.4f}":
            if float(blank.written(mistake.value)) not in blank.early:
                assert field.match(typed).share == 0 and mistake.title in shown(field.match(typed).feedback)
    assert field.match("-98765").share == 0


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_moodle_marks_every_blank_with_its_share_and_its_mistakes(lang):
    variants, bank, _ = everything(lang)
    assert len(bank) == 9 and all(len(path) == 4 and path[:2] == ("$course$", "top") for path in bank)
    for place, questions in enumerate(bank.values()):
        for variant, (text, fields, working) in zip(variants, questions, strict=True):
            problem, total = variant.problems[place], sum(field.weight for field in fields)
            for field, blank in zip(fields, blanks_of(problem), strict=True):
                assert field.weight / total == pytest.approx(blank.marks / problem.marks)
                check_field(field, blank)
            assert all(part.prompt_text in shown(text) for part in problem.parts)
            assert shown(problem.parts[-1].working_html) in shown(working)


def test_a_category_is_named_after_its_problem_and_marks():
    paths = list(everything("en")[1])
    assert paths[0][-1] == "1. Confusion matrix, Precision, Recall, F1 score (5 marks)"
    assert paths[-2][-1] == "8. Log loss (1 mark)"


def test_close_mistakes_keep_their_own_feedback_in_moodle():
    variants, bank, _ = written(make_worksheet(["f1_score"], 2, 4, 1))
    [questions] = bank.values()
    for variant, (_, [field], _) in zip(variants, questions, strict=True):
        [blank] = variant.blanks
        check_field(field, blank)
        for mistake in blank.wrong:
            said = shown(field.match(blank.written(mistake.value)).feedback)
            sharing = {m.title for m in blank.wrong if blank.written(m.value) == blank.written(mistake.value)}
            assert {other.title for other in blank.wrong if other.title in said} == sharing


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (2 / 3, ["0.667", "0.6667", "0.66666"], ["0.666", "0.67", "0.668"]),
        (0.0625, ["0.063", "0.062", "0.0625"], ["0.061", "0.064"]),
        (0.4375, ["0.438", "0.4375"], ["0.437"]),
        (-0.66651, ["-0.667", "-0.6665"], ["0.667", "-0.666"]),
        (12.3456, ["12.346", "12.35"], ["12.349", "12.34"]),
    ],
)
def test_the_right_intervals_hold_what_practice_accepts(value, right, wrong):
    neighbours = [WrongAnswer(str(step), value + step, "", "") for step in (-0.002, 0.001, 0.002)]
    found = intervals(Blank("1", "", 1, value, find_wrong=lambda: neighbours))
    accepted = [each for each in found if not each.mistakes]

    def is_accepted(text):
        return any(abs(float(text) - float(each.centre)) <= float(each.tolerance) for each in accepted)

    assert all(map(is_accepted, right)) and not any(map(is_accepted, wrong))


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_canvas_draws_one_whole_variant_of_each_problem(lang):
    variants, _, (total, groups) = everything(lang)
    ids = [question.id for _, questions in groups for question in questions]
    assert total == variants[0].marks and len(set(ids)) == len(ids) == 27
    assert all(re.fullmatch(rf"worked_metrics_[A-Z]{{5}}_{lang}_\d_[123]", id) for id in ids)
    for place, (points, questions) in enumerate(groups):
        for variant, question in zip(variants, questions, strict=True):
            problem = variant.problems[place]
            blanks = blanks_of(problem)
            right = [blank.text for blank in blanks]
            assert points == problem.marks and question.share(*right) == 1
            assert question.share(*right[:-1], "-98765") == pytest.approx(1 - 1 / len(blanks))
            assert shown(problem.parts[0].working_html) in shown(question.feedback["general_fb"])
            for early in blanks[-1].early:
                assert question.share(*right[:-1], blanks[-1].written(early)) == 1
            for mistake in blanks[-1].wrong:
                assert question.share(*right[:-1], blanks[-1].written(mistake.value)) < 1
                assert mistake.title in shown(question.feedback["general_incorrect_fb"])
    assert [questions[0].kind for _, questions in groups[-2:]] == ["numerical_question"] * 2


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        (0.5, "0.500 0.50 0.5 .500 .50 .5 0,500 0,50 0,5"),
        (-2 / 3, "-0.667 -0.6667 -0.66667 -.667 -0,667"),
        (10, "10.000 10.00 10.0 10 10,000 10,00 10,0"),
    ],
)
def test_a_blank_in_canvas_takes_the_usual_spellings(value, texts):
    assert spellings(Blank("1", "", 1, value)) == texts.split()


def test_a_teachers_text_stays_text():
    choice = Question("choice", text=HOSTILE, choices=(HOSTILE, "=b", "%50%c\\"), why=HOSTILE + "\\")
    counting = ready_made()["counting"]
    plan = replace(
        counting,
        classes=("a}~#<b>", "{2:SA:=x}\\"),
        title=HOSTILE,
        story=HOSTILE + "\x0b\x01",
        questions=(*counting.questions, choice),
    )
    worksheet = Worksheet((plan, Situation(None, (choice,))), 1, 3, HOSTILE)
    [variant], bank, (_, groups) = written(worksheet)
    assert [len(path) for path in bank] == [4, 4]
    for problem, [(text, fields, working)] in zip(variant.problems, bank.values(), strict=True):
        assert HOSTILE in shown(text) and HOSTILE in shown(working)
        said = [text, working, *[o.feedback + o.answer for field in fields for o in field.options]]
        assert not re.search(r"\$\$|\\\(|\(n\)|\{|<u>", "".join(said))
        for field, blank in zip(fields, blanks_of(problem), strict=True):
            check_field(field, blank)
    several, single = [questions[0] for _, questions in groups]
    assert several.share(*[blank.text for blank in blanks_of(variant.problems[0])]) == 1
    assert HOSTILE in shown(several.text).replace("\u2060", "") and not re.search(
        r"\$\$|\\\(|\{\{", several.text
    )
    assert single.share("=b") == 0 and single.kind == "multiple_choice_question"
    assert single.share(next(text for text in single.labels["response1"].values() if "NM" in text)) == 1


def test_the_reader_follows_the_cloze_grammar():
    around, [field] = cloze(r"a {2:NM:=1.5:0.1#yes \} &amp;lt;~%50%2:0#half~*} b")
    assert (around, field.weight) == ("a  b", 2)
    assert [field.match(typed).share for typed in ("1.6", "2", "3")] == [1, 0.5, 0]
    assert field.options[0].feedback == "yes } &lt;"
