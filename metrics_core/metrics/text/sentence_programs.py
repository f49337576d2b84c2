"""Programs that give the same scores with sacrebleu, rouge-score, jiwer or plain Python.

The two arguments are among the options, as `texts`, if they are short enough to print. A program then leaves
out the lines that they do not need.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from metrics_core.metrics.records import Program
from metrics_core.metrics.text.tokenizers import CHINESE, has_chinese

Options = Mapping[str, Any]
_CHINESE = f"chinese = {CHINESE!a}"
_SPACED = 're.sub(f"({chinese})", r" \\1 ", text)'
_SPACE_CHINESE = ("# The library does not split Chinese.", _CHINESE, f"spaced = lambda text: {_SPACED}")
_AS_LISTS = "y_true = [[row] if isinstance(row, str) else row for row in y_true]"
_BLEU_DEFAULTS = {"max_ngram_order": 4, "smooth_method": "exp", "tokenize": "13a", "lowercase": False}


def _any_text(options: Options, test: Callable[[str], bool]) -> bool:
    if "texts" not in options:
        return True
    rows = [[row] if isinstance(row, str) else row for side in options["texts"] for row in side]
    return any(test(text) for row in rows for text in row if text)


def _has_lists(options: Options) -> bool:
    return "texts" not in options or not all(isinstance(row, str) for row in options["texts"][0])


def bleu(options: Options) -> Program:
    imports, lines = ["from sacrebleu import BLEU"], ["references = [y_true]"]
    if _has_lists(options):
        imports.insert(0, "from itertools import zip_longest")
        lines = [_AS_LISTS, "references = list(zip_longest(*y_true))"]
    if options["tokenize"] == "13a" and _any_text(options, has_chinese):
        imports.insert(0, "import re")
        lines += _SPACE_CHINESE
        lines.append("references = [[t and spaced(t) for t in texts] for texts in references]")
        lines.append("y_pred = [spaced(text) for text in y_pred]")
    given = [
        f"{name}={options[name]!r}, " for name, usual in _BLEU_DEFAULTS.items() if options[name] != usual
    ]
    lines += (
        f"bleu = BLEU({''.join(given)}effective_order=True)",
        "# The predictions come first, and the scale is 0 to 100.",
        "score = bleu.corpus_score(y_pred, references).score / 100",
    )
    return Program(tuple(imports), tuple(lines))


def rouge(options: Options) -> Program:
    kind, tokenize = f"rouge{options.get('n', 'L')}", options["tokenize"]
    imports = ["from statistics import mean", "from rouge_score.rouge_scorer import RougeScorer"]
    lines = {"char": ['split = lambda text: list("".join(text.split()))'], "none": ["split = str.split"]}.get(
        tokenize, []
    )
    if tokenize == "default" and _any_text(options, lambda text: not text.isascii()):
        imports.insert(0, "import regex")
        lines = [
            "# The library's own tokeniser keeps only a to z and 0 to 9.",
            _CHINESE,
            'spaced = lambda text: regex.sub(f"({chinese})", r" \\1 ", text.lower())',
            'split = lambda text: regex.findall(r"[\\p{L}\\p{Mn}\\p{Mc}\\p{Nd}]+", spaced(text))',
        ]
    if lines:
        imports.insert(-1, "from types import SimpleNamespace")
    lines += (
        f'scorer = RougeScorer(["{kind}"]{", tokenizer=SimpleNamespace(tokenize=split)" if lines else ""})',
        f'scores = [scorer.score(*pair)["{kind}"] for pair in zip(y_true, y_pred)]',
        f"score = mean(each.{options['measure']} for each in scores)",
    )
    return Program(tuple(imports), tuple(lines))


def _jiwer(function: str, options: Options, imports: tuple[str, ...] = (), *lines: str) -> Program:
    last = f"score = jiwer.{function}(y_true, y_pred)"
    if "texts" in options and not "".join(options["texts"][0]).strip():
        last = 'score = float("nan")  # With empty references, jiwer counts the insertions.'
    return Program((*imports, "import jiwer"), (*lines, last))


def wer(options: Options) -> Program:
    rewritten = 'y_true, y_pred = [[" ".join({}.split()) for t in side] for side in (y_true, y_pred)]'
    if options["tokenize"] == "default" and _any_text(options, has_chinese):
        return _jiwer("wer", options, ("import re",), *_SPACE_CHINESE, rewritten.format("spaced(t)"))
    if _any_text(options, lambda text: text.split() != text.split(" ")):
        return _jiwer("wer", options, (), rewritten.format("t"))
    return _jiwer("wer", options)


def cer(options: Options) -> Program:
    return _jiwer("cer", options)


def _squad(options: Options, *compare: str) -> Program:
    is_chinese = _any_text(options, has_chinese)
    chinese_punctuation = (
        "    if re.search(chinese, text):",
        '        text = "".join(c for c in text if unicodedata.category(c)[0] != "P")',
    )
    lines = (
        "# SQuAD is scored by a script and not by a library.",
        *([_CHINESE] if is_chinese else []),
        "def tokens(text):",
        *(chinese_punctuation if is_chinese else ()),
        '    text = "".join(c for c in text.lower() if c not in string.punctuation)',
        '    text = re.sub(r"\\b(a|an|the)\\b", " ", text)',
        f"    return {_SPACED if is_chinese else 'text'}.split()",
        "def compare(true, pred):",
        *[f"    {line}" for line in compare],
    )
    score: tuple[str, ...] = ("score = mean(map(compare, map(tokens, y_true), map(tokens, y_pred)))",)
    if _has_lists(options):
        score = (
            _AS_LISTS,
            "score = mean(",
            "    max(compare(tokens(t), tokens(pred)) for t in row if t is not None)",
            "    for row, pred in zip(y_true, y_pred)",
            ")",
        )
    imports = f"import re, string{', unicodedata' if is_chinese else ''}", "from statistics import mean"
    return Program(imports, (*lines, *score))


def exact_match(options: Options) -> Program:
    return _squad(options, "return float(true == pred)")


def answer_f1(options: Options) -> Program:
    return _squad(
        options,
        "shared = sum(min(true.count(t), pred.count(t)) for t in set(pred))",
        "return 2 * shared / (len(true) + len(pred)) if true or pred else 1.0",
    )
