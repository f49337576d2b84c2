"""What the name of a column says about it."""

from __future__ import annotations

import re
import unicodedata

_VOCABULARY = {
    "truth": "true truth ytrue actual actuals observed obs gold groundtruth gt reference ytest "
    "relevance rel 真实 真值 实际 观测 相关度",
    "answer": "y label labels target targets class outcome 标签 类别 目标",
    "prediction": "pred preds predict predicted prediction predictions ypred yhat hat ŷ estimate estimated "
    "forecast fitted cluster clusters 预测 聚类",
    "score": "p prob probs proba probas probability probabilities yproba score scores yscore decision "
    "概率 得分",
    "weight": "w weight weights sampleweight 权重",
    "group": "model split fold resample subset set group 模型 分组 折",
    "id": "id idx index row rownames no unnamed key 序号 编号",
    "filler": "value values val ground sample test of 值 样本 结果",
}
_KINDS = {word: kind for kind, words in _VOCABULARY.items() for word in words.split()}
_CHINESE = "|".join(sorted((word for word in _KINDS if word > "\u2e80"), key=len, reverse=True))
_WORD = re.compile(rf"{_CHINESE}|-?\d+(?:\.\d+)?(?![^\W_])|(?:(?!{_CHINESE})[^\W_])+")


def words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w)-", " ", unicodedata.normalize("NFKC", name))
    return _WORD.findall(spaced.casefold())


def kinds(name: str) -> set[str]:
    return {_KINDS[word] for word in words(name) if word in _KINDS}


def own_words(parts: list[str]) -> str:
    """What is left of a name without the words for its role: usually a model's name."""
    return "_".join(word for word in parts if word not in _KINDS)


def role_in(name: str) -> str | None:
    """truth, answer (a weaker word for truth), prediction, score, weight, group, id, or None."""
    found, is_bare = kinds(name), not own_words(words(name))
    if not words(name) or "id" in found:
        return "id"
    for kind in "score", "prediction", "truth":
        if kind in found:
            return kind
    for kind in "weight", "group", "answer":
        if kind in found and is_bare:
            return kind
    return None
