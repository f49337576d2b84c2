"""Reads printed lines of working and redoes their arithmetic. It imports nothing from the project."""

import math
import re
import unicodedata
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from xml.etree import ElementTree

PRECISE = Context(prec=120)
NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
TOKEN = re.compile(
    rf"\s*({NUMBER}|(?:ln|exp|min|max|C|√)\(|log\[[\d.e]+\]\(|[^\W\d²][^\W²]*\u0304?(?:\[[^\]]*\])?|\S)"
)


class FalseLine(AssertionError):
    pass


class Unknown(Exception):
    """The side names something whose value has not been printed, or leaves terms out."""


# The same numbers and lines recur, in one working and in its other formats.
_remembered = lru_cache(maxsize=8192)
_number = _remembered(Fraction)


@_remembered
def _precisely(function, value):
    return Fraction(function(PRECISE.divide(Decimal(value.numerator), Decimal(value.denominator))))


def _raised(base, exponent):
    if exponent.denominator == 1 or base == 0:
        return base**exponent if base else Fraction(0) ** (1 if exponent > 0 else -1)
    return _precisely(PRECISE.exp, exponent * _precisely(PRECISE.ln, base))


FUNCTIONS = {
    "(": lambda x: x,
    "ln(": lambda x: _precisely(PRECISE.ln, x),
    "exp(": lambda x: _precisely(PRECISE.exp, x),
    "√(": lambda x: _precisely(PRECISE.sqrt, x),
    "min(": lambda *xs: min(xs),
    "max(": lambda *xs: max(xs),
    "C(": lambda n, k: Fraction(math.comb(int(n), int(k))),
}
TESTS = {"=": "__eq__", "≠": "__ne__", "≤": "__le__", "<": "__lt__", ">": "__gt__", "≥": "__ge__"}


class Parser:
    def __init__(self, text, known):
        if re.search("…|Σ(?!\\[\\w\\] )|NaN|∞|count\\(|计数\\(", text):
            raise Unknown
        self.tokens, self.known = [*TOKEN.findall(text), None], known

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens[0] in wanted else None

    def need(self, wanted):
        if self.tokens.pop(0) != wanted:
            raise FalseLine(f"expected {wanted}")

    def sum(self):
        value = -self.product() if self.take("−") else self.product()
        while sign := self.take("+", "−"):
            value += self.product() * (1 if sign == "+" else -1)
        return value

    def product(self):
        value = self.power()
        while sign := self.take("·", "/"):
            value = value * self.power() if sign == "·" else value / self.power()
        return value

    def power(self):
        value = self.atom()
        if self.take("^"):
            return _raised(value, self.atom())
        return value * value if self.take("²") else value

    def sigma(self, letter):
        """`known` lists the positions that a letter runs over, under the name of its sum."""
        if f"Σ{letter}" not in self.known:
            raise Unknown
        general, total = self.tokens, Fraction(0)
        for position in self.known[f"Σ{letter}"]:
            self.tokens = [t and re.sub(rf"(?<=[\[,]){letter}(?=[\],])", position, t) for t in general]
            total += self.product()
        self.tokens = general[len(general) - len(self.tokens) :]
        return total

    def atom(self):
        token = self.tokens.pop(0)
        if token in FUNCTIONS:
            arguments = [self.sum()]
            while self.take(","):
                arguments.append(self.sum())
            self.need(")")
            return FUNCTIONS[token](*arguments)
        if token and token.startswith("log["):
            value = FUNCTIONS["ln("](self.sum()) / FUNCTIONS["ln("](Fraction(token[4:-2]))
            self.need(")")
            return value
        if token and token.startswith("Σ["):
            return self.sigma(token[2:-1])
        if token == "|":
            value = abs(self.sum())
            self.need("|")
            return value
        if token == "[":
            value = Fraction(getattr(self.sum(), TESTS[self.tokens.pop(0)])(self.sum()))
            self.need("]")
            return value
        if token and token[0].isdecimal():
            return _number(token)
        if not token or not token[0].isalpha():
            raise FalseLine(f"unexpected {token}")
        if token not in self.known:
            raise Unknown
        return self.known[token]


def evaluate(text, known=()):
    """The value of a side; None if it cannot be known, and "0/0" if it divides by zero."""
    try:
        parser = Parser(text, known)
        value = parser.sum()
        parser.need(None)
    except Unknown:
        return None
    except ZeroDivisionError:
        return "0/0"
    except ArithmeticError:
        return None
    return value


@_remembered
def split(line):
    """The sides of a line, and the signs between them."""
    depth, start, sides, signs = 0, 0, [], []
    for match in re.finditer(r"[(\[]|[)\]]| [=≈→] ", line):
        depth += (match[0] in "([") - (match[0] in ")]")
        if not depth and match[0][0] == " ":
            sides.append(line[start : match.start()])
            signs.append(match[0][1])
            start = match.end()
    return (*sides, line[start:]), tuple(signs)


@_remembered
def last_place(numeral):
    """How far an answer may be from a result: a unit in its last digit, but no finer than results go."""
    value = abs(Decimal(numeral.replace("−", "-")))
    size = value.adjusted() if value else 0
    return Fraction(10) ** (-4 if -3 < size < 9 else size - 3)


def check_line(line, known=None):
    """Raise FalseLine unless every link holds. Return how many links could be checked."""
    if known is None:
        return _check_alone(line)
    sides, signs = split(line.strip())
    values = [None] + [evaluate(side, known) for side in sides[1:]]
    result, checked = values[-1], 0
    for (left, right), sign, side in zip(pairwise(values), signs, sides, strict=False):
        if counted := re.fullmatch(r"(?:count|计数)\(([^…]*)\)", side):
            left = Fraction(len(re.split("[,、]", counted[1])))
        if sign == "→":
            holds = left in ("0/0", None)
        elif left is None or right is None:
            continue
        elif "0/0" in (left, right):
            holds = left == right
        elif sign == "=":
            holds = abs(left - right) <= abs(right) / 10**40 + Fraction(1, 10**55)
        else:
            is_rounding = (
                re.fullmatch(r"−?\d+/\d+", side) and right is result and math.gcd(*_terms(side)) == 1
            )
            holds = (
                True
                if result is None
                else all(
                    abs(value - result)
                    <= last_place(sides[-1]) * (Fraction(1, 2) if is_rounding else Fraction(3, 2))
                    for value in (left, right)
                )
            )
        if not holds:
            raise FalseLine(f"{side} {sign} … is false in: {line}")
        checked += 1
    if result is not None and "≈" not in signs[:-1]:
        exact = values[-2] if signs[-1] == "≈" else result
        if isinstance(exact, Fraction):
            known[sides[0]] = exact
    return checked


@_remembered
def _check_alone(line):
    return check_line(line, {})


def _terms(fraction):
    return map(int, fraction.lstrip("−").split("/"))


def equation_lines(text):
    """The lines of a text working that are equations: indented under a step or the title."""
    return [
        line.strip() for line in text.splitlines() if re.match(r"(  |     )[^\s\[]+(\[.*?\])? [=≈→] ", line)
    ]


def check_text(text, known=None):
    known = dict(known or {})
    return sum(check_line(line, known) for line in equation_lines(text))


def _linear(node):
    parts = [_linear(child) for child in node]
    text = node.text or ""
    match node.tag:
        case "mfrac":
            return (
                f"C({parts[0]},{parts[1]})" if node.get("linethickness") else f"(({parts[0]})/({parts[1]}))"
            )
        case "msub":
            return "Σ" if "∑" in parts[0] else f"{parts[0]}[{parts[1]}]"
        case "mrow" if len(node) == 2 and node[0].text in ("F1", "Fβ") and node[1].tag == "mrow":
            return f"{parts[0]}[{parts[1][1:-1]}]"
        case "mi" if len(letter := unicodedata.normalize("NFKC", text)) == 1 and len(text) == 2:
            return letter
        case "msup":
            return f"{parts[0]}^({parts[1]})" if node[1].tag == "mrow" else f"{parts[0]}²"
        case "msqrt":
            return f"√({parts[0]})"
        case "mo":
            return f" {text} " if text in "=≈→" else text
    if len(node) >= 3 and node[-2].text == "×":
        power = _linear(node[-1][1]).replace("−", "-")
        return "".join(parts[:-2]) + f"e{power}"
    return text + "".join(parts)


def mathml_lines(html):
    """Each typeset equation, written out on one line in the notation that `check_line` reads."""
    found = re.findall(r'<div class="equation">.*?</div>', html, re.S)
    return [_linear(ElementTree.fromstring(equation)) for equation in found]


_LATEX = [
    (r"\\underbrace\{\\cdots\}_\{\d+\}", "…"),
    (r"\\mathrm\{F(1\}|\}\\beta)\(((?:\\text\{[^{}]*\}|[\w,])*)\)", r"F[\2]"),
    (r"\\hat\{y\}", "ŷ"),
    (r"\\varepsilon", "ε"),
    (r"\\ell", "ℓ"),
    (r"\\Phi", "Φ"),
    (r"\{\\chi\^\{2\}\}", "χ"),
    (r"\\(?:alpha|beta|delta|kappa|mu|rho)|\\bar\{.\}|\{[RD]\^\{2\}\}", "g"),
    (r"\\infty", "∞"),
    (r"\\surd", "√"),
    (r"\\sum_", "Σ"),
    (r"\\(?:text|mathrm)\{([^{}]*)\}", r"\1"),
    (r"\\times 10\^\{(-?)(\d+)\}", lambda m: f"e{'~' * len(m[1])}{m[2]}"),
    (r"_\{([^{}]*)\}", r"[\1]"),
    (r"\\left|\\right", ""),
    (r"\\[lr]vert", "|"),
    (r"\\cdot", "·"),
    (r"\\approx", "≈"),
    (r"\\to\b", "→"),
    (r"\\(ln|exp|log|min|max)", r"\1"),
    (r"\^\{2\}", "²"),
]
_LATEX_NESTED = [
    (r"\\t?frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"\\binom\{([^{}]*)\}\{([^{}]*)\}", r"C(\1,\2)"),
    (r"\\sqrt\{([^{}]*)\}", r"√(\1)"),
    (r"\{([^{}]*)\}²", r"(\1)²"),
    (r"\{([^{}]*)\}\^\{([^{}]*)\}", r"(\1)^(\2)"),
]


def latex_line(source):
    """A LaTeX equation in the notation that `check_line` reads."""
    for pattern, replacement in _LATEX + _LATEX_NESTED * 6:
        source = re.sub(pattern, replacement, source)
    return source.replace("-", "−").replace("~", "-")
