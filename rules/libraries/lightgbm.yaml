format: 1
library: lightgbm
aliases: {lgb: lightgbm}
calls:
  # Early stopping follows every watched set but the training one.
  - role: estimator
    names: [LGBMClassifier, LGBMRegressor, LGBMRanker]
    traits: [watches-all]
  - role: dataset
    names: [Dataset]
    arguments: {label: {position: 1}}
  - role: train
    names: [train]
    traits: [watches-all]
    arguments:
      features: {position: 1, keyword: train_set}
      validation: {position: 3, keyword: valid_sets}
      patience: {keyword: [early_stopping_rounds, early_stopping_round, early_stopping]}
      start-from: {keyword: init_model}
      log: {keyword: evals_result}
  - role: cross-validate
    names: [cv]
    arguments: {features: {position: 1, keyword: train_set}}
  - role: stopper
    names: [early_stopping]
methods:
  - role: take
    names: [subset]
    arguments: {indices: {position: 1, keyword: used_indices}}
object-methods:
  - role: fit
    names: [fit]
    arguments:
      validation: {keyword: [eval_set, eval_X]}
      patience: {keyword: [early_stopping_rounds, early_stopping_round]}
  - role: importances
    names: [feature_importance]
