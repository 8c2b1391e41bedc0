format: 1
library: fastai
calls:
  - role: prepare
    former: [structured.proc_df]
    arguments:
      data: {position: 0, keyword: df}
      label: {position: 1, keyword: y_fld}
      fixed: {position: 5, keyword: na_dict}
methods:
  - role: split
    former: [split_by_idx, split_from_df]
    traits: [named-parts, by-group]
    arguments: {shuffle: {default: false}}
  - role: split
    former: [split_by_rand_pct, random_split_by_pct]
    traits: [named-parts]
    arguments: {shuffle: {default: true}, seed: {position: 2}}
object-methods:
  - role: configure
    former: [set_data]
  - role: own-validation
    names: [get_preds, tta]
    former: [TTA]
    arguments: {part: {position: 1, keyword: [ds_type, ds_idx]}, features: {keyword: [dl, is_test]}}
