"""Files and pasted text for the metrics of sentences, tags, tokens and attempts."""

import io
import json

import openpyxl
import pytest

from metrics_core import InputError
from metrics_core.locales import plain
from metrics_core.registry import METRICS
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.reading import read_fields
from metrics_ui.cli import main
from metrics_ui.table.kinds import kind_of, view_of
from metrics_ui.table.problems import ProblemError
from metrics_ui.table.reading import read
from metrics_ui.table.source import Source

TRUE = ["Well, it cost 1,000.", 'She said "no", twice', "NA"]
PREDICTED = ["It cost 1,000, well.", "", "007"]
CSV = '"Well, it cost 1,000.","It cost 1,000, well."\n"She said ""no"", twice",\nNA,007\n'
TSV = "".join(f"{a}\t{b}\n" for a, b in zip(TRUE, PREDICTED, strict=True))


def lines(*items):
    return "".join(f"{item if isinstance(item, str) else json.dumps(item)}\n" for item in items)


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for n, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{n}") if n else book.active
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def call_of(name, *files, **said):
    """The arguments that a page takes from each (name, content), or from one pasted text."""
    metric = METRICS[name]
    sources = [
        Source(*file, **said) if isinstance(file, tuple) else Source("", file, **said) for file in files
    ]
    reading = read(view_of(kind_of(metric).imported(sources, metric), metric), is_scored=False)
    assert not reading.problems
    return reading.as_lists()[:2]


def refusal_of(name, *files):
    with pytest.raises((InputError, ProblemError)) as raised:
        call_of(name, *files)
    problem = getattr(raised.value, "problem", raised.value)
    assert plain(problem.phrase, "zh") != plain(problem.phrase, "en")
    return plain(problem.phrase, "en"), [fix.flags for fix in problem.fixes]


PAIRS = list(zip(TRUE, PREDICTED, strict=True))
ONE_FILE = {
    "csv": "reference,hypothesis\n" + CSV,
    "excel": ("a.csv", ("参考译文,机器译文\n" + CSV).replace("\n", "\r\n").encode("utf-8-sig")),
    "gbk": ("a.csv", ("标准答案,模型回答\n" + CSV).encode("gbk")),
    "titled": "Results of run 3\n\nTarget,Model output\n" + CSV + ",\n,\n",
    "fenced": "```csv\nreference,hypothesis\n" + CSV + "```\n",
    "tsv": "gold\tpred\n" + TSV,
    "utf16": ("a.txt", ("ref\thyp\n" + TSV).encode("utf-16")),
    "source": "id\tsource\tprediction\ttarget_text\n"
    + lines(*[f"{n}\tx\t{p}\t{t}" for n, (t, p) in enumerate(PAIRS)]),
    "markdown": "| Reference | Prediction |\n|---|---|\n" + lines(*[f"| {t} | {p} |" for t, p in PAIRS]),
    "labelled": lines(*[f"REF: {t}\nHYP: {p}\n" for t, p in PAIRS]),
    "jsonl": lines(*[{"question": "q", "answer": t, "predicted_answer": p or None} for t, p in PAIRS]),
    "ragas": lines(*[{"question": "q", "ground_truth": t, "answer": p} for t, p in PAIRS]),
    "json": json.dumps({"predictions": PREDICTED, "references": [[t] for t in TRUE]}, indent=1),
    "xlsx": (
        "a.xlsx",
        workbook([["notes"]], [["Test"], ["问题", "答案", "预测"], *[["q", *pair] for pair in PAIRS]]),
    ),
}


@pytest.mark.parametrize("form", ONE_FILE)
def test_sentences_stay_as_they_were_written(form):
    assert call_of("corpus_bleu", ONE_FILE[form]) == (TRUE, PREDICTED)


@pytest.mark.parametrize(
    "text",
    [
        "ref1,ref2,output\na,b,x\nc,,y\n",
        "answers,prediction\n\"['a', 'b']\",x\n['c'],y\n",
        lines({"references": ["a", "b"], "prediction": "x"}, {"references": "c", "prediction": ["y"]}),
        lines(
            {"answers": {"text": ["a", "b"], "answer_start": [0, 1]}, "prediction_text": "x"},
            {"answers": [{"text": "c", "answer_start": 3}], "prediction_text": "y"},
        ),
        "参考：a\n参考：b\n预测：x\n参考：c\n预测：y",
    ],
)
def test_a_row_may_have_several_references(text):
    assert call_of("squad_f1_score", text) == ([["a", "b"], ["c"]], ["x", "y"])
    assert call_of("wer", text) == (["a", "c"], ["x", "y"])


def test_quotation_marks_of_a_script_belong_to_the_sentences():
    text = 'ref\thyp\n"Go\tgo\nhome," he said\t"home"\n'
    assert call_of("wer", text) == (['"Go', 'home," he said'], ["go", '"home"'])
    assert call_of("wer", 'ref\thyp\n"two\nlines"\t"a ""b"""\n') == (["two\nlines"], ['a "b"'])


@pytest.mark.parametrize("text", [TSV, ("a.csv", CSV.encode()), "one\ntwo\n", "a\nb\n\nc\nd\n"])
def test_unnamed_sides_are_asked_about(text):
    assert refusal_of("wer", text) == ("Which of these holds the references?", ["--true 1", "--true 2"])
    assert call_of("wer", text, true="1") == call_of("wer", text, true="2")[::-1]


def test_a_source_is_not_taken_for_the_reference():
    assert "None of the columns" in refusal_of("corpus_bleu", "source,prediction\na,b\n")[0]
    assert refusal_of("rouge_l_score", "text,prediction\na,b\n")[1] == ["--true 1"]
    assert call_of("wer", "text,pred_text\na,b\n") == (["a"], ["b"])
    assert refusal_of("wer", "ref,model_a,model_b\na,b,c\n")[1] == ["--pred 2", "--pred 3"]


def test_a_sentence_is_not_taken_for_a_header():
    true, predicted = ["The output, true", "gold, text"], ["answer", "reference\tor output?"]
    assert call_of("wer", ("ref.txt", lines(*true)), ("hyp.txt", lines(*predicted))) == (true, predicted)


@pytest.mark.parametrize(
    "names", [("test.ref", "test.hyp"), ("参考译文.txt", "系统.txt"), ("gold.en", "b.en")]
)
def test_two_files_are_aligned_by_line_in_either_order(names):
    files = (names[0], lines(*TRUE, "", "").encode()), (names[1], "\r".join(PREDICTED).encode())
    assert call_of("wer", *files) == call_of("wer", *files[::-1]) == (TRUE, PREDICTED)


def test_two_files_that_do_not_fit_say_why():
    assert "Which of the two" in refusal_of("wer", ("a.txt", "x"), ("b.txt", "y"))[0]
    assert "“hyp” has 1 and “ref” has 3" in refusal_of("wer", ("hyp", "x\n"), ("ref", lines(*TRUE)))[0]
    keyed = ("hyp", "u1 a\nu2 b\n"), ("ref", "u1 a\nu2 b\nu3 c\n")
    assert "“hyp” has no row for these ids of the other file: “u3”" in refusal_of("wer", *keyed)[0]


@pytest.mark.parametrize(
    ("true", "predicted"),
    [
        ("utt1 a b\nutt2 c\n", "utt2\nutt1 a\n"),
        ("a b (spk_1)\nc (spk_2)\n", "(spk_2)\na (spk_1)\n"),
        ("1\ta b\n2\tc\n", "2\t\n1\ta\n"),
        (
            json.dumps(
                {
                    "data": [
                        {
                            "paragraphs": [
                                {
                                    "qas": [
                                        {"id": f"q{n}", "answers": [{"text": t}]}
                                        for n, t in enumerate(["a b", "c"])
                                    ]
                                }
                            ]
                        }
                    ]
                }
            ),
            '{"q1": "", "q0": "a"}',
        ),
    ],
)
def test_two_files_with_ids_are_paired_by_them(true, predicted):
    assert call_of("squad_f1_score", ("ref", true), ("pred", predicted)) == (["a b", "c"], ["a", ""])


@pytest.mark.parametrize(
    "ids",
    [("alpha", "beta"), ("首都", "年份"), ("question_one", "question_two"), ("true_or_false", "answer_2")],
)
def test_a_question_may_have_any_id(ids):
    first, second = ids
    qas = [
        {"id": first, "answers": [{"text": "a"}, {"text": "b"}]},
        {"id": second, "answers": [{"text": "c"}]},
    ]
    expected, predicted = ([["a", "b"], ["c"]], ["x", "1066"]), json.dumps({second: 1066, first: "x"})
    files = ("dev.json", json.dumps({"data": [{"paragraphs": [{"qas": qas}]}]})), ("pred.json", predicted)
    assert call_of("squad_f1_score", *files) == call_of("squad_f1_score", *files[::-1]) == expected
    for answer in "c", ["c"]:
        listed = lines({"id": first, "prediction": "x"}, {"id": second, "prediction": "1066"})
        for other in [listed] if "true" in first else [listed, predicted]:
            true = json.dumps({first: ["a", "b"], second: answer})
            assert call_of("squad_f1_score", ("ref", true), ("pred", other)) == expected


def test_the_keys_of_an_object_are_ids_unless_they_name_columns():
    answers = '{"alpha": "Paris", "beta": "1066"}'
    assert refusal_of("squad_f1_score", answers) == refusal_of("squad_f1_score", '{"q1": "a", "q2": "b"}')
    assert call_of("wer", ("ref", answers), ("pred", answers)) == (["Paris", "1066"],) * 2
    assert call_of("wer", answers, true="alpha") == (["Paris"], ["1066"])
    both = {"alpha": {"reference": "a", "prediction": "x"}, "beta": {"reference": "b", "prediction": "y"}}
    assert call_of("wer", json.dumps(both)) == (["a", "b"], ["x", "y"])
    for one in '{"file": "a.wav", "duration": 3, "text": "a"}', '{"lines": ["a"]}':
        assert call_of("wer", ("ref", one), ("pred", one)) == (["a"], ["a"])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("reference,prediction\nwell, yes,no\n", "Line 2 has 3 cells"),
        ('{"reference": "a", "prediction": "b"}\n{"reference": a}\n', "Line 2 is not valid JSON"),
        (lines({"reference": "a", "prediction": "b"}, {"prediction": "b"}), "Record 2 has no “reference”"),
        (lines({"reference": "a", "prediction": ["b", "c"]}, {}), "Record"),
        ("a\nb\nc\n", "only one side"),
        ("a\n" * 100_005, "100,000"),
    ],
    ids=range(6),
)
def test_a_fault_is_named(text, said):
    assert said in refusal_of("wer", text)[0]


TOKENS = [
    [("New", "B-LOC", "B-LOC"), ("York", "I-LOC", "O"), ('"', "O", "O")],
    [("#", "O", "B-PER"), (",", "O", "O")],
]
TAGS = tuple([[token[side] for token in sentence] for sentence in TOKENS] for side in (1, 2))


def conll(line, top=""):
    return top + "\n".join(
        lines(*[line.format(*token, n=n) for token in tokens]) for n, tokens in enumerate(TOKENS)
    )


@pytest.mark.parametrize(
    "file",
    [
        conll("{} {} {}"),
        conll("{}  NN {} {}", "-DOCSTART- -X- O O\n\n# id = 1\n").replace("\n", "\r\n"),
        conll("{0}\t{2}\t{1}", "token\tpred\tgold\n"),
        conll("{n}\t{}\t{}\t{}", "sentence_id\tword\ttrue\tpredicted\n")
        .replace("\n\n", "\n")
        .replace("0\tYork", "\n０\tYork"),
        conll("{1} {2}"),
        lines(
            *[
                dict(zip(("tokens", "ner_tags", "predictions"), zip(*s, strict=True), strict=True))
                for s in TOKENS
            ]
        ),
        json.dumps({"y_true": TAGS[0], "y_pred": TAGS[1]}),
        ("a.xlsx", workbook([["词", "真实标签", "预测标签"], *TOKENS[0], [], *TOKENS[1]])),
    ],
    ids=range(8),
)
def test_tags_are_read_by_sentence(file):
    assert call_of("entity_f1_score", file) == TAGS


def test_tags_in_two_files_must_be_of_the_same_tokens():
    truth = "gold.conll", conll("{0} NN B-NP {1}", "-DOCSTART- -X- -X- O\n\n").replace("B-NP O", "B-VP O")
    assert call_of("entity_f1_score", truth, ("pred", conll("{0} {2}"))) == TAGS
    assert call_of("entity_f1_score", truth, ("pred", lines(*map(" ".join, TAGS[1])))) == TAGS
    assert "Only one column" in refusal_of("entity_f1_score", truth)[0]
    assert (
        "line 1 of “pred” differs from that at line 3"
        in refusal_of("entity_f1_score", truth, ("pred", "New O\n"))[0]
    )
    assert "Line 2 has 2 columns" in refusal_of("entity_f1_score", "a O O\nb O\nc O O\n")[0]


@pytest.mark.parametrize(
    "text",
    ["0.5\n0.25\n", "0.5, 0.25", "[0.5, 0.25]", ", 0.5\nthe 0.25", "token;p\n1;0,5\n2;0,25\n", "0,5\n0,25"],
)
def test_probabilities_are_read(text):
    assert call_of("perplexity", text)[1] == [0.5, 0.25]


def test_log_probabilities_are_read_as_those():
    text = json.dumps(
        {"content": [{"token": "a", "logprob": 0, "top_logprobs": []}, {"token": "b", "logprob": -1}]}
    )
    assert call_of("perplexity", text) == (["a", "b"], [1, pytest.approx(0.36787944)])


@pytest.mark.parametrize(
    "text",
    [
        "3 1\n2 0\n",
        "task_id,c,n\n7,1,3\n8,0,2\n",
        "题号,生成数,通过数\n1,3,1\n2,2,0\n",
        lines(
            *[{"task_id": f"T/{n % 2}", "completion": "x", "result": "?", "passed": n == 2} for n in range(5)]
        ),
    ],
)
def test_attempts_are_read_or_counted(text):
    assert call_of("pass_at_k", text) == ([3, 2], [1, 0])


def test_a_row_of_totals_is_not_a_problem():
    assert "Line 4 is named “Total”" in refusal_of("pass_at_k", "task,n,c\na,3,1\nb,2,0\nTotal,5,1\n")[0]


def test_the_command_refuses_two_files_in_the_wrong_order(tmp_path, monkeypatch, capsys):
    def explain(*arguments):
        status = main(["explain", "wer", *arguments, "--format", "json"])
        out, err = capsys.readouterr()
        return err if status else json.loads(out)["value"]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "ref.txt").write_text("a b c d\n")
    (tmp_path / "hyp.txt").write_text("a b\n")
    (tmp_path / "both.tsv").write_text("a b\ta b c d\n")
    assert explain("hyp.txt", "ref.txt") == explain("both.tsv", "--true", "2") == 0.5
    assert "swap the two files" in explain("ref.txt", "hyp.txt")
    assert explain("ref.txt", "hyp.txt", "--as-is") == 1
    assert "--true 2" in explain("both.tsv")
    assert "--weight does not apply" in explain("hyp.txt", "ref.txt", "--weight", "w")


@pytest.mark.parametrize("name", ["", "scores.csv"])
def test_a_text_with_only_an_end_of_file_mark_is_empty(name):
    with pytest.raises(InputError) as raised:
        read_fields(TextFile(name, "\x1a"))
    assert raised.value.id == "table.empty"
