"""The HTML templates, and the helpers that put prose into them. Everything else is escaped."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Mapping, MutableMapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, ModuleLoader, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from metrics_core.locales import Phrase, plain, takes_facts
from metrics_core.render.composer import Composer
from metrics_core.render.html import prose_html
from metrics_core.render.writer import RenderContext

# Only the static site has this folder, since compiling the templates there would delay the first answer.
COMPILED_TEMPLATES = Path(__file__).parent.parent / "compiled_templates"
# Users' text cannot match this, because its angle brackets are escaped.
_SLOT = re.compile(r"<slot (\w+)>")
_MOST_FRAMES = 1024
_LONGEST_FRAME = 8_000
# Templates as they were rendered for a context: HTML and the names of slots, in turn.
_frames: dict[Hashable, list[str]] = {}


def prose(item: object, lang: str) -> Markup:
    if isinstance(item, Phrase) and not takes_facts(item.key, lang):
        return _fixed(item.key, lang)
    return _written(item, lang)


def _written(item: object, lang: str) -> Markup:
    return Markup(prose_html(Composer(lang, RenderContext()).prose(item), lang))


@lru_cache(maxsize=4096)
def _fixed(key: str, lang: str) -> Markup:
    return _written(Phrase(key), lang)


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
        loader=ModuleLoader(COMPILED_TEMPLATES)
        if COMPILED_TEMPLATES.is_dir()
        else PackageLoader("metrics_ui"),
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


def compiled_templates() -> dict[str, str]:
    """The Python source of each template, by the name that its file has in `COMPILED_TEMPLATES`."""
    environment, loader = _environment("en"), PackageLoader("metrics_ui")
    return {
        ModuleLoader.get_module_filename(name): environment.compile(
            loader.get_source(environment, name)[0], name, raw=True, defer_init=True
        )
        for name in loader.list_templates()
        if name.endswith(".html")
    }


def render(template: str, lang: str, /, **context: Any) -> str:
    return _environment(lang).get_template(f"{template}.html").render(context)


def render_cached(
    template: str,
    lang: str,
    slots: Mapping[str, str],
    finish: Callable[[str, str], str] | None = None,
    /,
    **context: Hashable,
) -> str:
    """As `render`, for a template that reads much the same from one edit to the next.

    It is rendered once for each `context`, which must be immutable. What changes with every edit goes in
    `slots`. A template can only print a slot, or test whether it is empty. `finish` is given the rest of
    the HTML and the language, and what it makes of them is kept.
    """
    key = template, lang, finish, *context, *context.values(), *slots, *map(bool, slots.values())
    frame = _frames.get(key)
    if frame is None:
        holes = {name: Markup(f"<slot {name}>" if text else "") for name, text in slots.items()}
        html = render(template, lang, **context, **holes)
        frame = _SLOT.split(finish(html, lang) if finish else html)
        if len(_frames) >= _MOST_FRAMES:
            _frames.clear()
        if len(html) <= _LONGEST_FRAME:
            _frames[key] = frame
    parts = frame.copy()
    for place in range(1, len(parts), 2):
        text = slots[parts[place]]
        parts[place] = escape(text) if text and not isinstance(text, Markup) else text
    return "".join(parts)
