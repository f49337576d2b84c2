"""Which of two classes is the positive one, when the caller has not said."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import Any


class _Unchosen(int):
    """An integer that a caller's own 1 can be told from."""

    __slots__ = ()


# The default of `pos_label`: scikit-learn's 1, unless the data came with a positive class.
ONE: int = _Unchosen(1)


def is_unchosen(pos_label: object) -> bool:
    return isinstance(pos_label, _Unchosen)


def words(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


# Words that name the outcome being looked for, and words that name its absence.
_POSITIVE = words(
    "1 + +1 +ve p pos positive y yes t true 正 正例 正类 正样本 阳 阳性 是 有 真 好瓜 "
    "spam scam fraud fraudulent malignant cancer tumor tumour ill sick disease diseased infected abnormal "
    "abnorm anomaly defect defective faulty churn churned default present relevant event case "
    "垃圾 垃圾邮件 诈骗 欺诈 恶性 患病 有病 异常 流失 违约 相关 次品"
)
_NEGATIVE = words(
    "0 - -1 -ve n neg negative no f false 负 反 负例 反例 负类 反类 负样本 阴 阴性 否 无 假 坏瓜 "
    "ham legit legitimate genuine benign healthy well normal norm ok stay stayed retained absent "
    "irrelevant control other rest 正常 正常邮件 良性 健康 无病 其他 合格"
)
_NEGATION = re.compile(r"(?:not?|non|un) ?(.+)|[非不未无](.+)")


def folded(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name).casefold().replace("−", "-").replace("–", "-")
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", " ", plain)


def _is_opposite(positive: str, negative: str) -> bool:
    negated = _NEGATION.fullmatch(negative)
    if negated and positive in negated.groups():
        # Of healthy and not healthy, it is the second that is looked for.
        return positive not in _NEGATIVE
    return positive in _POSITIVE and negative in _NEGATIVE


def evident_positive(names: Sequence[str]) -> str | None:
    """The class that anyone would call positive, as with 1 and 0, + and −, or spam and not spam."""
    if names and set(names) <= {"0", "1"}:
        return "1"
    if len(names) == 1:
        return names[0] if folded(names[0]) in _POSITIVE else None
    if len(names) != 2:
        return None
    pairs = (names[0], names[1]), (names[1], names[0])
    return next((one for one, other in pairs if _is_opposite(folded(one), folded(other))), None)


def positive_place(names: Sequence[Any], chosen: Any) -> int:
    """Which of two classes to call positive, where the score is the same for either."""
    if chosen is not None and chosen in names:
        return names.index(chosen)
    texts = list(map(str, names))
    evident = evident_positive(texts)
    return texts.index(evident) if evident in texts else names.index(max(names))


def negative_then_positive(names: Sequence[Any], chosen: Any) -> list[Any]:
    """Two classes in scikit-learn's order, which is sorted, unless the first is the `chosen` positive one."""
    return sorted(names, key=lambda name: (name == chosen, name))
