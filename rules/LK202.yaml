code: LK202
name: copies-before-split
family: overlap
taxonomy: L1.4
severity: error
summary: >-
  Augmented, repeated or overlapping-window rows are split at random.
why: >-
  A flipped image, a row with added noise and the next step of a sliding window are all nearly the
  same as their source. A random split separates these relatives, so the model is tested on what
  it has in effect already seen.
fix: >-
  Split the original rows first, then augment the training part. For sliding windows, cut the
  series at one point in time and build the windows on each side of it.
leaky: |
  import numpy as np
  from sklearn.datasets import load_breast_cancer
  from sklearn.ensemble import RandomForestClassifier
  from sklearn.model_selection import train_test_split

  X, y = load_breast_cancer(return_X_y=True)
  X = np.concatenate([X, X + np.random.normal(0, 0.01, X.shape)])
  y = np.concatenate([y, y])
  X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
  model = RandomForestClassifier().fit(X_train, y_train)
  print(model.score(X_test, y_test))
fixed: |
  import numpy as np
  from sklearn.datasets import load_breast_cancer
  from sklearn.ensemble import RandomForestClassifier
  from sklearn.model_selection import train_test_split

  X, y = load_breast_cancer(return_X_y=True)
  X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
  X_train = np.concatenate([X_train, X_train + np.random.normal(0, 0.01, X_train.shape)])
  y_train = np.concatenate([y_train, y_train])
  model = RandomForestClassifier().fit(X_train, y_train)
  print(model.score(X_test, y_test))
wordings:
  default:
    message: >-
      rows are copied or augmented before the split on {split}, so versions of one row land on
      both sides
    suggestion: >-
      Split the original rows first, and copy or augment the training part only.
  windows:
    message: >-
      overlapping windows are split at random on {split}, so training and test windows share rows
    suggestion: >-
      Split the series by time first, and make the windows of each part on its own.
