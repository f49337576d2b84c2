"""The `worked-metrics` command."""

from __future__ import annotations

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from metrics_ui.hosts.site_url import SITE_VARIABLE, checked_site_url


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port; give a number from 1 to 65535")
    return int(text)


def _site_url(text: str) -> str:
    try:
        return checked_site_url(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _add_explain(parser: argparse.ArgumentParser) -> None:
    from metrics_core.locales import LANGUAGES
    from metrics_ui.formats import FORMATS

    add = parser.add_argument
    add("metric", metavar="METRIC", help="a scikit-learn function name, such as f1_score")
    add("file", metavar="FILE", help="a table, JSON, .npy, code or a printed matrix; - reads standard input")
    add("truth_file", nargs="?", metavar="TRUTH_FILE", help="the true values, if they are in a second file")
    add("more_files", nargs="*", default=[], metavar="REFERENCE_FILE", help="further references, as for BLEU")
    add("--true", metavar="COLUMN", help="the true values, by name or by number from 1")
    add("--pred", metavar="COLUMN[,COLUMN...]", help="the predictions, or a score for each class")
    add("--group", "--pred-b", dest="third", metavar="COLUMN", help="the groups, or a second model")
    add("--weight", metavar="COLUMN", help="the sample weights")
    add("--set", action="append", default=[], metavar="OPTION=VALUE", help="an option, such as average=macro")
    add("--where", action="append", default=[], metavar="COLUMN=VALUE", help="score only these rows")
    add("--sheet", metavar="NAME", help="which sheet of a workbook")
    add("--layout", metavar="NAME", help="how to read lines, logarithms or boxes, when asked; such as xywh")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add("--encoding", metavar="NAME", help="how to read a text file, such as cp1252")
    add("--id", metavar="COLUMN", help="the column that pairs the rows of two files")
    add("--query", metavar="COLUMN", help="the column of queries, in a ranking with a row for each item")
    add("--separator", metavar="TEXT", help="what parts several labels in one cell")
    add("--rename", action="append", default=[], metavar="OLD=NEW", help="a predicted class's true name")
    add("--transpose", action="store_true", help="the columns of a confusion matrix are the truth")
    add("--skip-totals", action="store_true", help="leave out rows of totals and repeated headers")
    add("--skip-incomplete", action="store_true", help="leave out rows with an empty or unreadable cell")
    add("--history-rows", action="store_true", help="take the rows before the first forecast as the history")
    add("--merge-spellings", action="store_true", help="take Cat and cat as one class")
    add("--strip-marks", action="store_true", help="leave out doubtful numbers, ids and gaps in sentences")
    add("--as-is", action="store_true", help="take doubtful rows and spellings literally")
    add("--row", type=int, metavar="N", help="a row that shortened working should include")
    add("--format", choices=FORMATS, default="text")
    add("--lang", choices=LANGUAGES, default="en")


def _add_homework(parser: argparse.ArgumentParser, seed_help: str) -> None:
    from metrics_core.locales import LANGUAGES

    add = parser.add_argument
    add("metrics", nargs="+", metavar="METRIC|FILE", help="a problem for each metric, or one homework file")
    add("--level", type=int, choices=(1, 2, 3))
    add("--variants", type=int, metavar="N")
    add("--seed", metavar="S", help=seed_help)
    add("--lang", choices=LANGUAGES, help="default: the file's, or en")


def _add_worksheet(parser: argparse.ArgumentParser) -> None:
    _add_homework(parser, seed_help="the same seed always gives the same problems and key; default: random")
    add = parser.add_argument
    add("--exam", action="store_true", help="leave out the steps that lead to each answer")
    add("--out", required=True, metavar="FOLDER", help="for sheets, key, answers.csv, moodle.xml and qti.zip")


def _credit(text: str) -> tuple[str, float]:
    kind, _, share = text.partition("=")
    if kind not in ("carried", "rough", "truncated", "convention") or share not in ("0", "0.5", "1"):
        raise argparse.ArgumentTypeError("give carried, rough, truncated or convention, then =0, =0.5 or =1")
    return kind, float(share)


def _add_mark(parser: argparse.ArgumentParser) -> None:
    _add_homework(parser, seed_help="the seed shown in the key")
    parser.set_defaults(exam=False)
    add, either = parser.add_argument, parser.add_mutually_exclusive_group(required=True).add_argument
    either("--answers", metavar="FILE", help="CSV or xlsx: student, variant and answers; - is standard input")
    either("--blank", action="store_true", help="write answer-sheet.xlsx, to type the answers into")
    add("--out", metavar="FOLDER", help="for the marks, feedback and mistakes; default: print the marks")
    add("--sheet", metavar="NAME", help="which sheet of a workbook")
    add("--encoding", metavar="NAME", help="how to read a text file, such as cp1252")
    add("--blanks-zero", action="store_true", help="give 0 to blank answers, in place of listing them")
    add("--credit", type=_credit, action="append", default=[], metavar="KIND=SHARE", help="such as rough=0.5")
    add("--same-homework", action="store_true", help="mark answers that seem to be for another homework")
    add("--overwrite", action="store_true", help="replace the files of an earlier run")


def _add_lesson(parser: argparse.ArgumentParser) -> None:
    from metrics_core.locales import LANGUAGES

    add = parser.add_argument
    add("file", metavar="FILE", help="a lesson, as the editor saves it")
    add("--out", metavar="FOLDER", help="write its handout there, without and with the answers")
    add("--link", type=_site_url, metavar="URL", help="print a link that opens it on this site or server")
    add("--lang", choices=LANGUAGES, default="en", help="of the messages")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="worked-metrics",
        description="See the worked arithmetic behind a score. With no command, open the app.",
    )
    parser.add_argument("--port", type=_port, metavar="N", help="default: 8501, or the next free one")
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="default: 127.0.0.1, this computer only"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--site-url",
        type=_site_url,
        default=os.environ.get(SITE_VARIABLE) or None,
        metavar="URL",
        help="a published site that shared links and QR codes lead to",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    _add_explain(commands.add_parser("explain", help="print the working of a metric on a file"))
    _add_worksheet(commands.add_parser("worksheet", help="write problems for a class, with their key"))
    _add_mark(commands.add_parser("mark", help="mark the answers that a class gave to a worksheet"))
    _add_lesson(commands.add_parser("lesson", help="check a lesson file, and write its handout or link"))
    site = commands.add_parser("site", help="write the whole app as a static site, which needs no server")
    site.add_argument("--out", required=True, metavar="FOLDER", help="new, empty, or holding an earlier site")
    site.add_argument("--lesson", action="append", default=[], metavar="FILE", help="a lesson to publish")
    for command in parser, *commands.choices.values():
        command.add_argument(
            "--metrics",
            dest="metrics_file",
            default=None if command is parser else argparse.SUPPRESS,
            metavar="FILE",
            help="a Python file of your own metrics, each made with @mc.metric",
        )
    return parser


def _load_own_metrics(file: str) -> bool:
    """False, once the reason has been printed, if they cannot be loaded."""
    from metrics_core.custom.loading import LoadError, load_metrics
    from metrics_ui.pages.frame import SECTIONS

    try:
        load_metrics(Path(file), taken=[*SECTIONS, "assets", "events", "static", "python", "licences"])
    except LoadError as error:
        print(error, file=sys.stderr)
        return False
    return True


def _serve(options: argparse.Namespace) -> None:
    from streamlit.web import cli

    from metrics_ui.hosts.assets import app_script

    flags = [f"--server.address={options.host}"]
    if options.port:
        flags.append(f"--server.port={options.port}")
    if options.no_browser:
        flags.append("--server.headless=true")
    if options.site_url:
        os.environ[SITE_VARIABLE] = options.site_url
    cli.main(["run", str(app_script()), *flags], prog_name="streamlit")


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        # Imports leave no garbage, and looking for it then and at exit is a tenth of a short run.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        # NumPy's threads spin while they wait, which on a busy machine made a silhouette 20 times slower.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Each command imports only what it needs, since importing is most of a short run.
    options = _parser().parse_args(arguments)
    if options.metrics_file and not _load_own_metrics(options.metrics_file):
        return 2
    if options.command == "explain":
        from metrics_ui.cli.explain import explain

        return explain(options)
    if options.command == "worksheet":
        from metrics_ui.cli.worksheet import write_worksheet

        return write_worksheet(options)
    if options.command == "mark":
        from metrics_ui.cli.mark import mark

        return mark(options)
    if options.command == "lesson":
        from metrics_ui.cli.lesson import check_lesson

        return check_lesson(options)
    if options.command == "site":
        from metrics_ui.cli.site import build_site

        return build_site(options)
    _serve(options)
    return 0
