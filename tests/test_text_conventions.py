"""What Check my answer says of the textbook's BLEU, and of stemmed ROUGE."""

import pytest
from editing import drawn, editor, send, visited

import metrics_core as mc

REFERENCES = [["The cat is on the mat", "There is a cat on the mat"]]


def test_the_unigram_precision_without_case_is_recognised():
    bleu = mc.corpus_bleu(REFERENCES, ["the the the the the the the"])
    assert mc.diagnose(bleu, "2/7")[0].id == "bleu_1_other_case"


def test_another_order_without_case_is_recognised():
    predicted = ["the cat the cat on the mat"]
    given = mc.corpus_bleu(REFERENCES, predicted, max_ngram_order=2, lowercase=True).value
    assert [f.id for f in mc.diagnose(mc.corpus_bleu(REFERENCES, predicted), given)] == ["order_and_case"]


@pytest.mark.parametrize(
    ("summary", "is_said"), [("the cat runs quickly", True), ("the dog ran quickly", False)]
)
def test_stemming_is_named_where_it_could_matter(summary, is_said):
    text = f"Reference: the cats were running quickly\nSummary: {summary}"
    session = visited("rouge_n_score", {"do": "paste_table", "text": text}, {"do": "check"})
    cell = editor(session).reading.derivation.cells[0].key
    assert ("use_stemmer" in drawn(send(session, {"do": "blank", "cell": cell, "text": "0.889"}))) == is_said
