"""Programs that give the same scores with sacrebleu, rouge-score, jiwer or plain Python."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from metrics_core.metrics.records import Program
from metrics_core.metrics.text.tokenizers import CHINESE

Options = Mapping[str, Any]
_SPACE_CHINESE = (
    "# The library does not split Chinese, so put spaces around each character.",
    f"chinese = {CHINESE!a}",
    'spaced = lambda text: re.sub(f"({chinese})", r" \\1 ", text)',
)
_AS_LISTS = "y_true = [[row] if isinstance(row, str) else row for row in y_true]"


def bleu(options: Options) -> Program:
    is_spaced = options["tokenize"] == "13a"
    given = "".join(f"{name}={value!r}, " for name, value in options.items())
    lines = (
        _AS_LISTS,
        *(_SPACE_CHINESE if is_spaced else ()),
        *(["y_true = [[text and spaced(text) for text in row] for row in y_true]"] if is_spaced else []),
        *(["y_pred = [spaced(text) for text in y_pred]"] if is_spaced else []),
        f"bleu = BLEU({given}effective_order=True)",
        "# The predictions come first, then a list for each set of references. The scale is 0 to 100.",
        "score = bleu.corpus_score(y_pred, list(zip_longest(*y_true))).score / 100",
    )
    imports = "from itertools import zip_longest", "from sacrebleu import BLEU"
    return Program("sacrebleu", ("import re", *imports) if is_spaced else imports, lines)


_ROUGE_TOKENS = {
    "default": (
        *_SPACE_CHINESE,
        "# Its own tokeniser would keep only a to z and 0 to 9.",
        'split = lambda text: regex.findall(r"[\\p{L}\\p{Mn}\\p{Mc}\\p{Nd}]+", spaced(text.lower()))',
    ),
    "char": ('split = lambda text: list("".join(text.split()))',),
    "none": ("split = str.split",),
}


def rouge(options: Options) -> Program:
    kind, tokenize = f"rouge{options.get('n', 'L')}", options["tokenize"]
    imports = (
        *(["import re", "import regex"] if tokenize == "default" else []),
        "from statistics import mean",
        "from types import SimpleNamespace",
        "from rouge_score.rouge_scorer import RougeScorer",
    )
    lines = (
        *_ROUGE_TOKENS[tokenize],
        f'scorer = RougeScorer(["{kind}"], tokenizer=SimpleNamespace(tokenize=split))',
        f'score = mean(scorer.score(*pair)["{kind}"].{options["measure"]} for pair in zip(y_true, y_pred))',
    )
    return Program("rouge-score", imports, lines)


def wer(options: Options) -> Program:
    if options["tokenize"] == "none":
        return Program("jiwer", ("import jiwer",), ("score = jiwer.wer(y_true, y_pred)",))
    last = "score = jiwer.wer([spaced(text) for text in y_true], [spaced(text) for text in y_pred])"
    return Program("jiwer", ("import re", "import jiwer"), (*_SPACE_CHINESE, last))


def cer(options: Options) -> Program:
    return Program("jiwer", ("import jiwer",), ("score = jiwer.cer(y_true, y_pred)",))


def _squad(*compare: str) -> Program:
    lines = (
        "# SQuAD is scored by a script and not by a library. This does the same, and splits Chinese.",
        _AS_LISTS,
        _SPACE_CHINESE[1],
        "def tokens(text):",
        "    if re.search(chinese, text):",
        '        text = "".join(c for c in text if unicodedata.category(c)[0] != "P")',
        '    text = "".join(c for c in text.lower() if c not in string.punctuation)',
        '    text = re.sub(r"\\b(a|an|the)\\b", " ", text)',
        '    return re.sub(f"({chinese})", r" \\1 ", text).split()',
        "def compare(true, pred):",
        *[f"    {line}" for line in compare],
        "score = mean(",
        "    max(compare(tokens(text), tokens(pred)) for text in row if text is not None)",
        "    for row, pred in zip(y_true, y_pred)",
        ")",
    )
    return Program("Python", ("import re, string, unicodedata", "from statistics import mean"), lines)


def exact_match(options: Options) -> Program:
    return _squad("return float(true == pred)")


def answer_f1(options: Options) -> Program:
    return _squad(
        "shared = sum(min(true.count(token), pred.count(token)) for token in set(pred))",
        "return 2 * shared / (len(true) + len(pred)) if true or pred else 1.0",
    )
