"""The glossary, the links to it, and the formula sheet."""

import re
from html import unescape

import pytest
from tabs import Screen

from metrics_core.locales import LANGUAGES, lookup
from metrics_core.locales.glossary import terms
from metrics_core.registry import FAMILIES, METRICS
from metrics_core.render.html import formulas_html
from metrics_ui.app.session import Session
from metrics_ui.app.urls import address_of
from metrics_ui.pages.term_links import with_term_links


def arrived(address, *events):
    session = Session()
    for event in ({"do": "arrive", "address": f"http://127.0.0.1/{address}"}, *events):
        session.handle(event)
    return session


def drawn(session):
    return "".join(write() for name, write in session.regions().items() if name != "bar")


def elements(session):
    return Screen(session.page, session.lang, drawn(session)).elements


def shown_terms(session):
    return [element["id"] for element in elements(session) if element["id"]]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_glossary_gives_each_term_in_both_languages_with_its_page(lang):
    assert terms(lang).keys() == lookup("glossary.terms", lang).keys()
    cards = {e["id"]: e.text for e in elements(arrived(f"glossary?lang={lang}")) if e["id"]}
    assert cards.keys() == terms(lang).keys()
    for id, term in terms(lang).items():
        names = [terms(other)[id].name for other in LANGUAGES]
        assert all(name in cards[id] for name in (*names, *term.other_names))
        assert not term.metric or lookup(f"{METRICS[term.metric].name}.title", lang) in cards[id]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [("查全率", ["recall"]), ("ＰＰＶ", ["precision"]), ("Cut off", ["threshold", "cut_off"]), ("<b>z", [])],
)
def test_a_term_is_found_by_any_of_its_names(query, wanted):
    session = arrived("glossary", {"do": "find_term", "text": query})
    assert shown_terms(session) == wanted and "<b>" not in drawn(session)


@pytest.mark.parametrize(
    ("fragment", "chosen"), [("recall", "recall"), ("term=recall", "recall"), ("term=x", "")]
)
def test_a_link_opens_the_glossary_at_its_term(fragment, chosen):
    session = arrived(f"glossary#{fragment}")
    assert "".join(e["id"] for e in elements(session) if e["class"] == "card current") == chosen
    assert address_of(session).endswith("#term=recall") == bool(chosen)


def linked(html, lang="en"):
    return re.findall(r'#(\w+)" target="_blank" title="[^"]*">([^<]*)</a>', with_term_links(html, lang))


def test_only_the_first_mention_is_linked_and_the_longest_name_wins():
    html = "<p>False positives raise the false positive rate.</p><p>False positive, Cohen&#x27;s kappa.</p>"
    assert [id for id, _ in linked(html)] == ["false_positive", "false_positive_rate", "kappa"]
    assert linked("<p>假正例率不是假正例。</p>", "zh") == [
        ("false_positive_rate", "假正例率"),
        ("false_positive", "假正例"),
    ]


def test_a_word_inside_another_term_is_not_linked_by_itself():
    assert [id for id, _ in linked("<p>协方差、预测偏差、机器精度</p>", "zh")] == [
        "covariance",
        "prediction_bias",
        "machine_precision",
    ]


def test_a_users_text_and_code_are_never_linked():
    html = '<p><bdi class="label">recall</bdi> <code>recall</code> <span data-cell="tp:recall">1</span></p>'
    assert with_term_links(html, "en") == html


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_steps_and_the_lesson_link_their_terms(lang):
    regions = arrived(f"f1_score?lang={lang}").regions()
    for region in ("working", "lesson"):
        ids = re.findall(rf'href="./glossary\?lang={lang}#(\w+)"', regions[region]())
        assert ids and len(set(ids)) == len(ids) and set(ids) <= terms(lang).keys()


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_sheet_has_every_metric_by_family_with_the_formula_of_its_graph(lang):
    html = drawn(arrived(f"formulas?lang={lang}"))
    articles = html.replace("<wbr>", "").split("<article>")[1:]
    assert len(articles) == len(METRICS)
    for metric, article in zip([m for family in FAMILIES.values() for m in family], articles, strict=True):
        assert f"<code>{metric.name}</code>" in article and lookup(f"{metric.name}.title", lang) in unescape(
            article
        )
        assert 'class="leading"' in article or not metric.is_score
    assert formulas_html(METRICS["max_error"].call([1], [2]).definition(lang), lang) in html


def test_the_sheet_can_be_cut_to_the_common_metrics():
    session = arrived("formulas", {"do": "only_common", "text": "True"})
    html = drawn(arrived(address_of(session)))
    assert html.count("<article>") == sum(metric.is_common for metric in METRICS.values())
