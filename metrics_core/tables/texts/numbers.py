"""Files of tokens' probabilities, and of how many generated solutions passed their tests."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence

from metrics_core.inputs.typed import TypingError, looks_numeric, parse_number
from metrics_core.locales import Label, Phrase
from metrics_core.tables.cells.cell_bytes import CellBytes
from metrics_core.tables.formats.number_styles import with_plain_numbers
from metrics_core.tables.texts.fields import ColumnQuestion, Fields, Imported, fault
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.names import words_in
from metrics_core.tables.texts.reading import read_fields
from metrics_core.tables.texts.variables import VALUES_ONLY, code_in, number_fields

# Each pattern is sought in a column's name, with its words joined by single spaces.
_LOGARITHM = re.compile(r"\b(?:log ?(?:probs?|probability|p)|ln p)\b|对数概率")
_PROBABILITY = re.compile(r"\b(?:probs?|proba|probability|probabilities|p)\b|概率")
_TOKEN = re.compile(r"^(?:tokens?|words?|text|piece|词元?|单词|词语|字)$")
_CORRECT = re.compile(r"\b(?:correct|pass|passed|passes|c)\b|正确|通过")
_SAMPLES = re.compile(r"\b(?:samples|generated|attempts|total|solutions)\b|^n$|生成|总数|样本|采样")
_PROBLEM = re.compile(r"\b(?:task|problem|question|id)\b|题")
_TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|mean|average|合计|总计|平均值?)[:：]?", re.IGNORECASE)
# P(am | I) = 2/3, or am: 2/3. Of several equal values, the first is the exact one.
_STATED = re.compile(
    r"(?:[Pp] ?[(（] *(?P<event>[^|｜]{1,60}?) *(?:[|｜].{0,200})?[)）] *[=＝]"
    r"|(?P<name>\S{1,60}?) *(?:[=＝：]|: ))"
    r" *(?P<value>-?[\d.][\d.eE%-]*+(?: ?/ ?\d++)?)(?: *[=≈] *[\d./%]+)*[,;，；。]?"
)
_ASSIGNED_COUNT = re.compile(r"\s*[^\W\d]\w* *= *\d")
_VERDICTS = {"true": 1, "1": 1, "yes": 1, "passed": 1, "false": 0, "0": 0, "no": 0, "failed": 0}


def _named(names: Sequence[str], pattern: re.Pattern[str]) -> list[int]:
    return [n for n, name in enumerate(names) if len(name) < 40 and pattern.search(" ".join(words_in(name)))]


def _fields(file: TextFile, *patterns: re.Pattern[str]) -> Fields:
    """The rows that have anything in them. Lines with no tabs are split at commas or spaces."""

    def is_header(cells: Sequence[str]) -> bool:
        has_values = any(looks_numeric(cell) or re.search("[)）] *[=＝]", cell) for cell in cells)
        return any(_named(cells, pattern) for pattern in patterns) and not has_values

    if code := code_in(file):
        return number_fields(code)
    fields = read_fields(file, is_header)
    rows = [
        (line, [cell if isinstance(cell, str) else "" for cell in cells])
        for line, *cells in zip(fields.lines, *fields.columns, strict=True)
        if any(cells)
    ]
    if not rows:
        raise fault("no_numbers")
    if fields.has_header or len(fields.names) > 1:
        return Fields.of_rows(rows, fields.names if fields.has_header else ())
    rows = [(line, _split(cells[0])) for line, cells in rows]
    has_header = file.has_header is not False and len(rows) > 1 and is_header(rows[0][1])
    return Fields.of_rows(rows[1:], rows[0][1]) if has_header else Fields.of_rows(rows)


def _split(line: str) -> list[str]:
    if stated := _STATED.fullmatch(line):
        return [stated["event"] or stated["name"], stated["value"].replace(" ", "")]
    if re.fullmatch(r"-?0,\d+", line):
        return [line]
    if len(parts := line.split()) == 2 and not (parts[0][1:] and parts[0][-1] in ",，;"):
        return parts
    return re.split(r"\s*[,，;]\s*|\s+", line.strip("[]() "))


def _texts(fields: Fields, column: int) -> list[str]:
    return list(map(str, fields.columns[column]))


def _numbers(fields: Fields, *columns: int) -> list[list[str]]:
    """Columns of numbers as text, without a spreadsheet's decimal commas and the like."""
    plain, _ = with_plain_numbers([CellBytes.of_texts(_texts(fields, n)) for n in columns])
    return [cells.texts() for cells in plain]


def _numeric(fields: Fields) -> list[int]:
    found = [sum(map(looks_numeric, _texts(fields, n)[:200])) for n in range(len(fields.names))]
    return [n for n, count in enumerate(found) if count * 2 > min(len(fields), 200)]


def read_probabilities(file: TextFile) -> Imported:
    fields = _fields(file, _LOGARITHM, _PROBABILITY)
    numeric = _numeric(fields)
    if len(fields) == 1 and not fields.has_header and len(numeric) == len(fields.names):
        fields, numeric = Fields.of_rows([(0, _texts(fields, n)) for n in numeric]), [0]
    logarithms = _named(fields.names, _LOGARITHM)
    named = [n for n in _named(fields.names, _PROBABILITY) if n not in logarithms] or logarithms
    named = [n for n in named if n in numeric] or named
    # Whole numbers beside the probabilities are positions, or the tokens themselves.
    fractions = [n for n in numeric if not all(map(str.isdecimal, _texts(fields, n)))]
    found = fields.find(file.predicted) if file.predicted else named or fractions or numeric
    if len(found) != 1:
        raise ColumnQuestion("predicted", fields, found, "tokens") if found else fault("no_numbers")
    rest = [n for n in range(len(fields.names)) if n not in numeric and n not in found]
    tokens = fields.find(file.true) if file.true else _named(fields.names, _TOKEN) or rest
    words = _texts(fields, tokens[0]) if tokens else [""] * len(fields)
    (values,), name = _numbers(fields, *found), fields.names[found[0]]
    notes = [Phrase("data.match.token_probs", name=Label(name))] if fields.has_header else []
    if found[0] in logarithms:
        values, notes = list(map(_exponential, values)), [Phrase("data.match.log_probs", name=Label(name))]
    return Imported([fields.names[tokens[0]] if tokens else "", name], [words, values], fields.lines, notes)


def _exponential(text: str) -> str:
    """The probability with this logarithm. Anything else stays as text, so that the table flags it."""
    try:
        value = float(parse_number(text))
    except TypingError:
        return text
    return repr(math.exp(value)) if value <= 0 else f"ln p = {text}"


def read_attempts(file: TextFile) -> Imported:
    """Two counts for each problem or, as HumanEval writes its results, a verdict for each solution."""
    text = "" if file.is_workbook else file.text()
    is_assigned = bool(_ASSIGNED_COUNT.match(text))
    if is_assigned:
        fields = number_fields(re.sub(r"[,，] *(?=\w+ *=)", "\n", text))
    else:
        fields = _fields(file, _CORRECT, _SAMPLES)
    correct = fields.find(file.predicted) if file.predicted else _named(fields.names, _CORRECT)
    samples = (
        fields.find(file.true)
        if file.true
        else [n for n in _named(fields.names, _SAMPLES) if n not in correct]
    )
    if correct and not samples and (problems := _named(fields.names, _PROBLEM)):
        return _tallied(fields, problems[0], correct[0])
    rest = [n for n in _numeric(fields) if n not in (*samples, *correct, *_named(fields.names, _PROBLEM))]
    rest = [n for n in rest if fields.names[n] != "k"]
    if not (samples or correct or fields.has_header) and len(rest) == 2:
        samples, correct = rest[:1], rest[1:]
    samples = samples or rest
    if len(samples) != 1:
        raise ColumnQuestion("true", fields, samples, "attempts") if samples else fault("no_counts")
    correct = [n for n in correct or rest if n not in samples]
    if len(correct) != 1:
        raise ColumnQuestion("predicted", fields, correct, "attempts") if correct else fault("no_counts")
    for line, *cells in zip(fields.lines, *fields.columns, strict=True):
        if total := next((cell for cell in map(str, cells) if _TOTAL.fullmatch(cell)), None):
            raise fault("total", line=line, name=Label(total))
    names = [fields.names[n] for n in samples + correct]
    note = Phrase("data.match.attempts", samples=Label(names[0]), correct=Label(names[1]))
    notes = [note, VALUES_ONLY] if is_assigned or code_in(file) else [note]
    return Imported(names, _numbers(fields, *samples, *correct), fields.lines, notes)


def _tallied(fields: Fields, problem: int, verdict: int) -> Imported:
    generated, passed = Counter(_texts(fields, problem)), Counter[str]()
    for line, name, text in zip(fields.lines, _texts(fields, problem), _texts(fields, verdict), strict=True):
        if text.casefold() not in _VERDICTS:
            raise fault("verdict", line=line, name=Label(fields.names[verdict]), value=Label(text[:40]))
        passed[name] += _VERDICTS[text.casefold()]
    columns = [[str(counts[name]) for name in generated] for counts in (generated, passed)]
    note = Phrase(
        "data.match.verdicts", problem=Label(fields.names[problem]), verdict=Label(fields.names[verdict])
    )
    return Imported(["", ""], columns, [0] * len(generated), [note])
