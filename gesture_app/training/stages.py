"""The names and default settings of a recipe's stages. Importing it is cheap."""

from typing import Any

_SWARM = {"share": 0.5, "population": 24, "evaluations": 1000, "seed": 0}
SELECTIONS: dict[str, dict[str, Any]] = {
    "genetic": _SWARM,
    "tiger": _SWARM,
    "coyote": _SWARM,
    "svm": {"share": 0.5, "c": 0.01},
    "f-ratio": {"keep": 200},
}

_RBF = {"units": 600, "width": 0.5, "ridge": 0.001}
_NETWORK = {"epochs": 20, "batch": 64, "learning_rate": 0.003, "weight_decay": 0.05}
CLASSIFIERS: dict[str, dict[str, Any]] = {
    "mlp": {"units": 128, "ridge": 0.01},
    "rbf": _RBF,
    "klms-rbf": {**_RBF, "unit": "sigmoid", "passes": 5},
    "elm": {"units": 2000, "ridge": 3.0},
    "lasso": {"c": 1.0},
    "ridge": {"c": 0.05},
    "elastic-net": {"c": 0.5},
    "least-squares": {"ridge": 300.0},
    "lda": {"shrinkage": 0.3},
    "naive-bayes": {},
    "random-forest": {"trees": 200},
    "svm": {"c": 10.0},
    "msdcnn": _NETWORK,
    "vgg16-head": {**_NETWORK, "epochs": 6, "batch": 32, "learning_rate": 0.002},
    "bilstm": {**_NETWORK, "epochs": 30, "width": 96, "dropout": 0.3},
}
NETWORKS = {"msdcnn": "segmented", "vgg16-head": "vgg16-maps", "bilstm": ""}
"""The classifiers that are networks, each with the only features that it can read, if so."""

_SEARCH = {"seconds": 300.0, "evaluations": 40, "population": 6, "seed": 0, "ranges": {}}
SEARCHES: dict[str, dict[str, Any]] = {"hawks": _SEARCH, "coyote": _SEARCH}

RANGES: dict[str, tuple[float, float]] = {
    "units": (50, 3000),
    "ridge": (1e-4, 1e3),
    "c": (1e-3, 30),
    "shrinkage": (0.01, 1.0),
    "trees": (30, 300),
    "dropout": (0.0, 0.7),
    "learning_rate": (5e-4, 2e-2),
    "weight_decay": (1e-3, 1.0),
}
"""What a search tunes, where the recipe gives no ranges of its own."""
