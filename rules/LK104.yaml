code: LK104
name: fit-outside-cross-validation
family: preprocessing
taxonomy: L1.2
severity: warning
summary: >-
  A transformer or statistic is fitted once, ahead of the folds whose score is reported.
why: >-
  Cross-validation repeats only the estimator that it is given. Anything fitted beforehand has
  seen every fold's validation rows, so no fold is scored on data that is new to the whole
  procedure.
fix: >-
  Put the transformer and the model in one `Pipeline` and cross-validate that. In a hand-written
  loop, fit the transformer inside the loop, on the fold's training rows.
leaky: |
  from sklearn.datasets import load_breast_cancer
  from sklearn.linear_model import LogisticRegression
  from sklearn.model_selection import cross_val_score
  from sklearn.preprocessing import StandardScaler

  X, y = load_breast_cancer(return_X_y=True)
  X = StandardScaler().fit_transform(X)
  print(cross_val_score(LogisticRegression(), X, y, cv=5).mean())
fixed: |
  from sklearn.datasets import load_breast_cancer
  from sklearn.linear_model import LogisticRegression
  from sklearn.model_selection import cross_val_score
  from sklearn.pipeline import make_pipeline
  from sklearn.preprocessing import StandardScaler

  X, y = load_breast_cancer(return_X_y=True)
  model = make_pipeline(StandardScaler(), LogisticRegression())
  print(cross_val_score(model, X, y, cv=5).mean())
wordings:
  fit:
    message: >-
      `{learner}` is fitted on `{data}` before the folds are made on {split}, so it has seen
      their test rows
    suggestion: >-
      Put `{learner}` and the model in one `Pipeline` and cross-validate that, or fit it inside
      the loop on each fold's training rows.
  statistic:
    message: >-
      `{code}` is computed before the folds are made on {split}, so it includes their test rows
    suggestion: >-
      Compute `{what}` on each fold's training rows, or move the step into a `Pipeline` that is
      cross-validated as a whole.
  selection:
    message: >-
      features are chosen using `{data}` before the folds are made on {split}, so their test rows
      helped to choose them
    suggestion: >-
      Choose the features on each fold's training rows, for example with a selector in a
      `Pipeline`.
