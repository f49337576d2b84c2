"""One judgement of a final answer, so that its mark and its verdict never disagree."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.practice.answers import Answer
from metrics_core.practice.diagnosis import Verdict
from metrics_core.practice.exercise import ACCEPTED, Mark


def reconciled(answer: Answer, mark: Mark, verdict: Verdict, has_set_places: bool) -> tuple[Mark, Verdict]:
    """Reconcile a mark, which allows for rounded steps, with a verdict, which knows the mistakes.

    The verdict's kind may become `close` (right but for its later digits), `early` or `carried`.
    """
    is_exact_mistake = any(
        answer.is_rounding_of(finding.value) and not finding.mistake.is_rare for finding in verdict.findings
    )
    # A problem is chosen so that no known mistake comes near its answer. A learner's own table is not.
    if mark in ACCEPTED and (has_set_places or not is_exact_mistake):
        return mark, Verdict("early" if mark == "early" else "right" if verdict.kind == "right" else "close")
    if verdict.findings:
        # A library's habit is beside the point on paper, or if a slip gives the same number.
        if has_set_places or verdict.findings[0].mistake.kind == "slip":
            on_paper = [finding for finding in verdict.findings if not finding.mistake.is_of_a_library]
            verdict = replace(verdict, findings=on_paper or verdict.findings)
        return "carried" if mark == "carried" else "wrong", verdict
    if mark == "wrong":
        return mark, replace(verdict, kind="vague" if verdict.kind == "vague" else "unknown")
    # The answer has no blank if it is undefined, or one of very many values.
    return mark, Verdict(mark) if mark else verdict
