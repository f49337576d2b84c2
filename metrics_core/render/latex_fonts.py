"""The engine and fonts of a LaTeX document, chosen so that no character is lost without a trace."""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby

_PDFLATEX = "\\documentclass{article}\n\\usepackage[T1]{fontenc}\n\\usepackage{lmodern}\n"
_XELATEX = "% !TeX program = xelatex\n\\documentclass{article}\n\\usepackage{xeCJK}\n"
_BEYOND_LATIN = re.compile(r"[^\x00-\xff“”‘’…–—]+")
# Those of TeX Live, Linux, macOS and Windows. For a missing name without a space, TeX would run METAFONT.
_SPARE_FONTS = (
    "cmunrm.otf,Noto Serif,DejaVu Serif,Times New Roman,"
    "Noto Serif CJK SC,Noto Sans CJK SC,Songti SC,Apple SD Gothic Neo,Microsoft YaHei,Malgun Gothic,"
    "bsmi00lp.ttf,UnBatang.ttf,ipaexm.ttf,FreeSerif.otf,DejaVu Sans,Arial Unicode MS,Segoe UI Symbol"
)
_SPARE_MACRO = r"""% \anyfont{text}{codes} uses the first installed font that has every character.
% If none has, it prints the characters' codes in a box and warns: add a font for that script to the list.
\def\sparefonts{FONTS}
\makeatletter
\let\spare@list\@empty
\@for\spare@name:=\sparefonts\do{\IfFontExistsTF{\spare@name}{%
  \expandafter\newfontfamily\csname spare:\spare@name\expandafter\endcsname\expandafter{\spare@name}%
  \edef\spare@list{\spare@list,\spare@name}}{}}
\newif\ifspare@found
\DeclareRobustCommand{\anyfont}[2]{\mbox{\makexeCJKinactive\spare@foundfalse
  \@for\spare@name:=\spare@list\do{\ifspare@found\else
    \csname spare:\spare@name\endcsname\spare@foundtrue
    \@for\spare@code:=#2\do{\iffontchar\font"\spare@code\space\else\spare@foundfalse\fi}\fi}%
  \ifspare@found#1\else\normalfont\fbox{\tiny U+#2}\@latex@warning{No installed font has U+#2}\fi}}
\makeatother
""".replace("FONTS", _SPARE_FONTS)


def _script(character: str) -> str:
    """Empty for what xeCJK's own font has: simplified Chinese and its punctuation."""
    is_chinese = "\u3000" <= character <= "\u303f" or character >= "\u4e00"
    if is_chinese and character.encode("gb2312", "ignore"):
        return ""
    return character if "CJK" in (name := unicodedata.name(character, "?")) else name.split()[0]


def _in_spare_fonts(match: re.Match[str]) -> str:
    # A run of one script stays together, since its letters may join.
    runs = [(script, "".join(run)) for script, run in groupby(match[0], _script)]
    return "".join(
        rf"\anyfont{{{run}}}{{{','.join(f'{ord(c):04X}' for c in dict.fromkeys(run))}}}" if script else run
        for script, run in runs
    )


def with_fonts(body: str) -> tuple[str, str]:
    """The opening lines that a document's body needs, and the body with its rarer characters marked."""
    if not _BEYOND_LATIN.search(body):
        return _PDFLATEX, body
    marked = _BEYOND_LATIN.sub(_in_spare_fonts, body)
    return _XELATEX + (_SPARE_MACRO if marked != body else ""), marked
