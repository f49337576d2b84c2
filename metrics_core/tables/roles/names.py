"""What the name of a column says about it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# What `role_in` calls the actual values, and a model's output.
TRUTHS, OUTPUTS = ("truth", "answer"), ("prediction", "score")
_VOCABULARY = {
    "truth": "true truth ytrue actual actuals observed obs gold groundtruth gt reference references ytest "
    "relevance rel 真实 真值 实际 观测 相关度 相关性 标准答案 正确答案",
    "answer": "y label labels target targets class outcome 标签 类别 目标",
    "prediction": "pred preds predict predicted prediction predictions ypred yhat hat ŷ estimate estimated "
    "forecast fitted scored cluster clusters 预测 预测为 聚类",
    "score": "p prob probs proba probas probability probabilities yproba score scores yscore decision "
    "logit logits confidence conf 概率 得分 分数 置信度",
    "weight": "w weight weights sampleweight 权重",
    "group": "model split fold resample subset set group 模型 分组 折",
    "id": "id ids idx index row rownames rowindex inst no unnamed key 序号 编号",
    "filler": "value values val ground sample test of 值 样本 结果 的 属于",
}
_KINDS = {word: kind for kind, words in _VOCABULARY.items() for word in words.split()}
_CHINESE = "|".join(sorted((word for word in _KINDS if word > "\u2e80"), key=len, reverse=True))
# A decision tree is a model, where a decision function is a score.
_COMPOUND = r"decision[ _.]?(?:tree|stump|forest|table|rule|list)s?"
_WORD = re.compile(rf"{_COMPOUND}|{_CHINESE}|-?\d+(?:\.\d+)?(?![^\W_])|(?:(?!{_CHINESE})[^\W_])+")
_NUMBERED = re.compile(
    r"(?<![a-z])(y|label|target|true|actual|y?pred|predict(?:ed|ion)?|yhat|proba?|score|logit|model)(?=\d)"
)
# SPSS's prefixes for a probability, a confidence and a prediction.
_SPSS = [
    (re.compile(r"^\$[A-Z]+P-"), "prob "),
    (re.compile(r"^\$[A-Z]+C-"), "confidence "),
    (re.compile(r"^\$[A-Z]+-|^(?:PRE|PGR)_(?=\d)"), "pred "),
]
# The attributes that a textbook's P(+|A,...,Z,M1) is conditional on.
_CONDITIONS = re.compile(r"(?<=\|) ?\w ?,[ .…]+, ?\w ?,")
_MODELS = re.compile(
    r"sv[mcr]|k?nn|rf|dt|nb|lr|logreg|logistic|regression|ridge|lasso|glm|gbm|gbdt|l(?:ight)?gbm?|xgb(?:oost)?"
    r"|(?:cat|ada)?boost(?:ing)?|bayes|forest|(?:decision_?)?tree|mlp|[cr]nn|lstm|(?:ro)?berta?|resnet\d*|bm25"
    r"|s?arimax?|prophet|gru|transformer"
    r"|baseline|ensemble|network|k?means|dbscan|model|模型|决策树|随机森林|逻辑回归|支持向量机|神经网络"
    r"|(?:朴素)?贝叶斯|k?最?近邻|(?:线性|岭|对率|对数几率)回归|梯度提升树?|(?:多层)?感知机|基线"
    r"|m[1-9]|(?:分类器|学习器)[a-z1-9]?"
)
_MODEL_PARTS = re.compile(
    r"random|naive|linear|gradient|neural|classifier|regressor|ada|cat|light|xg|[a-z]|v?\d+"
)
_PLAIN_TRUTH = frozenset({"true", "actual", "gold", "observed", "真实", "实际"})
_POINTS = frozenset({"score", "scores", "得分", "分数"})
_COUNT = re.compile(
    r"(?:n|num|number|(?:total )?counts?|cnt|freq|frequency|total|cases|tally)"
    r"(?: (?:of )?(?:samples|cases|obs|rows))?"
    r"|(?:sample|case|row) count|(?:样本 ?)?(?:[人频次个例计总]?数量?|数目|频次|频率)"
)
_RATER = re.compile(
    r"(?:rater|annotator|judge|coder|reviewer|observer|grader|marker|reader|labell?er|assessor|examiner|expert"
    r"|doctor|评分[者员人]|评[价定估][者员]|标注[者员人]|编码[者员]|观察者|评委|评审|专家|医生)"
    r" ?(?:\d+|[ab甲乙一二])(?: (?:label|rating|score|grade))?"
)
LOGIT = frozenset({"logit", "logits"})


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    name = _CONDITIONS.sub("", name)
    for pattern, word in _SPSS:
        name = pattern.sub(word, name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w)-", " ", unicodedata.normalize("NFKC", name))
    return tuple(
        re.sub("[ .](?=[a-z])", "_", w) for w in _WORD.findall(_NUMBERED.sub(r"\1 ", spaced.casefold()))
    )


def words(name: str) -> list[str]:
    return list(_words(name[:200]))


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Each word in the case that it first has among the names."""
    found: dict[str, str] = {}
    for name in names:
        rest = name
        for word in words(name):
            at = rest.lower().find(word)
            if (written := rest[at : at + len(word)]).lower() == word:
                found.setdefault(word, written)
                rest = rest[at + len(word) :]
    return found


def kinds(name: str) -> set[str]:
    return {_KINDS[word] for word in words(name) if word in _KINDS}


def has_word(name: str, wanted: Iterable[str]) -> bool:
    return not set(words(name)).isdisjoint(wanted)


def without(name: str, kind: str) -> list[str]:
    """The words of a name, less those of one kind."""
    return [word for word in words(name) if _KINDS.get(word) != kind]


def own_words(parts: list[str]) -> str:
    """What is left of a name without the words for its role: usually a model's name."""
    last = len(parts) - 1
    return "_".join(
        word
        for n, word in enumerate(parts)
        if word not in _KINDS
        or (_KINDS[word] in ("id", "weight", "group") and 0 < n < last and word not in ("model", "模型"))
    )


def names_model(name: str) -> bool:
    """Whether the name is a well-known model's and little else: `Random Forest`, but not `forest_area`."""
    parts = [word for word in words(name) if _KINDS.get(word) not in ("prediction", "score", "answer")]
    others = [word for word in parts if not _MODELS.fullmatch(word)]
    return len(others) < len(parts) and all(map(_MODEL_PARTS.fullmatch, others))


def names_count(name: str) -> bool:
    return bool(_COUNT.fullmatch(" ".join(words(name))))


def names_rater(name: str) -> bool:
    return bool(_RATER.fullmatch(" ".join(words(name))))


def names_logits(name: str) -> bool:
    """In `logit_prob`, logit is the model."""
    return has_word(name, LOGIT) and not any(word == "p" or word.startswith("prob") for word in words(name))


def has_truth_and_output(roles: set[str | None]) -> bool:
    return not (roles.isdisjoint(TRUTHS) or roles.isdisjoint(OUTPUTS))


def role_in(name: str) -> str | None:
    """truth, answer (a weaker word for truth), prediction, score, weight, group, id, or None."""
    parts, found = words(name), kinds(name)
    is_output = bool(found & {"prediction", "score"})
    if not parts or (
        "id" in found and (not is_output or (_KINDS.get(parts[-1]) == "id" and parts[-1] != "no"))
    ):
        return "id"
    if parts[0] in _PLAIN_TRUTH and parts[-1] in _POINTS and "prediction" not in found:
        return "truth"
    for kind in "score", "prediction", "truth":
        if kind in found:
            return kind
    for kind in "weight", "group", "answer":
        if kind in found and all(word in _KINDS for word in parts):
            return kind
    return None
