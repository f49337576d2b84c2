"""Where a long side of an equation may be broken."""

from __future__ import annotations

from metrics_core.engine.notation import Form, Infix, Math, Name, Number, Over, Words, children


def pieces(side: Math, wide: int) -> list[Math | str]:
    """Split a side where a line may break: a flat list of operands, operators and brackets."""
    if _size(side) <= wide:
        return [side]
    if isinstance(side, Over):
        return pieces(side.on_one_line(), wide)
    if isinstance(side, Infix):
        return _joined(side.operands, side.operator, wide)
    if isinstance(side, Form) and side.kind in ("group", "max", "min"):
        return ["(" if side.kind == "group" else f"{side.kind}(", *_joined(side.operands, ",", wide), ")"]
    if isinstance(side, Form) and side.kind == "root" and _size(side) > 1.4 * wide:
        return ["√(", *pieces(side.operands[0], wide), ")"]
    if isinstance(side, Form) and side.kind == "minus":
        return ["−", *pieces(side.operands[0], wide)]
    return [side]


def _joined(operands: tuple[Math, ...], operator: str, wide: int) -> list[Math | str]:
    return [piece for operand in operands for piece in (operator, *pieces(operand, wide))][1:]


def _size(node: Math) -> float:
    """Roughly how many characters wide the node is when typeset."""
    if isinstance(node, Over):
        return max(_size(node.top), _size(node.bottom))
    if isinstance(node, Name):
        return 1.3 * len(node.text) + 0.7 * len(",".join(node.subscripts))
    if isinstance(node, Number | Words):
        return len(node.text)
    return sum(_size(child) + 2 for child in children(node)) or 12
