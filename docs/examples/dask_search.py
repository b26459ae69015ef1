"""A grid search whose fits run on a Dask cluster."""

import joblib
from dask.distributed import Client, LocalCluster
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV

from minipnn import PNN

if __name__ == "__main__":
    param_grid = {"kernel": ["gaussian", "laplacian"], "sigma": [0.1, 0.3, 1.0]}
    search = GridSearchCV(PNN(), param_grid, n_jobs=-1)
    cluster = LocalCluster(
        n_workers=2,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    )
    with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
        search.fit(*load_iris(return_X_y=True))
    print(search.best_params_)
