code: LK101
name: fit-before-split
family: preprocessing
taxonomy: L1.2
severity: warning
summary: >-
  A scaler, imputer, vectoriser or other transformer is fitted on rows that are later held out.
why: >-
  A transformer stores what it sees: means, ranges, a vocabulary, principal components. Fitted on
  every row, it shapes the training data with facts about the test rows, which a deployed model
  never has about new data. The effect is often small for a scaler on many rows, and grows with
  few rows, outliers or drift.
fix: >-
  Split first, fit the transformer on the training rows, and only `transform` the held-out rows. A
  `Pipeline` that is fitted on the training rows does this for you.
leaky: |
  from sklearn.datasets import load_breast_cancer
  from sklearn.linear_model import LogisticRegression
  from sklearn.model_selection import train_test_split
  from sklearn.preprocessing import StandardScaler

  X, y = load_breast_cancer(return_X_y=True)
  X = StandardScaler().fit_transform(X)
  X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
  model = LogisticRegression().fit(X_train, y_train)
  print(model.score(X_test, y_test))
fixed: |
  from sklearn.datasets import load_breast_cancer
  from sklearn.linear_model import LogisticRegression
  from sklearn.model_selection import train_test_split
  from sklearn.preprocessing import StandardScaler

  X, y = load_breast_cancer(return_X_y=True)
  X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
  scaler = StandardScaler()
  X_train = scaler.fit_transform(X_train)
  X_test = scaler.transform(X_test)
  model = LogisticRegression().fit(X_train, y_train)
  print(model.score(X_test, y_test))
wordings:
  default:
    message: >-
      `{learner}` is fitted on `{data}`, which includes the rows held out on {split}
    suggestion: >-
      Split first. Fit `{learner}` on the training part only, and call `transform` on the other
      parts.
  model:
    message: >-
      `{learner}` makes a feature and is trained on `{data}`, which includes the rows held out on
      {split}
    suggestion: >-
      Split first. Train `{learner}` on the training part only, and let it predict for every part.
