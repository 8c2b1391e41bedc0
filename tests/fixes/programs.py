"""Leaky programs that run on `data.csv` and `test.csv`, each with the rule that it breaks."""

HEAD = """\
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("data.csv")
y = df["label"]
"""
FEATURES = 'X = df[["a", "b", "c"]]\n'
SPLIT = """\
from sklearn.model_selection import train_test_split
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=1)
"""
TRAIN = """\
model = LogisticRegression().fit(X_train, y_train)
print(model.score(X_test, y_test))
"""
SCALE = "scaler = StandardScaler()\nX = scaler.fit_transform(X)\n"
FILL = 'df["gappy"] = df["gappy"].fillna(df["gappy"].mean())\n'
SCALED = HEAD + FEATURES + SCALE + SPLIT + TRAIN
SMOTE = """\
from imblearn.over_sampling import SMOTE
X, y = SMOTE(random_state=0).fit_resample(X, y)
"""
FOLDS = """\
from sklearn.model_selection import cross_val_score
scores = cross_val_score(LogisticRegression(), X, y, cv=3)
print(scores.mean())
"""

# Each leaves its model in `model`, and holds out the rows of `y_test`.
HELD_OUT = {
    "scaler": ("LK101", SCALED),
    "chain": (
        "LK101",
        HEAD
        + """\
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
filled = SimpleImputer().fit_transform(df[["a", "b", "gappy"]])
scaler = StandardScaler()
scaler.fit(filled)
scaled = scaler.transform(filled)
X = PCA(2).fit_transform(scaled)
"""
        + SPLIT
        + TRAIN,
    ),
    "vectoriser": (
        "LK101",
        HEAD
        + "from sklearn.feature_extraction.text import TfidfVectorizer\n"
        + 'X = TfidfVectorizer().fit_transform(df["text"]).toarray()\n'
        + SPLIT
        + TRAIN,
    ),
    "selector": (
        "LK103",
        HEAD
        + FEATURES
        + "from sklearn.feature_selection import SelectKBest\n"
        + "X = SelectKBest(k=1).fit_transform(X, y)\n"
        + SPLIT
        + TRAIN,
    ),
    "other users, stratified": (
        "LK101",
        HEAD
        + FEATURES
        + SCALE
        + "print(X.shape)\n"
        + SPLIT.replace("random_state=1", "random_state=1, stratify=y")
        + TRAIN,
    ),
    "columns of a frame, in a function": (
        "LK101",
        HEAD
        + """\
from sklearn.model_selection import train_test_split

def run(df):
    df[["a", "b"]] = StandardScaler().fit_transform(
        df[["a", "b"]]
    )
    X_train, X_test, y_train, y_test = train_test_split(df[["a", "b"]], df["label"], random_state=2)
    model = LogisticRegression().fit(X_train, y_train)
    print(model.score(X_test, y_test))
    return model, X_test, y_test

model, X_test, y_test = run(df)
""",
    ),
    "mean fill": (
        "LK102",
        HEAD
        + 'df["gappy"] = df["gappy"].fillna(df["gappy"].mean())\nX = df[["a", "gappy"]]\n'
        + SPLIT
        + TRAIN,
    ),
    "z-score and slices": (
        "LK102",
        HEAD
        + FEATURES
        + """\
X = (X - X.mean()) / X.std()
cut = int(len(X) * 0.75)
X_train, X_test, y_train, y_test = X[:cut], X[cut:], y[:cut], y[cut:]
"""
        + TRAIN,
    ),
    "two splits": (
        "LK102",
        HEAD
        + FEATURES
        + "X = (X - X.min()) / (X.max() - X.min())\n"
        + SPLIT
        + "X_train, X_val, y_train, y_val = train_test_split(X_train, y_train, random_state=5)\n"
        + TRAIN
        + "print(model.score(X_val, y_val))\n",
    ),
    "in a function, split outside": (
        "LK101",
        HEAD
        + FEATURES
        + "def prepare(X):\n    return StandardScaler().fit_transform(X)\nX = prepare(X)\n"
        + SPLIT
        + TRAIN,
    ),
    "across a function that keeps the rows": (
        "LK102",
        HEAD
        + """\
def double(frame, column):
    frame[column] = frame[column] * 2
    return frame

df["gappy"] = df["gappy"].fillna(df["gappy"].mean())
df = double(double(df, "a"), "b")
X = df[["a", "gappy"]]
"""
        + SPLIT
        + TRAIN,
    ),
    "across a filter": (
        "LK102",
        HEAD
        + """\
df["gappy"] = df["gappy"].fillna(df["gappy"].mean())
df = df[df["patient_id"] > 2]
X, y = df[["a", "gappy"]], df["label"]
"""
        + SPLIT
        + TRAIN,
    ),
    "across a look-up in a summary": (
        "LK102",
        HEAD
        + """\
df["gappy"] = df["gappy"].fillna(df["gappy"].mean())
starts = df.groupby("kind")["date"].min().reset_index(name="start")
df = df.merge(starts, on="kind", how="left")
X = df[["a", "gappy"]]
"""
        + SPLIT
        + TRAIN,
    ),
    "texts gathered in a loop": (
        "LK101",
        HEAD
        + """\
from sklearn.feature_extraction.text import TfidfVectorizer
texts = []
for text in df["text"]:
    texts.append(text.lower())
X = TfidfVectorizer(max_features=3).fit_transform(texts)
"""
        + SPLIT
        + TRAIN,
    ),
    "a scaling function": (
        "LK102",
        HEAD + FEATURES + "from sklearn.preprocessing import scale\nX = scale(X)\n" + SPLIT + TRAIN,
    ),
    "each column's mean, by a lambda": (
        "LK102",
        HEAD + 'X = df[["a", "gappy"]].apply(lambda x: x.fillna(x.mean()))\n' + SPLIT + TRAIN,
    ),
    "a changed concatenation": (
        "LK102",
        HEAD
        + """\
both = pd.concat([df, pd.read_csv("test.csv")])
both["a"] = both["a"] * 2
df = None
both["gappy"] = both["gappy"].fillna(both["gappy"].mean())
X = both[["a", "gappy"]][: len(y)]
"""
        + SPLIT
        + TRAIN,
    ),
    **{
        name: ("LK102", f'{HEAD}{lines}\ny = df["label"]\nX = df[["a", "gappy"]]\n{SPLIT}{TRAIN}')
        for name, lines in {
            "across a sort": f'{FILL}df = df.sort_values("label", ascending=False)',
            "across a sample": f"{FILL}df = df.sample(frac=0.9)",
            "across a dropna of another column": f'{FILL}df = df.dropna(subset=["text"])',
            "a function that also prepares other rows": "def fill(df):\n"
            f'    {FILL}    return df\ndf = fill(df)\nprint(fill(pd.read_csv("test.csv")))',
        }.items()
    },
    "through a star import": (
        "LK102",
        f'from sklearn import *\n{HEAD}{FILL}X = df[["a", "gappy"]]\n'
        + SPLIT.partition("\n")[2].replace("train_test_split", "model_selection.train_test_split")
        + TRAIN,
    ),
    "two stratified splits": (
        "LK102",
        HEAD
        + FILL
        + """\
from sklearn.model_selection import train_test_split
rest, last = train_test_split(df, test_size=0.2, stratify=df["label"])
train, test = train_test_split(rest, test_size=0.2, stratify=rest["label"])
X_train, y_train = train[["a", "gappy"]], train["label"]
X_test, y_test = test[["a", "gappy"]], test["label"]
"""
        + TRAIN,
    ),
    "oversampling": ("LK201", HEAD + FEATURES + SMOTE + SPLIT + TRAIN),
}

# What a value with no training rows should get is a guess.
GUESSES = {
    name: f'{HEAD}{lines}\nX = df[["a", "f"]]\n{SPLIT}{TRAIN}'
    for name, lines in {
        "counts": 'counts = df["kind"].value_counts()\ndf["f"] = df["kind"].map(counts)',
        "group sizes": 'df["f"] = df.groupby("kind")["a"].transform("count")',
        "top values": 'top = df["kind"].value_counts().index[:1]\ndf["f"] = df["kind"].isin(top)',
        "counts that are looked up by hand": 'counts = df["kind"].value_counts()\n'
        'df["f"] = df["kind"].apply(lambda kind: counts[kind])',
        "counts that are merged in and cast": 'sizes = df.groupby("kind")["a"].count()'
        '.reset_index(name="f")\ndf = df.merge(sizes, on="kind", how="left")\n'
        'df["f"] = df["f"].astype(int)',
        "the mean of some rows": 'df["f"] = df["gappy"].fillna(df[df["b"] > 0]["gappy"].mean())',
        "bins": 'df["f"] = pd.qcut(df["b"], 4, labels=False)',
    }.items()
}

# The held-out rows never reached the model, but they shaped one another's features.
OWN_STATE = {
    "fit_transform": HEAD
    + FEATURES
    + SPLIT
    + "scaler = StandardScaler()\nX_train = scaler.fit_transform(X_train)\n"
    + "X_test = scaler.fit_transform(X_test)\n"
    + TRAIN,
    "own mean": HEAD
    + 'X = df[["a", "gappy"]]\n'
    + SPLIT
    + "X_train = X_train.fillna(X_train.mean())\nX_test = X_test.fillna(X_test.mean())\n"
    + TRAIN,
    "the norms of word counts": HEAD
    + 'X = df["text"]\n'
    + SPLIT
    + "from sklearn.feature_extraction.text import CountVectorizer\n"
    + "from sklearn.preprocessing import normalize\nwords = CountVectorizer()\n"
    + "X_train = words.fit_transform(X_train)\nX_test = words.transform(X_test)\n"
    + "X_train = normalize(X_train, axis=0)\nX_test = normalize(X_test, axis=0)\n"
    + "X_train, X_test = X_train.toarray(), X_test.toarray()\n"
    + TRAIN,
    "a scaling function": HEAD
    + FEATURES
    + SPLIT
    + "from sklearn.preprocessing import scale\nX_train = scale(X_train)\nX_test = scale(X_test)\n"
    + TRAIN,
    "nameless scalers": HEAD
    + FEATURES
    + SPLIT
    + "X_train = StandardScaler().fit_transform(X_train)\n"
    + "X_test = StandardScaler().fit_transform(X_test)\n"
    + TRAIN,
    "a scaler that is fitted again in between": HEAD
    + FEATURES
    + SPLIT
    + "scaler = StandardScaler()\nX_train = scaler.fit_transform(X_train)\n"
    + 'other = scaler.fit_transform(df[["c"]])\n'
    + "X_test = scaler.fit_transform(X_test)\n"
    + TRAIN,
    "training rows that are already rescaled": HEAD
    + FEATURES
    + SPLIT
    + "X_train = X_train / X_train.std()\nX_test = X_test / X_test.std()\n"
    + TRAIN,
}
