format: 1
library: fastai
object-methods:
  - role: own-validation
    names: [get_preds, tta]
    former: [TTA]
    arguments: {part: {position: 1, keyword: [ds_type, ds_idx]}, features: {keyword: [dl, is_test]}}
