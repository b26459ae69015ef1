"""The baseline for minipnn's commands: the same task, written with pandas and scikit-learn.

Usage: sklearn_script.py SVC|forest|regressor TABLE [sweep | test CSV | fit PICKLE | predict PICKLE]

With no task, it cross-validates the model.
"""

import sys

import pandas as pd
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

model_name, table_path, task, *task_arguments = *sys.argv[1:], "evaluate"
# Import only the chosen model, because the measured time includes imports.
if model_name == "SVC":
    from sklearn.svm import SVC

    model = SVC()
elif model_name == "regressor":
    from sklearn.ensemble import RandomForestRegressor

    model = RandomForestRegressor()
else:
    from sklearn.ensemble import RandomForestClassifier

    model = RandomForestClassifier()
pipeline = make_pipeline(StandardScaler(), model)
X = pd.read_csv(table_path)
y = X.pop(X.columns[-1]).to_numpy(float if model_name == "regressor" else str)
X = pd.get_dummies(X)
if task == "evaluate":
    print(cross_val_score(pipeline, X, y).mean())
elif task == "sweep":
    parameter_grid = {"svc__C": [0.1, 0.3, 1, 3, 10], "svc__gamma": [0.01, 0.03, 0.1, 0.3, 1]}
    search = GridSearchCV(pipeline, parameter_grid, refit=False).fit(X, y)
    print(search.cv_results_["mean_test_score"])
elif task == "test":
    test_frame = pd.read_csv(task_arguments[0])
    print(pipeline.fit(X, y).score(test_frame.iloc[:, :-1], test_frame.iloc[:, -1]))
elif task == "fit":
    pd.to_pickle(pipeline.fit(X, y), task_arguments[0])
else:
    y_pred = pd.read_pickle(task_arguments[0]).predict(X)
    X.assign(prediction=y_pred).to_csv(sys.stdout)
