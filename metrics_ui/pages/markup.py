"""The HTML templates, and the helpers that put prose into them. Everything else is escaped."""

from __future__ import annotations

from collections.abc import MutableMapping
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from metrics_core.locales import Phrase, plain
from metrics_core.render.document import Composer
from metrics_core.render.html import prose_html
from metrics_core.render.writer import RenderContext


def prose(item: object, lang: str) -> Markup:
    return Markup(prose_html(Composer(lang, RenderContext()).prose(item), lang))


@lru_cache(maxsize=4096)
def _fixed(key: str, lang: str) -> Markup:
    return prose(Phrase(key), lang)


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        # The usual chain of mappings is flattened at every include, which is a third of a page's rendering.
        return {**self.globals, **(d or {})}


@lru_cache(maxsize=4096, typed=True)
def _plain(key: str, lang: str, **facts: str | int) -> str:
    return plain(Phrase(key, **facts), lang)


@cache
def _environment(lang: str) -> Environment:
    environment = _Environment(
        loader=PackageLoader("metrics_ui"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "lang": lang,
        "prose": lambda item: prose(item, lang),
        "t": lambda key, **facts: prose(Phrase(key, **facts), lang) if facts else _fixed(key, lang),
        "plain": lambda key, **facts: _plain(key, lang, **facts),
    }
    return environment


def render(template: str, lang: str, /, **context: Any) -> str:
    return _environment(lang).get_template(f"{template}.html").render(context)
