"""A list of numbers as it is typed or pasted into one field."""

from __future__ import annotations

import re

from metrics_core.inputs.typed import TypingError, tidy

LONGEST_LIST = 20_000
_SEPARATORS = str.maketrans("，、；", ",,;")
_CALL = re.compile(r"(?:\w+\s*(?:=|<-)\s*)?(?:(?:np\.|numpy\.)?array|c)?[\[(\s]*(.*)", re.DOTALL)


def list_items(text: str) -> list[str]:
    """The text of each number. Commas separate them, unless spaces or semicolons already do."""
    if len(text) > LONGEST_LIST:
        raise TypingError("long_list", text)
    match = _CALL.fullmatch(tidy(text).translate(_SEPARATORS))
    inner = (match[1] if match else text).rstrip("]) \t\r\n").rstrip(",;")
    if not inner:
        return []
    if not re.search(r"[\s;]", inner):
        return inner.split(",")
    if mixed := re.search(r",\s|\s,", inner) and re.search(r"[\d.]{1,20},[\d.]{1,20}", inner):
        # In "1,200, 1,350" or "1,2, 3" the commas may mean either.
        raise TypingError("mixed_commas", mixed[0])
    return re.split(r"\s*;\s*|\s*,\s+|\s+,|\s+", inner)
