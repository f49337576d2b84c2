"""Files of tokens' probabilities, and of how many generated solutions passed their tests."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from metrics_core.inputs.typed import looks_numeric
from metrics_core.locales import Label, Phrase
from metrics_core.tables.cells.cell_bytes import CellBytes
from metrics_core.tables.formats.number_styles import with_plain_numbers
from metrics_core.tables.texts.fields import ColumnQuestion, Fields, Imported, fault
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.logarithms import LOGARITHM, are_negative, probabilities_from, reply_tokens
from metrics_core.tables.texts.names import words_in
from metrics_core.tables.texts.reading import read_fields
from metrics_core.tables.texts.stated_options import SAMPLING
from metrics_core.tables.texts.variables import VALUES_ONLY, as_fields, code_in, number_fields

# Each pattern is sought in a column's name, with its words joined by single spaces.
_PROBABILITY = re.compile(r"\b(?:probs?|proba|probability|probabilities|p)\b|概率")
_TOKEN = re.compile(r"^(?:tokens?|words?|text|piece|词元?|单词|词语|字)$")
_ONE_TOKEN = re.compile(r"^(?:token|word|piece|词元?|单词)$")
_LENGTH = re.compile(r"^(?:(?:n|num) ?(?:tokens|words)|tokens|token count|length|词元数|长度)$")
_OTHER_QUANTITY = re.compile(r"\b(?:logits?|odds|cum|cumulative)\b|^entropy|累[计积]")
_LOGARITHM_OF = re.compile(r"[-−]? ?(?:log[_\d₀-₉]{0,3}|ln|lg) ?(?=[Pp] ?[(（])")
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
_COUNT = re.compile(r"\b([^\W\d]\w{0,30}) *[=:＝：] *(\d++(?: *[,，] *\d++)*+)")
_ASSIGNED_COUNT = re.compile(r"\s*[^\W\d]\w* *= *\d")
_ACROSS = re.compile(r"([^:：=\t,]{1,40}?) *[:：=\t,](.+)")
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
    if across := _across(file, *patterns):
        return across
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


def names_its_numbers(text: str) -> bool:
    """Whether a paste has a header or labels that say what its numbers are."""
    first, *rest = text[:2_000].strip().splitlines() or [""]
    cells = re.split("[\t,，:：]", first)
    is_header = any(re.search(r"\d", line) for line in rest) and not any(map(looks_numeric, cells))
    is_labelled = bool(re.match(r"[^\t]{1,40}[:：] *\S", first))
    patterns = LOGARITHM, _PROBABILITY, _TOKEN, _CORRECT, _SAMPLES
    return (is_header or is_labelled) and any(_named(cells, pattern) for pattern in patterns)


def _across(file: TextFile, *patterns: re.Pattern[str]) -> Fields | None:
    """Lines such as `tokens: the cat` and `loss: 0.7, 1.2`, each of which is a column."""
    text = "" if file.is_workbook or len(file.content) > 20_000 else file.text()
    found = [_ACROSS.fullmatch(line.strip()) for line in text.splitlines() if line.strip()]
    rows = {
        row[1]: re.split(r"\s*[,，;]\s+|\s+" if " " in row[2].strip() else "[,，;\t]", row[2].strip())
        for row in found
        if row
    }
    named = {n for pattern in patterns for n in _named(list(rows), pattern)}
    is_even = len(set(map(len, rows.values()))) == 1 and 0 < len(named) == len(found) < 4
    has_values = [
        all(map(looks_numeric, cells)) for name, cells in rows.items() if not _named([name], _TOKEN)
    ]
    if not (is_even and has_values and all(has_values)) or (len(has_values) > 1 and _TOKEN in patterns):
        return None
    return Fields.of_rows([(0, cells) for cells in zip(*rows.values(), strict=True)], list(rows))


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


def _stated_logarithms(text: str) -> Fields | None:
    """Lines such as `log2 P(cat | the) = -2`."""
    lines = [line.strip() for line in text.splitlines() if line.strip()] if len(text) < 20_000 else []
    name = _LOGARITHM_OF.match(lines[0]) if lines else None
    if not name or not all(line.startswith(name[0]) for line in lines):
        return None
    rows = [(0, _split(line[name.end() :].replace("−", "-"))) for line in lines]
    return Fields.of_rows(rows, ["token", f"{name[0].strip()} p"])


def _titles(file: TextFile, fields: Fields) -> list[str]:
    """The lines above the header."""
    count = min(20, max(0, fields.lines[0] - 1 - fields.has_header))
    if count and file.is_workbook:
        return [
            str(cell)
            for cells in read_fields(replace(file, has_header=False)).columns
            for cell in cells[:count]
        ]
    return file.text().split("\n", 20)[:count] if count else []


def read_probabilities(file: TextFile) -> Imported:
    text = "" if file.is_workbook else file.text()
    if reply := reply_tokens(text):
        fields = Fields.of_rows([(0, list(map(str, pair))) for pair in reply], ["token", "logprob"])
    elif stated := _stated_logarithms(text):
        fields = stated
    else:
        fields = _fields(file, LOGARITHM, _PROBABILITY, _TOKEN)
    numeric = _numeric(fields)
    if len(fields) == 1 and not fields.has_header and len(numeric) == len(fields.names):
        fields, numeric = Fields.of_rows([(0, _texts(fields, n)) for n in numeric]), [0]
    logarithms = _named(fields.names, LOGARITHM)
    named = [n for n in _named(fields.names, _PROBABILITY) if n not in logarithms] or logarithms
    named = [n for n in named if n in numeric] or [n for n in logarithms if n in numeric] or named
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
    if _named([name], _OTHER_QUANTITY):
        raise fault("other_quantity", name=Label(name))
    for n in _named(fields.names, _LENGTH):
        if n in numeric and len(set(_texts(fields, n))) > 1 and not _named(fields.names, _ONE_TOKEN):
            raise fault("not_tokens", name=Label(fields.names[n]))
    if found[0] in logarithms or are_negative(values):
        titles, said = " ".join([*_titles(file, fields), file.setting]), " ".join(words_in(name))
        values, note = probabilities_from(values, name, said, titles, code_in(file), file.layout)
        notes = [note]
    elif re.search("[%％]|percent", name.casefold()):
        values = [f"{value.rstrip('%')}%" for value in values]
    return Imported([fields.names[tokens[0]] if tokens else "", name], [words, values], fields.lines, notes)


def _stated_counts(text: str) -> Fields | None:
    """Counts as an exercise states them: `n = 10, c = 3`, perhaps for one problem after another."""
    if len(text) > 20_000 or re.search(r"""[\["']""", text):
        return None
    text = re.sub(f"(?i){SAMPLING}", "", text)
    text, columns = re.sub(r"(?m)#.*|^[^=\n]{0,30}\d *[:：.)](?= *[^\W\d])", "", text), dict[str, list[str]]()
    for name, values in _COUNT.findall(text):
        columns.setdefault(name, []).extend(re.findall(r"\d+", values))
    if len(columns) < 2 or re.search(r"\d", _COUNT.sub("", text)):
        return None
    height = max(map(len, columns.values()))
    # One number of solutions may stand for all the problems.
    is_shared = {name: len(cells) == 1 and not _named([name], _CORRECT) for name, cells in columns.items()}
    return as_fields({name: cells * height if is_shared[name] else cells for name, cells in columns.items()})


def read_attempts(file: TextFile) -> Imported:
    """Two counts for each problem or, as HumanEval writes its results, a verdict for each solution."""
    text = "" if file.is_workbook else file.text()
    is_assigned = bool(_ASSIGNED_COUNT.match(text))
    if counts := _stated_counts(text):
        fields, is_assigned = counts, False
    elif is_assigned:
        fields = number_fields(re.sub(r"[,，] *(?=\w+ *=)", "\n", text), shared=("n", "n_samples"))
    else:
        fields = _fields(file, _CORRECT, _SAMPLES)
    correct = fields.find(file.predicted) if file.predicted else _named(fields.names, _CORRECT)
    samples = (
        fields.find(file.true)
        if file.true
        else [n for n in _named(fields.names, _SAMPLES) if n not in correct]
    )
    correct = [n for n in correct if "@" not in fields.names[n]] or correct
    drawn = [n for n, name in enumerate(fields.names) if name.casefold() == "k"]
    options = [("k", " ".join(dict.fromkeys(_texts(fields, n)))) for n in drawn]
    if correct and not samples and (problems := _named(fields.names, _PROBLEM)):
        problems.sort(key=lambda n: not re.search("task|problem|question|题", fields.names[n].casefold()))
        return replace(_tallied(fields, problems[0], correct[0]), options=options)
    rest = [n for n in _numeric(fields) if n not in (*samples, *correct, *_named(fields.names, _PROBLEM))]
    rest = [n for n in rest if n not in drawn]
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
    return Imported(names, _numbers(fields, *samples, *correct), fields.lines, notes, options)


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
