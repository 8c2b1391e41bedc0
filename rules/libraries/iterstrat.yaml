format: 1
library: iterstrat
calls:
  - role: splitter
    names: [ml_stratifiers.MultilabelStratifiedKFold]
    traits: [stratifies]
    arguments: {folds: {position: 0, keyword: n_splits}, shuffle: {default: false}, seed: {keyword: random_state}}
  - role: splitter
    names: [ml_stratifiers.MultilabelStratifiedShuffleSplit, ml_stratifiers.RepeatedMultilabelStratifiedKFold]
    traits: [stratifies]
    arguments: {folds: {position: 0, keyword: n_splits}, shuffle: {default: true}, seed: {keyword: random_state}}
