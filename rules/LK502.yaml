code: LK502
name: tuning-on-test
family: selection
taxonomy: L1.1
severity: error
summary: >-
  The rows whose score is reported also choose the parameters, model, threshold or seed.
why: >-
  The best of many scores on one set is partly the luckiest. The more candidates are tried and the
  smaller the set, the further that score lies above what the winner will do on new rows.
fix: >-
  Choose on a validation set, or by cross-validation within the training rows, and score only the
  winner on the test rows.
leaky: |
  from sklearn.datasets import load_breast_cancer
  from sklearn.ensemble import RandomForestClassifier
  from sklearn.model_selection import train_test_split

  X, y = load_breast_cancer(return_X_y=True)
  X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
  best_score, best_model = 0.0, None
  for depth in range(1, 20):
      model = RandomForestClassifier(max_depth=depth).fit(X_train, y_train)
      score = model.score(X_test, y_test)
      if score > best_score:
          best_score, best_model = score, model
  print(best_model.score(X_test, y_test))
fixed: |
  from sklearn.datasets import load_breast_cancer
  from sklearn.ensemble import RandomForestClassifier
  from sklearn.model_selection import train_test_split

  X, y = load_breast_cancer(return_X_y=True)
  X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
  X_train, X_val, y_train, y_val = train_test_split(X_train, y_train, random_state=0)
  best_score, best_model = 0.0, None
  for depth in range(1, 20):
      model = RandomForestClassifier(max_depth=depth).fit(X_train, y_train)
      score = model.score(X_val, y_val)
      if score > best_score:
          best_score, best_model = score, model
  print(best_model.score(X_test, y_test))
wordings:
  default:
    message: >-
      `{code}` picks a winner by rows that also give the score reported at {score}
    suggestion: >-
      Choose on a validation set or by cross-validation within the training rows, and score the
      winner on the test set once.
  search:
    message: >-
      this search tunes on rows that include those scored at {score}
    suggestion: >-
      Fit the search on the training part only.
