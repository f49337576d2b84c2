"""Oracles for the metrics that scikit-learn lacks, a module for each subject.

`ORACLES[name](true, predicted, **options)` gives the value, or raises `ValueError` where ours must refuse.
`RANDOM_CALLS[name](rng, rows)` gives `(true, predicted, options)`.
`INAPPLICABLE[test]` names the metrics of which a test of the whole catalogue would claim something false.
"""

from importlib import import_module
from pkgutil import iter_modules

_SUBJECTS = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
ORACLES = {name: oracle for subject in _SUBJECTS for name, oracle in subject.ORACLES.items()}
RANDOM_CALLS = {name: call for subject in _SUBJECTS for name, call in subject.RANDOM_CALLS.items()}
