format: 1
library: xgboost
aliases: {xgb: xgboost}
calls:
  - role: estimator
    names: [XGBClassifier, XGBRegressor, XGBRanker, XGBRFClassifier, XGBRFRegressor]
  - role: dataset
    names: [DMatrix, QuantileDMatrix]
    arguments: {label: {position: 1}}
  # Early stopping follows the last of the watched sets.
  - role: train
    names: [train]
    arguments:
      features: {position: 1, keyword: dtrain}
      validation: {position: 3, keyword: evals}
      start-from: {keyword: xgb_model}
      log: {keyword: evals_result}
      patience: {keyword: early_stopping_rounds}
  - role: cross-validate
    names: [cv]
    arguments: {features: {position: 1, keyword: dtrain}}
  - role: stopper
    names: [callback.EarlyStopping]
methods:
  - role: field
    names: [get_label]
object-methods:
  - role: fit
    names: [fit]
    arguments: {validation: {keyword: eval_set}, patience: {keyword: early_stopping_rounds}}
  - role: importances
    names: [get_score, get_fscore]
  - role: identity
    names: [get_booster]
object-attributes:
  - role: result
    names: [best_score]
