"""Where a long side of an equation may be broken."""

from __future__ import annotations

from metrics_core.engine.notation import APPLIED, Form, Infix, Math, Over


def pieces(side: Math, wide: int) -> list[Math | str]:
    """Split a side where a line may break: a flat list of operands, operators and brackets."""
    if side.width <= wide:
        return [side]
    if isinstance(side, Over):
        return pieces(side.on_one_line(), wide)
    if isinstance(side, Infix) and side.operator != APPLIED:
        return _joined(side.operands, side.operator, wide)
    if isinstance(side, Form) and side.kind in ("group", "max", "min"):
        return ["(" if side.kind == "group" else f"{side.kind}(", *_joined(side.operands, ",", wide), ")"]
    if isinstance(side, Form) and side.kind == "root" and side.width > 1.4 * wide:
        return ["√(", *pieces(side.operands[0], wide), ")"]
    if isinstance(side, Form) and side.kind == "minus":
        return ["−", *pieces(side.operands[0], wide)]
    return [side]


def _joined(operands: tuple[Math, ...], operator: str, wide: int) -> list[Math | str]:
    joined: list[Math | str] = []
    for operand in operands:
        joined += operator, *pieces(operand, wide)
    return joined[1:]
