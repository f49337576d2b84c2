"""Made-up tables that the Compare page opens on, each built so that the scores do not settle it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from metrics_core.tables.reading import parse_text
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.importing import imported

_TABLES = {
    "classes": """y_true,bold_proba,careful_proba
1,0.97,0.8
1,0.95,0.7
1,0.9,0.45
1,0.01,0.4
0,0.02,0.2
0,0.05,0.1
0,0.03,0.3
0,0.1,0.55
0,0.04,0.2
0,0.02,0.15
""",
    "curves": """y_true,svm_score,tree_score
+,0.95,0.75
+,0.9,0.65
+,0.85,0.8
+,0.3,0.55
+,0.15,0.6
-,0.7,0.9
-,0.55,0.45
-,0.4,0.2
-,0.25,0.35
-,0.1,0.05
""",
    "numbers": """y_true,steady_pred,sharp_pred
12,15,12
20,17,21
25,28,25
31,28,30
40,43,40
52,49,53
60,63,45
""",
    "validation": """fold,y_true,forest_pred,tree_pred
1,1,1,1
1,1,0,0
1,1,1,1
1,0,0,0
1,0,0,1
1,0,0,0
2,1,1,1
2,1,1,1
2,1,0,0
2,0,0,0
2,0,0,0
2,0,1,0
3,1,1,0
3,1,1,1
3,1,1,1
3,0,0,1
3,0,0,0
3,0,0,0
4,1,1,1
4,1,1,0
4,1,1,1
4,0,0,0
4,0,1,1
4,0,0,0
5,1,1,1
5,1,1,1
5,1,1,1
5,0,1,0
5,0,0,0
5,0,0,1
""",
}
EXAMPLES = tuple(_TABLES)


@cache
def example(id: str) -> Dataset:
    return replace(imported(parse_text(_TABLES[id]), wanted=id), origin="example", example=id)
