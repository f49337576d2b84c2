"""Templates that are rendered once and filled in at each edit."""

from markupsafe import Markup

from metrics_ui.pages import markup
from metrics_ui.pages.markup import render, render_cached


def caption(render_with, title="t", text="", names=("a", "b"), chosen="a"):
    slots, context = (
        {"title": title, "text": text, "notes": "", "legend": ""},
        {"names": tuple(zip(names, names, strict=True)), "chosen": chosen, "number": 0}
        | dict.fromkeys(("noun", "aims", "dragged", "movable"), False),
    )
    if render_with is render:
        return render("caption", "en", **slots, **context)
    return render_cached("caption", "en", slots, **context)


def test_a_cached_template_reads_as_a_fresh_one_whatever_came_before():
    for change in (
        {},
        {"title": "another"},
        {"text": Markup("<i>HTML</i>")},
        {"text": "<i>a user's text</i>"},
        {"chosen": "b"},
        {"names": ("<slot title>", "{title}"), "title": "<slot text>"},
        {"names": ()},
    ):
        assert caption(render_cached, **change) == caption(render, **change)


def test_the_cache_keeps_no_long_text_and_no_slot():
    name = "long " * 5_000
    assert name in caption(render_cached, names=(name,))
    caption(render_cached, title="a private title", names=("c",))
    assert "long long" not in repr(markup._frames) and "a private title" not in repr(markup._frames)
