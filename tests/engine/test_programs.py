"""Small programs, one for each construct that the analysis must follow or leave alone.

A comment such as `# LK101` marks a line that must be reported. Every other line must not be.
`# see` marks a line that a finding must cite. The pages in `programs/` hold whole scripts.
"""

import re
from pathlib import Path

import pytest

import leaklint

IMPORTS = """\
import keras, lightgbm as lgb, numpy as np, pandas as pd, tensorflow as tf, torch
import matplotlib.pyplot as plt
from sklearn.ensemble import RandomForestClassifier as Forest
from sklearn.feature_selection import SelectFromModel
from sklearn.metrics import f1_score, roc_curve
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.utils import resample
df = pd.read_csv("plants.csv")
"""
XY = 'X, y = df.drop(columns="ill"), df["ill"]\n'
SPLIT = "A, B, a, b = train_test_split(X, y)\n"
SCORE = "print(Forest().fit(A, a).score(B, b))\n"
TRIAL = XY + SPLIT + SCORE

PROGRAMS = {
    "one fold at a time, each with its own scaler": XY
    + """\
from sklearn.model_selection import check_cv
for fold in check_cv(KFold(3)).split(X, y):
    own = StandardScaler().fit(X.iloc[fold[0]]).transform(X)
    print(cross_val_score(Forest(), own, y, cv=[fold]))
""",
    "one fold at a time, with the scaler of all rows": XY
    + """\
for train, test in KFold(3).split(X, y):
    shared = StandardScaler().fit_transform(X)  # LK104
    print(cross_val_score(Forest(), shared, y, cv=[(train, test)]))
""",
    "a lead is reported without a model, and the label is not": """
df["target"] = df["open"].shift(-5)
df["prev"] = df["open"].shift(-1)  # LK401
""",
    "a lead is reported with a model, and the label is not": """
df["target"] = df["open"].shift(-5)
df["prev"] = df["open"].shift(-1)  # LK401
Forest().fit(df[["prev"]], df["target"])
""",
    "a lead that only feeds a chart": """
df["change"] = df["cases"].shift(-1) - df["cases"]
plt.plot(df["change"])
""",
    "a lead that the chosen features leave out": """
df["later"] = df["open"].shift(-1)
X, y = df[["open"]], df["close"]
""",
    "a lag takes a lead back": """
df["today"] = df["open"].shift(-1).shift(1)
Forest().fit(df[["today"]], df["ill"])
""",
    "a fit whose output is split": """
scaled = StandardScaler().fit_transform(df)  # LK101
train, test = train_test_split(scaled)
""",
    "a fit after the split": """
train, test = train_test_split(df)
scaled = StandardScaler().fit_transform(train)
""",
    "a scaled copy that is never used": """
scaled = StandardScaler().fit_transform(df)
train, test = train_test_split(df)
""",
    "a statistic ahead of slices, with no model": """
values = df.values / df.values.max()  # LK102
edge = int(0.8 * len(values))
train, test = values[:edge], values[edge : len(values)]
""",
    "a filled column that is dropped": """
df["age"] = df["age"].fillna(df["age"].mean())
df = df.drop(columns="age")
"""
    + TRIAL,
    "constant columns are dropped": """
df = df.drop(columns=[name for name in df.columns if df[name].std() == 0])
"""
    + TRIAL,
    "columns of low spread are dropped": """
df = df.drop(columns=[name for name in df.columns if df[name].std() < 0.1])  # LK103
"""
    + TRIAL,
    "category codes start from their least": """
df["site"] = df["site"].astype("category").cat.codes
df["site"] -= df["site"].min()
"""
    + TRIAL,
    "a sum inside one row's own files": """
df["mass"] = df["id"].map(lambda key: np.sum(np.stack([load(f) for f in files(key)]), 0))
"""
    + TRIAL,
    "columns picked by type are scaled one by one": """
numeric = df.dtypes[df.dtypes != "object"].index
df[numeric] = df[numeric].apply(lambda column: column / column.max())  # LK102
"""
    + TRIAL,
    "rows are normalised, and then columns": XY
    + """X = normalize(X)
X = normalize(X, axis=0)  # LK102
"""
    + SPLIT
    + SCORE,
    "a selector around a fitted model": XY
    + """forest = Forest().fit(X, y)  # LK104
X = SelectFromModel(forest, prefit=True).transform(X)
print(cross_val_score(Forest(), X, y))
""",
    "folds whose score is not read, beside a test score": XY
    + SPLIT
    + """scaler = StandardScaler()
A = scaler.fit_transform(A)
B = scaler.transform(B)
unread = cross_val_score(Forest(), A, a)
"""
    + SCORE,
    "a class of the project's own inside a pipeline": """
from sklearn.base import TransformerMixin
class Centre(TransformerMixin):
    def fit(self, rows, labels=None):
        self.middle = rows.median()  # LK102
        return self
    def transform(self, rows):
        return rows - self.middle
"""
    + XY
    + "X = make_pipeline(Centre()).fit_transform(X)\n"
    + SPLIT
    + SCORE,
    "a frame of unknown origin is put back together": """
def prepare(data):
    scaled = pd.DataFrame(StandardScaler().fit_transform(data.drop(columns="ill")))  # LK101
    return pd.concat([scaled, data["ill"]], axis=1)
df = prepare(fetch())
"""
    + TRIAL,
    "a star import of a whole library": """
from sklearn import *
X = preprocessing.scale(df)  # LK102
train, test = model_selection.train_test_split(X)
""",
    "a file read in chunks and cut to one class's size": """
chunks = pd.read_csv("clicks.csv", chunksize=1000)
df = pd.concat([chunk for chunk in chunks])
rare, common = df[df["ill"] == 1], df[df["ill"] == 0]
df = pd.concat([rare, common.head(len(rare))])  # LK601
"""
    + TRIAL,
    "a cap on the label": 'df = df[df["ill"] < 9]  # LK601\n' + TRIAL,
    "invalid labels are removed": 'df = df[df["ill"] >= 0]\n' + TRIAL,
    "a bootstrap of the test score": XY
    + SPLIT
    + """forest = Forest().fit(A, a)
for _ in range(200):
    print(forest.score(*resample(B, b)))
""",
    "a range of columns that holds the label": """
table = np.loadtxt("plants.txt")
X = table[:, 0:9]  # LK301
y = table[:, 8]
"""
    + SPLIT
    + SCORE,
    "a range of columns that stops at the label": """
table = np.loadtxt("plants.txt")
X, y = table[:, :8], table[:, 8]
"""
    + SPLIT
    + SCORE,
    "columns named by a file that has no label": """
X, y = df[pd.read_csv("unlabelled.csv").columns], df["ill"]
"""
    + SPLIT
    + SCORE,
    "columns listed before the label was derived": """
names = [name for name in df.columns if name != "ill"]
df["log_ill"] = np.log(df["ill"])
X, y = df[names], df["log_ill"]
"""
    + SPLIT
    + SCORE,
    "a frame inside a bundle": """
from sklearn.datasets import fetch_openml
frame = fetch_openml("bikes").frame
X, y = frame.drop("count", axis=1), frame["count"] / 100
"""
    + SPLIT
    + SCORE,
    "a pipeline step that may pick the columns": """
from mappers import Mapper
A, B = train_test_split(df)
print(make_pipeline(Mapper(["height"]), Forest()).fit(A, A["ill"]).score(B, B["ill"]))
""",
    "gaps filled by class": XY
    + SPLIT
    + """A["ill"] = a
A["mass"] = A["mass"].fillna(A.groupby("ill")["mass"].transform("median"))  # LK302
A = A.drop(columns="ill")
"""
    + SCORE,
    "another model's in-sample predictions": XY
    + """first = Forest().fit(X, y)  # LK302
X["opinion"] = first.predict(X)
"""
    + SPLIT
    + SCORE,
    "windows that end at the label": """
series = df["close"].values
windows = np.array([series[i : i + 11] for i in range(len(series) - 11)])
X = windows[:, 1:]  # LK301
Forest().fit(X, windows[:, -1])
""",
    "windows taken with a range": """
series = df["close"].values
X = np.array([series[range(i - 10, i)] for i in range(10, len(series))])
y = np.array([series[i] for i in range(10, len(series))])
Forest().fit(X, y)
""",
    "a year with an offset is no time series": 'df["age"] = df["year"] - 5\n' + TRIAL,
    "names of lags show a time series": """
X, y = df[["price", "lag_7"]], df["sales"]
A, B, a, b = train_test_split(X, y)  # LK404
"""
    + SCORE,
    "newest rows first, cut at the head": """
df = df.sort_values("date", ascending=False)
edge = int(0.8 * len(df))
train = df[:edge]  # LK404
test = df[edge:]
print(Forest().fit(train[["open"]], train["ill"]).score(test[["open"]], test["ill"]))
""",
    "a network for each fold, from a list": XY
    + """nets = [keras.Sequential() for _ in range(5)]
for fold, (kept, held) in enumerate(KFold(5).split(X)):
    nets[fold].fit(X.iloc[kept], y.iloc[kept])
    print(nets[fold].evaluate(X.iloc[held], y.iloc[held]))
""",
    "several inputs to stop on": XY
    + SPLIT
    + """net = keras.Sequential()
net.add(keras.layers.Embedding(9, 9, weights=[np.load("vectors.npy")]))
stop = keras.callbacks.EarlyStopping()
net.fit([A, A], a, validation_data=([B, B], b), callbacks=[stop])  # LK501
print(net.evaluate([B, B], b))
""",
    "a callback of the project's own keeps the best epoch": XY
    + """A, X_test, a, y_test = train_test_split(X, y)
class Keep(keras.callbacks.Callback):
    best = 0
    def on_epoch_end(self, epoch, logs):
        score = f1_score(y_test, self.model.predict(X_test))
        if score > self.best:  # LK501
            self.best = score
keep = Keep()
keras.Sequential().fit(A, a, callbacks=[keep])
print(keep.best)
""",
    "a ranking metric by hand picks the epoch": """
train, test = train_test_split(df)
net, best = keras.Sequential(), 0
for epoch in range(50):
    net.fit(train[["user"]], train["ill"])
    hits = (net.predict(test[["user"]]) > 0.5).mean()
    if hits > best:  # LK501
        best = hits
print(best)
""",
    "a fed graph": """
values = df.values / df.values.max()  # LK102
train, test = train_test_split(values)
step = tf.train.AdamOptimizer().minimize(loss)
session = tf.Session()
session.run(step, feed_dict={x: train[:, :-1], labels: train[:, -1]})
print(session.run(loss, feed_dict={x: test[:, :-1], labels: test[:, -1]}))
""",
    "the best score sets a chart's limits": XY
    + SPLIT
    + """scores = [Forest(n).fit(A, a).score(B, b) for n in range(1, 99)]
plt.plot(scores)
plt.ylim(0, max(scores))
""",
    "the best score is the result": XY
    + SPLIT
    + """scores = [Forest(n).fit(A, a).score(B, b) for n in range(1, 99)]
print(max(scores))  # LK502
""",
    "a point on a curve is only drawn": XY
    + SPLIT
    + """chance = Forest().fit(A, a).predict_proba(B)
wrong, right, cuts = roc_curve(b, chance)
plt.axvline(cuts[np.argmax(right - wrong)])
print(f1_score(b, chance > 0.5))
""",
    "a point on a curve is put to use": XY
    + SPLIT
    + """chance = Forest().fit(A, a).predict_proba(B)
wrong, right, cuts = roc_curve(b, chance)
cut = cuts[np.argmax(right - wrong)]  # LK502
print(f1_score(b, chance > cut))
""",
    "samples along the last axis": """
signal = np.load("sensors.npy")
signal = signal - signal.mean(axis=(0, 2))  # LK102
edge = int(0.7 * signal.shape[2])
train, test = signal[:, :, :edge], signal[:, :, edge:]
""",
    "a centred window that a lag moves wholly into the past": """
df["calm"] = df["wind"].rolling(7, center=True).mean().shift(4)
df["early"] = df["wind"].rolling(7, center=True).mean().shift(1)  # LK402
Forest().fit(df[["calm", "early"]], df["ill"])
""",
    "a file in unknown order is reversed": """
df = df[::-1]
df["before"] = df["open"].shift(1)
Forest().fit(df[["before"]], df["ill"])
""",
    "a filter over a whole series": """
df = df.sort_values("date")
df["smooth"] = np.convolve(df["open"], np.ones(5), "same")  # LK402
df["peak"] = df.groupby(df["date"].dt.date)["open"].transform("max")  # LK402
Forest().fit(df[["smooth", "peak"]], df["ill"])
""",
    "each batch is scored before it is learned": XY
    + """from sklearn.linear_model import SGDClassifier
online = SGDClassifier().partial_fit(X[:50], y[:50])
for at in range(50, len(X), 50):
    print(online.score(X[at : at + 50], y[at : at + 50]))
    online.partial_fit(X[at : at + 50], y[at : at + 50])
""",
    "folds from chunks": XY
    + """X = (X - X.mean()).values  # LK104
parts = np.array_split(np.arange(len(X)), 10)
for n in range(10):
    others = np.concatenate(parts[:n] + parts[n + 1 :])
    print(Forest().fit(X[others], y[others]).score(X[parts[n]], y[parts[n]]))
""",
    "an autoencoder of all rows": XY
    + SPLIT
    + """front = keras.Sequential()
keras.Sequential([front]).fit(X, X)  # LK101
A, B = front.predict(A), front.predict(B)
"""
    + SCORE,
    "columns ranked by a hand-made statistic": XY
    + """best = np.argsort(X.values[y == 1].mean(axis=0))[:9]  # LK103
X = X.values[:, best]
"""
    + SPLIT
    + SCORE,
    "one dummy of the label stays": """
df = pd.get_dummies(df, columns=["ill"])
X, y = df.drop(columns="ill_yes"), df["ill_yes"]  # LK302
"""
    + SPLIT
    + SCORE,
    "every dummy of the label goes": """
df = pd.get_dummies(df, columns=["ill"])
X, y = df.drop(columns=["ill_yes", "ill_no"]), df["ill_yes"]
"""
    + SPLIT
    + SCORE,
    "the test file is among the training files": """
test = pd.read_csv("test.csv")
both = pd.concat([df, test])
forest = Forest().fit(both[["mass"]], both["ill"])  # LK203
print(forest.score(test[["mass"]], test["ill"]))
""",
    "an optimiser tunes on the reported rows": XY
    + SPLIT
    + """from scipy.optimize import minimize
chance = Forest().fit(A, a).predict_proba(B)
found = minimize(lambda cut: -f1_score(b, chance > cut), 0.5)  # LK502
print(f1_score(b, chance > found.x))
""",
    "the reported score ends the loop": XY
    + """A, X_test, a, y_test = train_test_split(X, y)
net = keras.Sequential()
while True:
    net.fit(A, a)
    if net.evaluate(X_test, y_test) < 0.1:  # LK501
        break
""",
    "a residual is no score": XY
    + """df["off"] = y - Forest().fit(X, y).predict(X)
print(df)
""",
    "a split unpacked into too many names": XY
    + "A, B, a, b, extra = train_test_split(X, y)\n"
    + SCORE,
    "masks of a graph pick the epoch": """
graph, net, top = fetch_graph(), torch.nn.Sequential(), 0
for epoch in range(99):
    guess = net(graph.x)
    torch.nn.functional.nll_loss(guess[graph.train_mask], graph.y[graph.train_mask]).backward()
    hit = net(graph.x).argmax(1) == graph.y
    on_val, on_test = hit[graph.val_mask].mean(), hit[graph.test_mask].mean()
    if on_test > top:  # LK501
        top = on_test
print(top, on_val)
""",
    "a label that is standardised": XY + "y = y - y.mean()  # LK102\n" + SPLIT + SCORE,
    "a label that is cut at its mean": XY + "y = (y > y.mean()).astype(int)\n" + SPLIT + SCORE,
    "each subject's rows are pooled": """
blocks = []
for subject in subjects:
    blocks.append(pd.read_csv(f"{subject}.csv"))
df = pd.concat(blocks)
"""
    + XY
    + "A, B, a, b = train_test_split(X, y)  # LK205\n"
    + SCORE,
    "each subject is one row": """
X = np.stack([np.load(f"{subject}.npy") for subject in subjects])
y = np.load("ill.npy")
"""
    + SPLIT
    + SCORE,
    "a cross table of the label": """
odds = pd.crosstab(df["site"], df["ill"])  # LK303
df["odds"] = df["site"].map(odds[1] / odds[0])
"""
    + TRIAL,
    "percentages of one split that overlap": """
from datasets import load_dataset
kept = load_dataset("leaves", split="train[:80%]")
held = load_dataset("leaves", split="train[70%:]")  # LK203
print(Forest().fit(kept["mass"], kept["ill"]).score(held["mass"], held["ill"]))
""",
    "the steps before a pipeline's model, fitted on every row": """
steps = make_pipeline(StandardScaler(), Forest())
X = steps[:-1].fit_transform(df[["age", "mass"]])  # LK104
print(cross_val_score(steps[-1], X, df["ill"]))
""",
    "a check on made-up data is no experiment": """
def check_estimator(estimator):
    X = StandardScaler().fit_transform(np.random.rand(40, 3))
    train, test = train_test_split(X)
""",
    "a hand-made split's validation share is a slice": """
X = StandardScaler().fit(df[["age"]][: int(len(df) * 0.9)]).transform(df[["age"]])
keras.Sequential().fit(X, df["ill"], validation_split=0.1)
""",
    "a stopper whose patience outlasts the training": XY
    + SPLIT
    + """
net, stop = keras.Sequential(), keras.callbacks.EarlyStopping(patience=5)
net.fit(A, a, epochs=3, validation_data=(B, b), callbacks=[stop])
print(net.evaluate(B, b))
""",
    "a stopper that has time to act": XY
    + SPLIT
    + """
net, stop = keras.Sequential(), keras.callbacks.EarlyStopping(patience=5)
net.fit(A, a, epochs=30, validation_data=(B, b), callbacks=[stop])  # LK501
print(net.evaluate(B, b))
""",
    "a column's transform is handed the whole column": """
df["age"] = df["age"].transform(lambda ages: ages.fillna(ages.mean()))  # LK102
"""
    + TRIAL,
    "group numbers are no statistic": """
df["bed"] = df.groupby("row")["age"].agg(["ngroup"])
"""
    + TRIAL,
    "a booster trained on from one that saw the test rows": XY
    + SPLIT
    + """
first = lgb.train({}, lgb.Dataset(X, y))  # LK203
second = lgb.train({}, lgb.Dataset(A, a), init_model=first)
print(f1_score(b, second.predict(B)))
""",
    "some rows of one class are dropped": """
df = df.drop(df[df["ill"] == 0].sample(frac=0.8).index)  # LK601
"""
    + TRIAL,
    "a filter spelled as text splits rows": """
scaled = df.assign(age=df["age"] / df["age"].max())  # LK102
early, late = scaled.query("year < 2020"), scaled.query("year >= 2020")
print(Forest().fit(early[["age"]], early["ill"]).score(late[["age"]], late["ill"]))
""",
    "lags written to a shorter array": """
series, lags = df["height"].values, np.zeros((len(df) - 3, 1))
for t in range(3, len(df)):
    lags[t - 3, 0] = series[t - 1]
Forest().fit(lags, df["ill"][3:])
""",
    "samples around a point, with whole recordings held out": """
from sklearn.model_selection import GroupKFold
df["before"] = df.groupby("tape")["volts"].shift(1)
df["behind"] = df.groupby("tape")["volts"].shift(-1)
print(cross_val_score(Forest(), df[["before", "behind"]], df["ill"], cv=GroupKFold()))
""",
    "a clusterer does not decide which features count": """
from sklearn.cluster import KMeans
KMeans().fit(train_test_split(df[["age"]], random_state=0)[0])
df["mass"] = StandardScaler().fit_transform(df[["mass"]])  # LK101
train, test = train_test_split(df, random_state=0)
""",
    "a table that is set beside itself again and again": "wide = df[['age', 'mass']]\n"
    + "wide = pd.concat([wide, wide], axis=1)\n" * 40
    + "train, test = train_test_split(wide / wide.max())  # LK102\n",
    "a stored flag and its negation split rows": """
df["age"] = df["age"] / df["age"].max()  # LK102
first, second = df[df["potted"]], df[~df["potted"]]
print(Forest().fit(first[["age"]], first["ill"]).score(second[["age"]], second["ill"]))
""",
    "a model that is handed in is copied for each fold": """
import copy
def compare(start, X, y):
    for kept, held in KFold().split(X):
        net = copy.deepcopy(start)
        net.train()
        torch.nn.MSELoss()(net(X[kept]), y[kept]).backward()
        print(f1_score(y[held], net(X[held])))
""",
    "totals of earlier periods": """
months = df.groupby(["month"])["ill"].sum().shift(1)
df["last"] = df["month"].map(months)
print(Forest().fit(df[["last"]][:90], df["ill"][:90]).score(df[["last"]][90:], df["ill"][90:]))
""",
}


PROGRAMS = {name: IMPORTS + text for name, text in PROGRAMS.items()}
for page in sorted(Path(__file__).with_name("programs").glob("*.md")):
    for title, text in re.findall(
        r"^## (.+?)\n\n```python\n(.+?)^```", page.read_text(), re.M | re.S
    ):
        PROGRAMS[f"{page.stem}: {title}"] = text


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name, write):
    text = PROGRAMS[name]
    lines = list(enumerate(text.splitlines(), 1))
    expected = [(number, code) for number, line in lines for code in re.findall(r"LK\d+", line)]
    cited = {number for number, line in lines if line.endswith(" see")}

    findings = leaklint.check_source(re.sub(r"# (LK\d+|see).*", "", text), "experiment.py")

    assert [(finding.line, finding.code) for finding in findings] == expected
    assert cited <= {place.line for finding in findings for place in finding.related}
