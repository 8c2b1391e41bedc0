code: LK204
name: no-held-out-rows
family: overlap
taxonomy: L1.1
severity: error
summary: >-
  A model's only score is measured on the rows that it was trained on.
why: >-
  A training score says how well the model fits what it has seen. A flexible model can be perfect
  there and useless on new rows, and with no held-out score beside it nothing shows the
  difference.
fix: >-
  Hold rows out before training and report the score on them, or use cross-validation. A training
  score is fine beside a held-out one.
leaky: |
  from sklearn.datasets import load_breast_cancer
  from sklearn.ensemble import RandomForestClassifier

  X, y = load_breast_cancer(return_X_y=True)
  model = RandomForestClassifier().fit(X, y)
  print(model.score(X, y))
fixed: |
  from sklearn.datasets import load_breast_cancer
  from sklearn.ensemble import RandomForestClassifier
  from sklearn.model_selection import train_test_split

  X, y = load_breast_cancer(return_X_y=True)
  X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
  model = RandomForestClassifier().fit(X_train, y_train)
  print(model.score(X_test, y_test))
wordings:
  default:
    message: >-
      `{model}` is trained on `{data}`, and is scored on those same rows alone, as at {score}
    suggestion: >-
      Hold out a test set before training and report the score on that, or cross-validate.
