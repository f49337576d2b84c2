"""Sentences as people bring them: in lists, after labels or ids, aligned, wrapped or as subtitles."""

import json
import time

import pytest
from editing import answer, editor, pasted, score, send, typed, visited
from test_text_files import call_of, lines, refusal_of, workbook
from test_text_pages import CLEAR, rows, said

from metrics_core import InputError
from metrics_core.locales import plain
from metrics_ui.cli import main
from metrics_ui.table.problems import ProblemError

TRUE, PREDICTED = ["the cat sat", "a dog ran"], ["the cat sit", "the dog ran"]
CLEAN = TRUE, PREDICTED
ROWS = list(map(list, zip(*CLEAN, strict=True)))


def in_panel(text, name="wer"):
    return visited(name, {"do": "paste_table", "text": text})


def in_cells(true, predicted, name="wer"):
    return visited(name, CLEAR, pasted(true), pasted(predicted, 0, 1))


def files(true, predicted):
    return ("ref.txt", true.encode()), ("hyp.txt", predicted.encode())


@pytest.fixture
def explain(tmp_path, monkeypatch, capsys):
    def run(name, texts, *flags):
        for n, text in enumerate(texts):
            (tmp_path / f"{n}.txt").write_text(text, encoding="utf-8")
        status = main(["explain", name, *[f"{n}.txt" for n in range(len(texts))], *flags, "--format", "json"])
        out, err = capsys.readouterr()
        return err if status else json.loads(out)["value"]

    monkeypatch.chdir(tmp_path)
    return run


LISTS = [
    f"{form}{{text}}" for form in ("{n}. ", "{n}) ", "({n}) ", "{n}、", "（{n}）", "[{n}] ", "{n}.", "{n}.\t")
]
LISTS += [
    f"{form}{{text}}"
    for form in (
        "{circle} ",
        "{letter}) ",
        "{letter}. ",
        "#{n} ",
        "{n} - ",
        "Sentence {n}: ",
        "- ",
        "* ",
        "• ",
        "•\t",
    )
]
IDS = ["utt{n} {text}", "{letter}.wav|{text}", "{letter}.wav,{text}", "clips/{letter}.mp3 {text}"]
IDS += ["C:\\my clips\\{letter}.wav|{text}"]
IDS += ["{text} (spk_{n})", "BAC009S0764W012{n}\t{text}"]
CODES = ["19-198-000{n} {text}", "000{n} {text}", "{text} (s_{n})"]


def written(form, texts, step=1):
    each = [form.format(n=n + 1, circle="①②"[n], letter="ab"[n], text=text) for n, text in enumerate(texts)]
    return lines(*each[::step])


def notes(session):
    return " ".join(plain(note, "en") for note in editor(session).shown.view.dataset.table.notes)


def formats(true, predicted):
    """The same sentences as the command's files, in each format."""
    pairs = list(zip(true, predicted, strict=True))
    yield [lines(*predicted), lines(*true)]
    yield [lines("References:", *true, "", "Predictions:", *predicted)]
    yield [lines(*[f"REF: {a}\nHYP: {b}" for a, b in pairs])]
    yield [lines(*[{"reference": a, "prediction": b} for a, b in pairs])]
    yield [f"references = {true!r}\npredictions = {predicted!r}"]
    if "\t" not in true[0]:
        yield [lines("reference\tprediction", *map("\t".join, pairs))]


@pytest.mark.parametrize("form", [*LISTS, *IDS, *CODES, '"{text}"', "“{text}”"])
def test_marks_are_left_out_on_request(form):
    true, predicted = written(form, TRUE), written(form, PREDICTED)
    sessions = [in_cells(true, predicted)]
    for text in f"References:\n{true}\nHypotheses:\n{predicted}", f"## 预测\n\n{predicted}## 参考\n\n{true}":
        sessions.append(visited("wer", pasted(text)))
    for session in sessions:
        if form not in IDS or session is sessions[0]:
            answer(session, "leave them out")
        assert rows(session) == ROWS and score(session) == 1 / 3 and "Left out" in notes(session)


@pytest.mark.parametrize("form", [LISTS[0], *IDS, *CODES])
def test_numbers_and_ids_pair_the_sentences(form, explain):
    true, predicted = written(form, TRUE), written(form, PREDICTED, -1)
    for texts in [predicted, true], [f"References:\n{true}\nHypotheses:\n{predicted}"]:
        assert explain("wer", texts, *["--strip-marks"] * (form not in IDS)) == 1 / 3
    assert rows(answer(in_cells(true, predicted), "leave them out")) == ROWS


def test_numbers_order_a_side_that_is_pasted_later():
    session = answer(visited("wer", CLEAR, pasted(written(LISTS[0], TRUE))), "leave them out")
    send(session, pasted(written(LISTS[0], PREDICTED, -1), 0, 1))
    assert rows(answer(session, "leave them out")) == ROWS


@pytest.mark.parametrize(
    ("true", "predicted", "kept", "stripped"),
    [
        ("- I know./- No./- Go home.", "I know./No./Go home.", 3 / 8, 0),
        (
            "1. Preheat the oven/2. Mix the flour/3. Bake it",
            "Preheat the oven/Mix the flour/Bake it",
            3 / 11,
            0,
        ),
        ("1. Preheat it/2. Mix it", "1. Heat it/2. Mix it", 1 / 6, 1 / 4),
        ('"Go home"/"Yes, I will"', '"Go now"/"Yes, I will"', 1 / 5, 1 / 5),
        ('"Go home"/"Yes, I will"', "Go home/Yes, I will", 4 / 5, 0),
        ("一、二年级/二、三月份", "一、二年级/二、三月", 1 / 10, 1 / 6),
        ("CVE-2021-44228 a b/CVE-2014-0160 c d", "CVE-2021-44228 a b/CVE-2014-0160 c e", 1 / 6, 1 / 4),
        ('"a b c"', '"a d c"', 1 / 3, 1 / 3),
        ("U2 sang/S1 hurts", "U2 sank/S1 hurts", 1 / 4, 1 / 2),
        ("A1 a/B2 b/C3 c/D4 d/E5 e", "A1 a/B2 b/C3 c/D4 d/E5 x", 1 / 10, 1 / 5),
        ("utt1 a b/utt2 c d", "a b/c d", 1 / 3, 0),
        ("what the ****/oh no", "what the HELL/oh no", 1 / 5, 1 / 4),
    ],
)
def test_what_could_be_text_is_asked_about_in_every_format(true, predicted, kept, stripped, explain):
    for texts in formats(true.split("/"), predicted.split("/")):
        assert "--strip-marks" in explain("wer", texts)
        assert explain("wer", texts, "--as-is") == kept
        assert explain("wer", texts, "--strip-marks") == stripped


@pytest.mark.parametrize(
    ("true", "predicted", "kept", "stripped"),
    [
        (["utt1 a b", "utt2 c d"], ["utt1 a b", "utt2 c e"], 1 / 6, 1 / 4),
        (["*** b C", "d e"], ["AAA b *", "d e"], 2 / 5, 2 / 4),
    ],
)
def test_as_is_keeps_even_ids_and_gaps(true, predicted, kept, stripped, explain):
    for texts in formats(true, predicted):
        assert (explain("wer", texts), explain("wer", texts, "--as-is")) == (stripped, kept)


def test_quotation_marks_between_tabs(explain):
    for needed in '"ref"\t"hyp"\n"a b"\t"a b"\n', 'ref\thyp\n"a b"\ta b\n"c ""d"""\t"c ""d"""\n':
        assert explain("wer", [needed]) == 0
    excel = ['ref\thyp\n"a, b"\t"a, b"\n"c, d"\tc d\n']
    assert "--strip-marks" in explain("wer", excel) and explain("wer", excel, "--strip-marks") == 1 / 4
    assert call_of("wer", 'ref\thyp\n"a"\ta\nb\tb\n') == (['"a"', "b"], ["a", "b"])


def test_a_column_of_ids_settles_the_question():
    session = visited("wer", pasted("id,ref,hyp\n1,Q1 rose,Q1 rows\n2,Q2 fell,Q2 fell\n"))
    assert score(session) == 1 / 4
    assert "seem to have ids" in said(send(session, pasted("B1 a\nB2 b")))
    assert call_of("wer", *files("utt1 1 cup\nutt2 2 eggs", "utt1 1 cap\nutt2 2 eggs"))[0] == [
        "1 cup",
        "2 eggs",
    ]


@pytest.mark.parametrize(
    "pairs",
    [
        [("1984 was a year", "1984 was a ear")],
        [("1984 was cold", "1984 was gold"), ("1985 was not", "1985 was hot")],
        [("1 cup", "1 cap"), ("1 egg", "1 leg"), ("2 figs", "2 pigs")],
        [("Q1 rose", "Q1 rows"), ("Q1 fell", "Q1 fill")],
        [("2021-03-04 was wet", "2021-03-04 was set"), ("2022-05-06 too", "2022-05-06 two")],
        [("COVID-19 rose", "COVID-19 rows"), ("SARS-CoV-2 too", "SARS-CoV-2 two")],
        [("1.5 million", "1.5 billion"), ("2.5 metres", "2.5 litres")],
        [("COVID-19 is over", "COVID-19 is other"), ("GPT-4 is new", "GPT-4 is few")],
        [("1990s music", "1990s muse"), ("3D printing", "3D painting")],
        [("Jaws (1975)", "Paws (1975)"), ("Alien (1979)", "Allen (1979)")],
        [("2 * 3 = 6", "2 x 3 = 6")],
        [("a * b", "a * c")],
        [("-5 degrees", "-5 decrees"), ("-7 now", "-7 how")],
        [('"Go," he said, "now"', '"Go," he says, "now"')],
        [("He said: no", "He said: go")],
        [("Any prediction: the worst", "Any prediction: the word")],
        [("实际有该标签，预测也有（真实为 1，预测为 1）。", "没有")],
        [
            ("对罕见事件，总是预测 0，得分就已接近 0", "对罕见事件，总是预测 1，得分就已接近 0"),
            ("是，对", "是，不"),
        ],
        [("它偏袒偏低的预测：也只是低了", "它偏袒偏低的预测：也只是高了")],
        [("<seg> a", "<seg> b")],
        [("10:30 is late", "10:30 is eight")],
        [("utt1", "utt1"), ("utt2", "utt3")],
    ],
)
def test_real_text_is_kept(pairs):
    true, predicted = map(list, zip(*pairs, strict=True))
    assert call_of("wer", *files(lines(*true), lines(*predicted))) == (true, predicted)
    assert call_of("wer", lines(*[f"REF: {a}\nHYP: {b}" for a, b in pairs])) == (true, predicted)
    assert not editor(in_cells(lines(*true), lines(*predicted))).reading.problems


@pytest.mark.parametrize(
    ("true", "predicted", "kept", "stripped"),
    [
        ("1. a b", "1. a c", 1 / 3, 1 / 2),
        ("1. Mai war\n2. Juni ist", "1. Mai wer\n2. Juni ist", 1 / 6, 1 / 4),
        ("1 a b\n2 c d", "1 a b\n2 c e", 1 / 6, 1 / 4),
        ("1. a b\nc\n2. d", "1. a b\nc\n2. e", 1 / 6, 1 / 4),
        ("— a b\n— c d", "— a b\n— c e", 1 / 6, 1 / 4),
        ("B12 a b", "B12 a c", 1 / 3, 1 / 2),
        ("a b (utt-id)", "a c (utt-id)", 1 / 3, 1 / 2),
        ("what the ****", "what the heck", 1 / 3, 1 / 2),
        ('"a b"', "a b", 1, 0),
        ("<s> a b </s>", "<s> a c </s>", 1 / 4, 1 / 2),
        ("the cat", "the c@@ at", 1, 0),
        ("the cat", "▁the ▁c at", 3 / 2, 0),
        ("[00:01] a b", "[00:01] a **c**", 1 / 3, 1 / 2),
        ("Speaker 1: a b", "Speaker 1: a c", 1 / 4, 1 / 2),
        ("a b\n\nc d", "a b\n\nc e", 1 / 4, 1 / 4),
    ],
)
def test_marks_that_may_be_text_are_asked_about(true, predicted, kept, stripped, explain):
    assert score(answer(in_cells(true, predicted), "part of the text")) == kept
    assert score(answer(in_cells(true, predicted), "leave them out")) == stripped
    assert "--strip-marks" in explain("wer", [predicted, true])
    assert explain("wer", [predicted, true], "--as-is") == kept
    assert explain("wer", [predicted, true], "--strip-marks") == stripped


def test_an_answer_about_marks_lasts_until_other_sentences_come():
    session = answer(in_cells("1. a b", "1. a c"), "part of the text")
    assert score(send(session, typed(0, 1, "1. a b"))) == 0
    assert "list numbers" in said(send(session, pasted("1. x y")))


def test_one_utterance_has_an_id_too(explain):
    id = "BAC009S0764W0121"
    assert explain("cer", [f"{id} 甚至出现交一\n", f"{id} 甚至 出现 交易\n"]) == 3 / 8


def test_recordings_pair_the_rows_of_tables():
    true = "ref.csv", b"file,text\nwav/a.wav,the cat sat\nwav/b.wav,a dog ran\n"
    assert call_of("wer", true, ("hyp.txt", "b.wav|the dog ran\na.wav|the cat sit\n")) == CLEAN
    two_texts = files("LJ001-0001|1 cat|one cat\n", "LJ001-0001|one hat\n")
    assert refusal_of("wer", *two_texts)[1] == ["--true 2", "--true 3"]
    assert call_of("wer", *two_texts, true="3") == (["one cat"], ["one hat"])


REF, HYP = "i *** ** UM the PHONE IS i LEFT THE portable", "i GOT IT TO the ***** FULLEST i LOVE TO portable"


@pytest.mark.parametrize(
    "form",
    [
        "REF: {}\nHYP: {}",
        "REF: {}\nHYP: {}\nEval:   I   I  S      D     S",
        "DUMP OF SYSTEM ALIGNMENT STRUCTURE\n\nSystem name: a.trn\n\nSpeakers: \n    0:  s\n\n"
        "Speaker sentences   0:  s   #utts: 1\nid: (s-1)\nScores: (#C #S #D #I) 4 4 1 2\n"
        "REF:  {}\nHYP:  {}\nEval:   I   I  S\n",
        "=== SENTENCE 1 ===\n\nREF: {}\nHYP: {}\n       I  I  S\n\n=== SUMMARY ===\nnumber of sentences: 1\n"
        "substitutions=4 deletions=1 insertions=2 hits=4\n\nmer=63.64%\nwer=77.78%\n",
    ],
)
def test_the_gaps_of_an_alignment_are_not_words(form):
    assert (
        score(in_panel(form.format(REF, HYP)))
        == score(visited("wer", pasted(form.format(REF, HYP))))
        == 7 / 9
    )
    assert call_of("cer", form.format(REF, HYP)) == (
        ["i um the phone is i left the portable"],
        ["i got it to the fullest i love to portable"],
    )


def test_other_alignments():
    assert call_of("cer", "REF: ab*d\nHYP: *bcd\n     D I") == (["abd"], ["bcd"])
    assert rows(answer(in_panel("REF: *** B CC\nHYP: AAA B **"), "leave them out")) == [["B CC", "AAA B"]]
    assert score(answer(in_cells(REF, HYP), "leave them out")) == 7 / 9


@pytest.mark.parametrize(
    "form",
    [
        "Reference: {}\nSummary: {}",
        "Source: die Katze\nReference: {}\nTranslation: {}",
        "Answer: {}\nPrediction: {}",
        "**Reference:** {}\n**Candidate**: {}",
        "- Reference: {}\n- Candidate: {}",
        "REF:\t{}\nHYP:\t{}",
        "Reference\t{}\nCandidate\t{}",
        "Reference = {}\nCandidate = {}",
        "REF {}\nHYP {}",
        "Q: Who?\nR: {}\nH: {}",
        "Reference: {}, Hypothesis: {}",
        "1.\nReference: {}\nHypothesis: {}\nWER: 0.33",
        "【参考译文】{}\n【机器译文】{}",
        "原文：猫\n标准答案：{}\n识别结果：{}",
        "Example 1\nReference:\n{}\nCandidate:\n{}\n",
        "The reference is: {}\nThe candidate is: {}",
    ],
)
def test_labels_are_read_in_their_usual_forms(form):
    for count in 1, 2:
        text = lines(*[form.format(*row) for row in ROWS[:count]])
        assert call_of("rouge_l_score", text) == (TRUE[:count], PREDICTED[:count])


def test_labels_may_be_in_a_sheet_or_in_two_files_or_cells():
    sheet = workbook([["Reference", TRUE[0]], ["Candidate", PREDICTED[0]]])
    assert call_of("wer", ("a.xlsx", sheet)) == (TRUE[:1], PREDICTED[:1])
    true, predicted = written("REF: {text}", TRUE), written("HYP: {text}", PREDICTED)
    assert call_of("wer", *files(true, predicted)) == CLEAN
    assert rows(answer(in_cells(true, predicted), "leave them out")) == ROWS
    assert rows(in_cells(lines("References:", *TRUE), lines("Hypotheses:", *PREDICTED))) == ROWS


def test_the_exercise_around_the_sentences_is_left_out():
    text = "Consider these sentences.\nReference: a b\nCandidate: a c\n\nCompute the BLEU score."
    assert call_of("corpus_bleu", text) == (["a b"], ["a c"])


def test_one_of_several_candidates_is_chosen(explain):
    paper = "Candidate 1: a\nCandidate 2: b\nReference 1: x\nReference 2: y\nReference 3: z"
    assert refusal_of("corpus_bleu", paper)[1] == ["--pred 'Candidate 1'", "--pred 'Candidate 2'"]
    assert rows(answer(visited("corpus_bleu", pasted(paper)), "Candidate 2")) == [["x", "y", "z", "b"]]
    systems = "Reference: a b\nSystem 1: a c\nSystem 2: a b\n\nReference: d\nSystem 1: d\nSystem 2: d\n"
    assert [explain("wer", [systems], "--pred", f"System {n}") for n in (1, 2)] == [1 / 3, 0]
    assert call_of("wer", "REF: a\nHYP: b\nHYP: c", predicted="HYP 2") == (["a"], ["c"])


def test_numbered_labels_may_be_rivals_or_pairs():
    text = "Reference 1: x\nReference 2: y\nCandidate 2: b\nCandidate 1: a"
    assert refusal_of("corpus_bleu", text)[1][0] == "--pred each"
    assert call_of("corpus_bleu", text, predicted="each") == call_of("wer", text) == (["x", "y"], ["a", "b"])
    assert call_of("corpus_bleu", text, predicted="Candidate 1") == ([["x", "y"]], ["a"])


def test_an_unknown_label_is_named():
    text = "Reference: a\nGoogle: b\nDeepL: c"
    assert refusal_of("wer", text)[1] == ["--pred Google", "--pred DeepL"]
    assert rows(answer(in_panel(text), "DeepL")) == [["a", "c"]]
    assert rows(answer(in_panel("Spoken: a\nHeard: b"), "Spoken")) == [["a", "b"]]
    text = "Reference: a\nCandidate: b\nBaseline: c"
    assert "Line 3 begins with “Baseline”" in refusal_of("wer", text)[0]
    assert call_of("wer", text, layout="skip") == (["a"], ["b"])


@pytest.mark.parametrize("after", [" ", "\n"])
def test_wrapped_lines_are_joined(after):
    true, predicted = (
        "The fox sees a dog and\nruns into the forest.",
        "A fox sees a dog and\nruns to the for-\nest.",
    )
    text = f"Reference:{after}{true}\nCandidate:{after}{predicted}"
    expected = ["The fox sees a dog and runs into the forest.", "A fox sees a dog and runs to the forest."]
    assert rows(in_panel(text)) == rows(visited("wer", pasted(text))) == [expected]
    assert "“for-”" in refusal_of("wer", text.replace("forest", "wood"))[0]


def test_a_line_that_may_not_be_wrapped_is_asked_about(explain):
    text = "Reference: a b\nc d\nCandidate: a b"
    assert "Line 2, “c d”, has no label" in plain(in_panel(text).importer.complaint.phrase, "en")
    assert rows(answer(in_panel(text), "Join")) == [["a b c d", "a b"]]
    assert explain("wer", [text], "--layout", "skip") == 0
    assert call_of("cer", "参考：今天\n很好\n预测：今天好", layout="join") == (["今天很好"], ["今天好"])


def test_a_missing_side_is_placed():
    assert "line 3 has no partner" in refusal_of("wer", "REF: a\nHYP: b\nREF: c")[0]
    assert "the first has 2" in refusal_of("corpus_bleu", "References:\na\nb\n\nHypotheses:\nc")[0]


def test_fairseq_gives_its_targets_and_hypotheses():
    text = "2024-01-01 | INFO | loading\n" + lines(
        *[
            f"S-{n}\tx\nT-{n}\t{t}\nH-{n}\t-0.25\t@@ y\nD-{n}\t-0.25\t{p}\nP-{n}\t-0.1"
            for n, (t, p) in enumerate(ROWS)
        ]
    )
    assert call_of("corpus_bleu", text) == CLEAN and rows(visited("wer", pasted(text))) == ROWS


@pytest.mark.parametrize(
    ("true", "predicted"),
    [
        ("T-1\t{}\nT-0\t{}\n", "H-0\t-0.5\t{1}\nH-1\t-0.2\t{0}\n"),
        (";; set 1\n{} (cmh_sa01)\n{} (cmh_sa02)\n", "{1} (cmh_sa02)\n{0} (cmh_sa01)\n"),
        ('<refset>\n<seg id="1">{}</seg>\n<seg id="2">{}</seg>\n</refset>\n', "{}\n{}\n"),
        ("text\n{}\n{}\n",) * 2,
    ],
)
def test_the_files_of_other_tools(true, predicted):
    assert call_of("wer", *files(true.format(*TRUE), predicted.format(*PREDICTED))) == CLEAN
    assert "CTM" in refusal_of("wer", *files("f A 0.0 0.5 a\n", "a"))[0]


def test_a_last_question_with_no_answer_is_scored(explain):
    qas = [{"id": "q1", "answers": [{"text": "a"}]}, {"id": "q2", "answers": []}]
    dev = json.dumps({"data": [{"paragraphs": [{"qas": qas}]}]})
    for texts in (
        ['{"q1": "b", "q2": ""}', dev],
        ["question,answer,prediction\nWho?,a,b\nWhy?,,\n"],
        [lines({"answer": "a", "prediction": "b"}, {"answer": "", "prediction": ""})],
        ["Answer: a\nPrediction: b\nAnswer:\nPrediction:\n"],
    ):
        assert explain("squad_exact_match", texts) == 1 / 2


def test_several_answers_may_share_a_line():
    for text in 'Gold answers: "a, b", "c"\nPrediction: c', "answers\tprediction\na, b|c\tc":
        assert call_of("squad_f1_score", text) == ([["a, b", "c"]], ["c"])
    assert "several references" in refusal_of("corpus_bleu", "References: a; b\nCandidate: c")[0]


def test_subtitles_are_scored_without_their_times():
    srt = "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n2\n00:00:03,000 --> 00:00:04,000\n<i>{}</i>\n"
    assert call_of("wer", *files(srt.format(*TRUE), srt.format(*PREDICTED))) == CLEAN
    for other in (
        "WEBVTT\n\n00:01.000 --> 00:04.000 align:start\nthe cat sit\nthe dog ran\n",
        "[00:00.000 --> 00:02.000]  the cat\n[00:02.000 --> 00:04.000]  sit the dog ran\n",
        lines(*PREDICTED),
    ):
        assert call_of("wer", *files(srt.format(*TRUE), other)) == ([" ".join(TRUE)], [" ".join(PREDICTED)])


@pytest.mark.parametrize(
    "text",
    [
        "| Spoken | Heard |\n|:--|:--|\n| {} | {} |\n| {} | {} |",
        "| {} | {} |\n| {} | {} |",
        "{} ||| {}\n{} ||| {}",
    ],
)
def test_columns_without_usual_names_are_asked_about(text):
    text = text.format(*ROWS[0], *ROWS[1])
    assert call_of("wer", text, true=refusal_of("wer", text)[1][0][-1]) == CLEAN


def test_a_word_processor_s_numbers_are_no_column(explain):
    text = "1.\t{}\t{}\n2.\t{}\t{}".format(*ROWS[0], *ROWS[1])
    assert explain("wer", [text], "--true", "1", "--strip-marks") == 1 / 3


@pytest.mark.parametrize("unit", ["(", "1", "* ", "a-", "a.", " ", "#", "'", "a|", "<i ", "= "])
def test_long_lines_are_read_in_linear_time(unit):
    long, start = "a" + unit * 50_000 + "!", time.process_time()
    for given in files(long, long), files(long[1:], long[1:]), [f"REF: a\n{long[1:]}\nHYP: {long}"]:
        try:
            call_of("wer", *given)
        except (InputError, ProblemError, AssertionError):
            continue
    assert time.process_time() - start < 2
