"""Accuracy and log loss of minipnn and the baselines, on the same stratified folds."""

import warnings
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from parzen_window import ParzenWindowClassifier
from probabilisticnn.pnn import AdaptivePNN
from probnet import PnnClassifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from minipnn import PNN, Blend
from tests.benchmarks.data import (
    BUSINESS_TABLES,
    R_CLASSIFICATION_TABLES,
    SEEN_TABLE_NAMES,
    UNSEEN_TABLE_NAMES,
    list_keel_tables,
    load_table,
    print_table,
)

SEEDS = range(3)
MAX_ADAPTIVE_PNN_CELLS = 6000  # after encoding; AdaptivePNN is too slow on larger tables
KNN_PARAMETER_GRID = {"n_neighbors": [1, 3, 5, 7, 11, 15, 21, 31]}
DISPLAY_NAMES = {
    "blend": "**`Blend()`**",
    "pnn": "**`PNN()`**",
    "naive-bayes": "**`NaiveBayes()`**",
}
ADAPTIVE_PNN_NAME = "ProbabilisticNN `AdaptivePNN(normalize=False)`"
BASELINE_FACTORIES = {
    "`RandomForestClassifier()`": lambda: RandomForestClassifier(random_state=0),
    "`SVC()`": SVC,
    "`LogisticRegression(max_iter=1000)`": lambda: LogisticRegression(max_iter=1000),
    "`HistGradientBoostingClassifier()`": HistGradientBoostingClassifier,
    "`KNeighborsClassifier`, k tuned": lambda: GridSearchCV(
        KNeighborsClassifier(), KNN_PARAMETER_GRID, cv=KFold(5)
    ),
    "`GaussianNB()`": GaussianNB,
    "probnet `PnnClassifier()`": PnnClassifier,
    "parzen-window `ParzenWindowClassifier()`": ParzenWindowClassifier,
    ADAPTIVE_PNN_NAME: lambda: AdaptivePNN(normalize=False),
}


def make_preprocessor():
    """Return a transformer that imputes and standardizes numbers and one-hot encodes the rest."""
    return make_column_transformer(
        (
            make_pipeline(SimpleImputer(), StandardScaler()),
            make_column_selector(dtype_include=float),
        ),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )


def compute_scores(y_true, y_pred, probabilities, classes):
    """Return the accuracy in percent, and the log loss (NaN if `probabilities` is None)."""
    accuracy = 100 * np.mean(np.array(y_pred) == y_true)
    if probabilities is None:
        return accuracy, np.nan
    is_true_class = y_true[:, None] == np.array(classes)
    true_class_probabilities = (np.nan_to_num(probabilities) * is_true_class).sum(axis=1)
    return accuracy, -np.log(true_class_probabilities.clip(1e-15)).mean()


def score_classifiers(table_name):
    """Return, by model name, an array with a row (mean accuracy, mean log loss) for each seed."""
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    X, y = load_table(table_name, max_rows=1000)
    y = np.unique(y, return_inverse=True)[1]
    is_small_keel_table = (
        table_name not in R_CLASSIFICATION_TABLES
        and make_preprocessor().fit_transform(X).size <= MAX_ADAPTIVE_PNN_CELLS
    )
    fold_scores = defaultdict(lambda: defaultdict(list))  # by model name, then by seed
    for train_indices, test_indices in StratifiedKFold(5).split(X, y):
        X_train, X_test = X.iloc[train_indices], X.iloc[test_indices]
        y_train, y_test = y[train_indices], y[test_indices]
        classes = np.unique(y_train)
        for seed in SEEDS:
            blend = Blend(PNN(seed=seed)).fit(X_train, y_train)
            for model_key, verdicts in blend.side_by_side(X_test).items():
                y_pred = [verdict.label for verdict in verdicts]
                probabilities = [verdict.probabilities for verdict in verdicts]
                scores = compute_scores(y_test, y_pred, probabilities, classes)
                fold_scores[DISPLAY_NAMES[model_key]][seed].append(scores)
        preprocessor = make_preprocessor().fit(X_train)
        X_train, X_test = preprocessor.transform(X_train), preprocessor.transform(X_test)
        for model_name, make_baseline in BASELINE_FACTORIES.items():
            if model_name == ADAPTIVE_PNN_NAME and not is_small_keel_table:
                continue
            model = make_baseline().fit(X_train, np.searchsorted(classes, y_train))
            probabilities = model.predict_proba(X_test) if hasattr(model, "predict_proba") else None
            y_pred = classes[np.asarray(model.predict(X_test), int)]
            scores = compute_scores(y_test, y_pred, probabilities, classes)
            fold_scores[model_name][0].append(scores)
    return {
        model_name: np.mean(list(scores_by_seed.values()), axis=1)
        for model_name, scores_by_seed in fold_scores.items()
    }


def print_summary(title, results):
    """Print the mean scores of each model that is in every one of `results`, best first."""
    rows = []
    for model_name in set.intersection(*map(set, results)):
        accuracies, log_losses = np.mean([result[model_name] for result in results], axis=0).T
        seed_range = (
            f"{accuracies.min():.1f} to {accuracies.max():.1f}" if np.ptp(accuracies) else ""
        )
        log_loss = f"{log_losses.mean():.3f}".replace("nan", "")
        rows.append([model_name, f"{accuracies.mean():.1f}", seed_range, log_loss])
    rows.sort(key=lambda row: row[1], reverse=True)
    print_table(f"{len(results)} {title}", ["Model", "Accuracy, %", "By seed", "Log loss"], rows)


def main():
    with ProcessPoolExecutor() as pool:
        keel_results = list(pool.map(score_classifiers, list_keel_tables()))
        print_summary("KEEL tables", keel_results)
        small_keel_results = [result for result in keel_results if ADAPTIVE_PNN_NAME in result]
        print_summary("small KEEL tables", small_keel_results)
        for title, table_names in [
            ("business and survey tables", BUSINESS_TABLES),
            ("more tables, seen", SEEN_TABLE_NAMES),
            ("more tables, unseen", UNSEEN_TABLE_NAMES),
        ]:
            print_summary(title, list(pool.map(score_classifiers, table_names)))
