"""Worksheets of one problem for each metric: their seeds, their sheets and their key."""

import hashlib
import re

import pytest
from drawn import problems_of

from metrics_core.homework.batch import write_files
from metrics_core.homework.worksheet import make_worksheet
from metrics_core.locales import LANGUAGES
from metrics_core.practice.problems import LEVELS
from metrics_core.registry import SCORES
from metrics_ui import cli


def digest(problems):
    listed = [(p.id, p.data.true, p.data.predicted, sorted(p.data.options.items())) for p in problems]
    return hashlib.sha256(repr(listed).encode()).hexdigest()[:12]


# Teachers keep seeds. These digests must never change; a new metric adds a line.
PINNED = {
    "accuracy_score": "61b1df4d98a9",
    "precision_score": "2f083fc73086",
    "recall_score": "45dd5eaa6a16",
    "f1_score": "42db858cb6ac",
    "balanced_accuracy_score": "2cef7c1c03ab",
    "jaccard_score": "c0a2dbd25bad",
    "log_loss": "cde90e31d8a0",
    "top_k_accuracy_score": "0f20e1907642",
    "mean_absolute_error": "23443384f91c",
    "mean_squared_error": "a914ffa6d9cb",
    "root_mean_squared_error": "74cd6a9876c3",
    "median_absolute_error": "2f42c79c776b",
    "max_error": "17512305d6e0",
    "mean_absolute_percentage_error": "c7b9aff4cd0b",
    "mean_squared_log_error": "ed300fdc394e",
    "root_mean_squared_log_error": "e9b9503b046d",
    "adjusted_mutual_info_score": "a01696010ee1",
    "fbeta_score": "2b94c51807c5",
    "matthews_corrcoef": "8cc6e7de0368",
    "cohen_kappa_score": "8ad6c0873b5c",
    "hamming_loss": "30914adc52f8",
    "zero_one_loss": "052fd1d5f3a1",
    "roc_auc_score": "255c7281bb14",
    "average_precision_score": "90e1afe124d3",
    "auc": "ff01f91d1a81",
    "ks_statistic": "04afa35f423e",
    "lift_at_depth": "003644205fed",
    "expected_calibration_error": "9901c3fae055",
    "brier_score_loss": "3ba8e72fd529",
    "hinge_loss": "f19d0b10ea5c",
    "d2_log_loss_score": "353b6413ed6f",
    "d2_brier_score": "e1b9c63c623a",
    "r2_score": "f522a370f613",
    "explained_variance_score": "8be9544b864b",
    "mean_pinball_loss": "a12dd9a3a5aa",
    "mean_poisson_deviance": "b29eb5205518",
    "mean_gamma_deviance": "0044d488d4ec",
    "mean_tweedie_deviance": "06acd799210d",
    "d2_absolute_error_score": "a7f233d8f2c3",
    "d2_pinball_score": "6801adb0ba57",
    "d2_tweedie_score": "807b0b571faa",
    "symmetric_mean_absolute_percentage_error": "d62b0e6570e3",
    "weighted_absolute_percentage_error": "48e727ceadc6",
    "mean_absolute_scaled_error": "09c0ba8dd8c9",
    "adjusted_r2_score": "797f758894e4",
    "huber_loss": "89eb61e95cd9",
    "pearsonr": "ace2ffbaf3b1",
    "spearmanr": "c5f58cb1641f",
    "adjusted_rand_score": "fc4b2076132c",
    "normalized_mutual_info_score": "4dfd3081b6ec",
    "rand_score": "2dbf8e6cfcad",
    "mutual_info_score": "16332d98f24b",
    "homogeneity_score": "e57d54c44abd",
    "completeness_score": "2344733a9d8b",
    "v_measure_score": "e25883495b73",
    "fowlkes_mallows_score": "38db052f5671",
    "silhouette_score": "9a6a3c4e3bc1",
    "youden_j_score": "865392a49516",
    "ppv_at_prevalence": "26b14f469ea8",
    "expected_cost": "b651dae000ec",
    "minimum_expected_cost": "90ec17b9f40d",
    "purity_score": "c4cdd98f14a8",
    "inertia_score": "297ccfabec31",
    "calinski_harabasz_score": "8792b450bb26",
    "davies_bouldin_score": "4c91d0414af6",
    "corpus_bleu": "a432600f4d90",
    "rouge_n_score": "f90e767b5458",
    "rouge_l_score": "799a3ff0b50f",
    "wer": "b1b10ac34612",
    "cer": "c9c2e13d363b",
    "squad_exact_match": "b6b363487702",
    "squad_f1_score": "2f7a40e9e46b",
    "precision_at_k": "e6efc3614575",
    "recall_at_k": "529322d588a7",
    "hit_rate_at_k": "6cd3f8f5f047",
    "r_precision": "3492cac42a25",
    "mean_reciprocal_rank": "5cca3b3304b4",
    "mean_average_precision": "71fe7f3755bf",
    "eleven_point_average_precision": "8a7ccd3be443",
    "exponential_ndcg_score": "7e47dd2314dd",
    "ndcg_score": "916888749677",
    "dcg_score": "6bfe888b11ae",
    "coverage_error": "b6199c3ae0d5",
    "label_ranking_average_precision_score": "a24d1821e856",
    "wilson_interval": "e3e451c27947",
    "bootstrap_interval": "cfa5c4fb59ee",
    "bootstrap_error_interval": "2078e98572b5",
    "mcnemar_test": "08f7bfd6b58c",
    "mcnemar_table_test": "5fb32046fb60",
    "paired_ttest": "7ff7e342e6b7",
    "corrected_ttest": "0ea081cd08b7",
    "label_ranking_loss": "91b5ea170637",
    "demographic_parity_difference": "b9dd03eebbef",
    "equal_opportunity_difference": "04e80640e7f7",
    "equalized_odds_difference": "21db97c455bb",
    "specificity_score": "d74994102b99",
    "negative_predictive_value": "2c4304d770e6",
    "false_positive_rate": "22e4a51e6a22",
    "false_negative_rate": "cfb9648e6206",
    "entity_f1_score": "3471464fabe1",
    "perplexity": "a25f806250db",
    "pass_at_k": "be6d7d15affd",
    "voc_map_score": "c42380aa3707",
    "coco_map_score": "0fd2ca695096",
    "box_iou": "e8e165e50a7d",
    "dice_score": "df7ed4672f5b",
    "mean_iou": "42e9840d57d0",
}


def test_a_seed_gives_the_same_worksheet_in_every_release(scorer):
    sheets = [make_worksheet([scorer.name], level, 30, seed=2027) for level in LEVELS]
    assert digest([problem for sheet in sheets for problem in problems_of(sheet, 0)]) == PINNED[scorer.name]


def test_more_variants_or_metrics_leave_the_others_as_they_were():
    few = make_worksheet(["f1_score"], 2, 2, 5)
    more = make_worksheet(["log_loss", "f1_score", "f1_score"], 2, 4, 5)
    first, second = [[problem.id for problem in problems_of(more, place)] for place in (1, 2)]
    assert [problem.id for problem in problems_of(few, 0)] == first[:2]
    assert first[0] != second[0]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_score_is_set_and_only_the_key_has_its_working(lang):
    worksheet = make_worksheet(list(SCORES), 2, 1, 1)
    files = write_files(worksheet, lang)
    students, answers = files["students.html"].decode(), files["answers.csv"].decode().split()[1].split(",")
    assert students.count('class="box"') == len(SCORES) and 'class="equation"' not in students
    assert not re.search(r'data-cell="(mae|f1|log_loss|ami)', students)
    for place, answer in enumerate(answers[1:]):
        (problem,) = problems_of(worksheet, place)
        assert float(answer) == pytest.approx(float(problem.derivation), abs=0.000501)
        assert f"<b>{place + 1}</b><b>{answer}</b>" in files["key.html"].decode()


def test_the_worksheet_command(tmp_path, capsys):
    command = [
        "worksheet",
        "f1_score",
        "max_error",
        "--variants",
        "3",
        "--seed",
        "7",
        "--out",
        str(tmp_path / "new"),
    ]
    assert cli.main(command) == cli.main(command) == 0
    written = {path.name: path.read_bytes() for path in (tmp_path / "new").iterdir()}
    assert set(written) == {
        "students.html",
        "key.html",
        "answers.csv",
        "moodle.xml",
        "qti.zip",
        "homework.toml",
    }
    assert cli.main([*command, "--seed", "8"]) == 1 and "nothing was written" in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in (tmp_path / "new").iterdir()} == written
    assert cli.main([*command, "--variants", "9999"]) == 1 and "1 to 200" in capsys.readouterr().err
    assert (
        cli.main(["worksheet", "f2", "--out", str(tmp_path)]) == 1 and "no metric" in capsys.readouterr().err
    )


def test_the_seed_is_random_and_only_in_the_key_and_the_homework_file(tmp_path, capsys):
    command, seeds = ["worksheet", "f1_score", "log_loss", "--variants", "2", "--out"], []
    for folder in tmp_path / "first", tmp_path / "second":
        assert cli.main([*command, str(folder)]) == 0
        (seed,) = re.findall(r"The seed is (\d{9})", capsys.readouterr().err)
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        worksheet = make_worksheet(["f1_score", "log_loss"], 1, 2, int(seed))
        assert {name for name, data in files.items() if seed.encode() in data} == {
            "key.html",
            "homework.toml",
        }
        assert all(
            worksheet.code.encode() in files[name] for name in ("students.html", "key.html", "moodle.xml")
        )
        for problem in problems_of(worksheet, 0):
            assert not any(problem.id.encode() in data for data in files.values())
        assert cli.main([*command, str(folder)]) == 1 and "nothing was written" in capsys.readouterr().err
        assert cli.main([*command, str(folder), "--seed", seed]) == 0 and capsys.readouterr()
        assert {path.name: path.read_bytes() for path in folder.iterdir()} == files
        seeds.append(seed)
    assert seeds[0] != seeds[1]


@pytest.mark.parametrize("seed", ["week 3", "", "-1", "1.5", "1000000000"])
def test_a_bad_seed_is_named(seed, tmp_path, capsys):
    assert cli.main(["worksheet", "f1_score", f"--seed={seed}", "--out", str(tmp_path)]) == 1
    assert "The seed must be" in capsys.readouterr().err


def test_the_key_accepts_early_rounding():
    worksheet = make_worksheet(["average_precision_score"], 1, 12, 1)
    blanks = [blank for variant in worksheet.variants() for blank in variant.blanks if blank.text == "0.833"]
    assert blanks and all(blank.early == [0.834] for blank in blanks)
    assert "Also accept 0.834" in write_files(worksheet, "en")["key.html"].decode()
