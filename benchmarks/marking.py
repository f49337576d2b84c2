"""Marking 500 students on the Marking page, and writing the quizzes. The times are of the processor."""

import random
import time
from dataclasses import replace

from benchmarks.timing import collecting_as_the_app_does, duration, row, table
from metrics_core.homework.moodle import MoodleWriter
from metrics_core.homework.qti import QtiWriter
from metrics_core.homework.situations import ready_made
from metrics_core.homework.worksheet import Worksheet, make_worksheet
from metrics_ui.pages.marking.page import MarkingPage

STUDENTS = 500
METRICS = ["accuracy_score", "f1_score", "log_loss", "roc_auc_score", "mean_absolute_error"]


def _answers(worksheet):
    """A quarter of the answers are wrong, and half of those come from known mistakes."""
    rng, lines = random.Random(1), []

    def answer(blank):
        if blank.choices or rng.random() < 0.75:
            return blank.text
        is_known = blank.wrong and rng.random() < 0.5
        return blank.written(rng.choice(blank.wrong).value if is_known else blank.value + 1)

    for variant in worksheet.variants():
        students = range(variant.number - 1, STUDENTS, worksheet.count)
        lines += [[f"{n:04}", str(variant.number), *map(answer, variant.blanks)] for n in students]
    header = ["student", "variant", *[blank.label for blank in variant.blanks]]
    return "\n".join(map("\t".join, [header, *lines]))


def _timed(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def _marking(worksheet):
    # A copy has drawn nothing yet, as when the teacher comes back with the papers.
    text, fresh = _answers(worksheet), replace(worksheet)
    page = MarkingPage(lambda: fresh)

    def handle(event):
        page.handle(event)
        while page.work():
            pass

    marked = _timed(handle, {"do": "paste_answers", "text": text})
    mended = _timed(handle, {"do": "decide", "row": 0, "mend": page.sheet.header[2], "text": "0.1"})
    return marked, mended, *[_timed(page.file_for, {"name": name}) for name in ("marks.csv", "feedback.html")]


def _quizzes(worksheet):
    """Without the answers, mistakes and workings, which the key needs too."""
    writers, taken = [MoodleWriter(worksheet, "en"), QtiWriter(worksheet, "en")], 0
    for variant in worksheet.variants():
        assert all(
            (blank.wrong, blank.early, part.working) for part in variant.parts for blank in part.blanks
        )
        taken += sum(_timed(writer.add, variant) for writer in writers)
    return taken + sum(_timed(writer.finish) for writer in writers)


@collecting_as_the_app_does()
def main():
    headings = "Marking", "Mending an answer", "marks.csv", "feedback.html", "moodle.xml and qti.zip"
    table(f"Marking {STUDENTS} students on five problems", "Blanks", "Variants", *headings)
    for plans in make_worksheet(METRICS, 2).plans, tuple(ready_made().values())[:5]:
        for count in 30, 200:
            worksheet = Worksheet(plans, count, 7)
            times = *_marking(worksheet), _quizzes(worksheet)
            row(len(worksheet.variant(1).blanks), count, *map(duration, times))
