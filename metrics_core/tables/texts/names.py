"""What the name of a column or a file says about the texts in it."""

from __future__ import annotations

import re
import unicodedata
from typing import Literal

# "either" is the reference beside a prediction, and the prediction beside a reference.
# "text" is the reference of a transcription, but the source of a translation or a summary.
Side = Literal["true", "predicted", "either", "text", "id", "other"]

# The first that fits decides: `gold_output` is a reference, and `target_lang` is neither side.
_SIDES: tuple[tuple[Side, str, str], ...] = (
    ("id", "id ids uid qid guid key idx index no utt uttid", "编号|序号|题号"),
    (
        "other",
        "lang language start end len length score scores prob probability confidence time duration count "
        "tokens path filepath file name wer cer bleu rouge f1 em is type",
        "得分|分数|长度|语言|概率|置信|时长|文件|名称",
    ),
    (
        "true",
        "ref refs reference references gold golden truth truths true gt groundtruth expected correct human",
        "参考|标准|真实|正确|人工|标注|实际",
    ),
    (
        "predicted",
        "hyp hyps hypo hypothesis hypotheses pred preds predict predicted prediction predictions candidate "
        "candidates cand output outputs out generated generation generations system sys mt asr response "
        "responses completion decoded recognized recognised machine",
        "预测|候选|机器|机翻|输出|生成|识别|系统|假设",
    ),
    ("other", "source src question query context prompt input article document", "原文|源|问题|输入|上下文"),
    ("true", "target targets tgt trg label labels actual highlights", "目标|标签"),
    (
        "either",
        "answer answers translation translations summary transcript transcription caption captions model",
        "答案|回答|译文|翻译|摘要|转写|转录|模型",
    ),
    ("text", "text sentence utterance", "文本|句子"),
)
_WORDS = [(side, frozenset(words.split()), re.compile(chinese)) for side, words, chinese in _SIDES]
_LONGEST_NAME = 40
_MOST_WORDS = 4


def words_in(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:200]))
    return re.findall(r"f1|[^\W\d_]+", spaced.casefold())


def side_named(name: str, among: tuple[Side, ...] = ()) -> Side | None:
    found = words_in(name)
    if "model" in found and len(found) > 1 and not {"name", "id"} & set(found):
        found.append("predicted")
    for side, words, chinese in _WORDS:
        if (not among or side in among) and (words.intersection(found) or chinese.search(name)):
            return side
    return None


def side_of_heading(cell: str) -> Side | None:
    """As `side_named`, for a cell that may as well be a sentence, such as "the output is true"."""
    found = words_in(cell)
    if (
        not found
        or len(cell) > _LONGEST_NAME
        or len(found) > _MOST_WORDS
        or re.search(r"[.!?。！？，]$", cell)
    ):
        return None
    if cell.isascii():
        is_name = " " not in cell.strip() or sum(side_named(word) is None for word in found) * 2 <= len(found)
        return side_named(cell) if is_name and not {"the", "is"} & set(cell.casefold().split()) else None
    return side_named(cell) if len(cell) <= 8 or "_" in cell or "(" in cell or "（" in cell else None


def side_of_boxes(name: str) -> Side | None:
    """Whether a title or a variable names the true boxes or the detections."""
    if {"detection", "detections", "det", "dets", "dt", "dts"} & set(words_in(name)) or "检测" in name:
        return "predicted"
    if {"gts", "annotations"} & set(words_in(name)):
        return "true"
    return side_named(name, ("true", "predicted"))


def truth_first(first: str, second: str) -> bool | None:
    """Whether, by their names, the first of two files holds the references. None if they do not say."""
    leanings = {"true": 2, "either": 1, "predicted": -2}
    sides = [side_named(name, ("true", "predicted", "either")) for name in _distinctive(first, second)]
    one, other = [leanings.get(side or "", 0) for side in sides]
    return None if one == other or {one, other} == {0, 1} else one > other


def _distinctive(first: str, second: str) -> list[str]:
    """The names without the words that they share, such as `output` in output.ref and output.hyp."""
    shared = set(words_in(first)) & set(words_in(second))
    return [" ".join(word for word in words_in(name) if word not in shared) for name in (first, second)]
