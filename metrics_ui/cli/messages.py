"""What the commands tell their user. It goes to standard error, so that their output can be piped."""

from __future__ import annotations

import sys

from metrics_core.locales import Label, Phrase, plain


def say(phrase: object, lang: str) -> None:
    print(plain(phrase, lang), file=sys.stderr)


def say_about(path: object, key: str, lang: str, **facts: object) -> None:
    """A phrase that names a file or a folder."""
    say(Phrase(key, path=Label(str(path)), **facts), lang)
