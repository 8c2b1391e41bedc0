format: 1
library: fastai
calls:
  - role: prepare
    former: [structured.proc_df]
    arguments:
      data: {position: 0, keyword: df}
      label: {position: 1, keyword: y_fld}
      fixed: {position: 5, keyword: na_dict}
object-methods:
  - role: own-validation
    names: [get_preds, tta]
    former: [TTA]
    arguments: {part: {position: 1, keyword: [ds_type, ds_idx]}, features: {keyword: [dl, is_test]}}
