format: 1
library: pandas
packages: [pandas, modin, dask, cudf, geopandas]
aliases: {pd: pandas}
calls:
  - role: read
    names: [read_csv, read_table, read_excel, read_parquet, read_feather, read_json, read_hdf, read_fwf,
            read_stata, read_sas, read_orc, read_pickle]
    traits: [frame]
    arguments:
      path: {position: 0, keyword: [filepath_or_buffer, path, io, path_or_buf]}
      chunks: {keyword: chunksize}
      dates: {keyword: parse_dates}
      index: {keyword: index_col}
      columns: {keyword: [usecols, columns]}
  - role: read
    names: [read_sql, read_sql_query, read_sql_table]
    traits: [frame, sql]
    arguments:
      path: {position: 0, keyword: [sql, table_name]}
      dates: {keyword: parse_dates}
      index: {keyword: index_col}
  - role: frame
    names: [DataFrame]
    arguments: {index: {position: 1}, columns: {position: 2}}
  - role: frame
    names: [DataFrame.from_dict, DataFrame.from_records]
    arguments: {columns: {position: 3}}
  - role: keep
    names: [Series, Index, to_numeric, Categorical, factorize]
  - role: dates
    names: [to_datetime, DatetimeIndex, Timestamp, date_range]
    arguments: {data: {position: 0, keyword: [arg, data, ts_input, start]}}
  - role: nothing
    names: [Timedelta, DateOffset, set_option]
  - role: concatenate
    names: [concat]
    arguments: {data: {position: 0, keyword: objs}, axis: {position: 1}}
  - role: merge
    names: [merge]
    arguments:
      data: {position: 0, keyword: left}
      other: {position: 1, keyword: right}
      how: {position: 2}
      key: {position: 3, keyword: ["on", left_on]}
      by-index: {keyword: left_index}
      right-key: {keyword: right_on}
  - role: merge
    names: [merge_ordered]
    arguments:
      data: {position: 0, keyword: left}
      other: {position: 1, keyword: right}
      key: {position: 2, keyword: ["on", left_on]}
      right-key: {keyword: right_on}
  - role: merge
    names: [merge_asof]
    traits: [as-of]
    arguments:
      data: {position: 0, keyword: left}
      other: {position: 1, keyword: right}
      how: {default: left}
      key: {position: 2, keyword: ["on", left_on]}
      direction: {default: backward}
  - role: one-hot
    names: [get_dummies]
    arguments: {drop-first: {keyword: drop_first}}
  - role: missing
    names: [isna, isnull]
  - role: missing
    names: [notna, notnull]
    traits: [negated]
  - role: scale
    names: [qcut]
    traits: [bins]
  - role: scale
    names: [cut]
    traits: [bins]
    arguments: {bins: {position: 1}}
  - role: distinct
    names: [unique]
  - role: cross-table
    names: [crosstab]
    arguments: {data: {position: 0, keyword: index}, columns: {position: 1}}
  - role: object
    names: [api.indexers.FixedForwardWindowIndexer]
    traits: [forward]
  - role: pivot
    names: [pivot_table]
    arguments: {values: {position: 1}, index: {position: 2}, columns: {position: 3}}
  - role: opaque
    names: [melt, pivot]
  - role: window
    former: [rolling_mean, rolling_std, rolling_sum]
    traits: [reduces]
    arguments: {size: {position: 1, keyword: window}}
methods:
  - role: keep
    names: [copy, astype, squeeze, convert_dtypes, infer_objects, to_dict, to_records,
            rename_axis, tz_localize, tz_convert, to_period, to_timestamp, asfreq, droplevel, factorize, explode]
    former: [compute, persist]
  - role: keep
    names: [tolist, to_list]
    traits: [array, list]
  - role: keep
    names: [to_numpy]
    former: [as_matrix, get_values]
    traits: [array]
  - role: rename
    names: [rename]
    arguments: {name: {position: 1, keyword: [mapper, name]}}
  - role: rename
    names: [to_frame]
    traits: [frame]
    arguments: {name: {position: 1}}
  - role: rename
    names: [reset_index]
    traits: [renumbers]
  - role: opaque
    names: [melt, stack, unstack, eval, set_axis, xs]
  - {role: opaque, names: [pivot], arguments: {values: {position: 3}}}
  - {role: opaque, names: [transpose], traits: [transposes]}
  - {role: affix, names: [add_prefix], arguments: {prefix: {position: 1}}}
  - {role: affix, names: [add_suffix], arguments: {suffix: {position: 1}}}
  - role: elementwise
    names: [replace, clip, abs, round, add, mul, multiply, div, divide, truediv, floordiv, mod, pow, where, mask,
            combine_first, contains, extract, len, strftime, total_seconds, day_name, isocalendar, ffill,
            gt, ge, lt, le]
    former: [pad]
  - {role: operator, names: [isin], traits: [member]}
  - {role: operator, names: [eq], traits: [equal]}
  - {role: operator, names: [ne], traits: [unequal]}
  - {role: operator, names: [sub, subtract], traits: [subtract]}
  - {role: operator, names: [dot], traits: [product]}
  - {role: operator, names: [between], traits: [between]}
  - role: fill-gaps
    names: [fillna]
    traits: [fills]
    arguments: {value: {position: 1}}
  - role: two-sided
    names: [bfill, interpolate]
    former: [backfill]
    traits: [fills]
    arguments: {method: {position: 1}}
  - role: missing
    names: [isna, isnull]
  - role: missing
    names: [notna, notnull]
    traits: [negated]
  - role: drop-missing
    names: [dropna]
  - role: duplicates
    names: [duplicated]
    arguments: {subset: {position: 1}}
  - role: deduplicate
    names: [drop_duplicates]
    arguments: {subset: {position: 1}}
  - role: drop
    names: [drop]
    arguments: {labels: {position: 1}, axis: {position: 2}}
  - role: pop
    names: [pop]
    arguments: {labels: {position: 1, keyword: item}}
  - role: item
    names: [get]
    arguments: {key: {position: 1}}
  - role: some-columns
    names: [select_dtypes, _get_numeric_data]
  - role: some-columns
    names: [filter]
    arguments: {columns: {position: 1, keyword: items}}
  - role: filter
    names: [query]
    arguments: {condition: {position: 1, keyword: expr}}
  - role: reindex
    names: [reindex]
    arguments: {labels: {position: 1, keyword: [labels, index]}}
  - role: align
    names: [align]
    arguments: {other: {position: 1}}
  - role: assign
    names: [assign]
  - role: insert
    names: [insert]
    arguments: {column: {position: 2}, value: {position: 3}}
  - role: set-index
    names: [set_index]
    arguments: {keys: {position: 1}}
  - role: sort
    names: [sort_values]
    arguments: {by: {position: 1}}
  - role: sort
    names: [sort_index]
  - role: head
    names: [head]
    arguments: {count: {position: 1, keyword: n}}
  - role: head
    names: [tail]
    traits: [tail]
    arguments: {count: {position: 1, keyword: n}}
  - role: sample
    names: [sample]
    arguments:
      count: {position: 1, keyword: n}
      fraction: {position: 2, keyword: frac}
      size: {keyword: [frac, n]}
      seed: {keyword: random_state}
      shuffle: {default: true}
  - role: take
    names: [take]
    arguments: {indices: {position: 1}}
  - role: repeat
    names: [repeat]
    arguments: {axis: {position: 2}}
  - role: concatenate
    former: [append]
    traits: [pair]
    arguments: {other: {position: 1}}
  - role: merge
    names: [merge]
    arguments:
      other: {position: 1, keyword: right}
      how: {position: 2}
      key: {position: 3, keyword: ["on", left_on]}
      by-index: {keyword: left_index}
      right-key: {keyword: right_on}
  - role: merge
    names: [join]
    arguments: {other: {position: 1}, key: {position: 2, keyword: "on"}, how: {default: left}, by-index: {default: true}}
  - role: statistic
    names: [mean, median, mode, sum, prod, describe, sem, first, last]
    former: [mad]
    arguments: {axis: {position: 1}}
  - role: statistic
    names: [quantile]
    arguments: {axis: {position: 2}}
  - role: statistic
    names: [std, var]
    traits: [selects, spread]
    arguments: {axis: {position: 1}}
  - role: statistic
    names: [corr, corrwith, cov]
    traits: [selects]
  - role: statistic
    names: [max, min]
    traits: [extreme]
    arguments: {axis: {position: 1, keyword: [axis, dim]}}
  - role: statistic
    names: [idxmax, idxmin, argmax, argmin]
    traits: [picks]
    arguments: {axis: {position: 1, keyword: [axis, dim]}}
  - role: statistic
    names: [nlargest, nsmallest]
    traits: [picks]
  - role: statistic
    names: [count]
    traits: [counts, of-gaps]
    arguments: {axis: {position: 1}}
  - role: statistic
    names: [any, all, skew, kurt, kurtosis]
    traits: [counts]
    arguments: {axis: {position: 1}}
  - {role: statistic, names: [memory_usage], traits: [counts]}
  - role: statistic
    names: [rank]
    traits: [per-row]
  - role: size
    names: [size]
  - role: frequencies
    names: [value_counts]
  - role: distinct
    names: [unique]
  - role: distinct
    names: [nunique]
    traits: [count]
  - role: group
    names: [groupby]
    arguments: {by: {position: 1}, as-index: {keyword: as_index, default: true}}
  - role: periods
    names: [resample]
    arguments: {rule: {position: 1}}
  - role: pivot
    names: [pivot_table]
    arguments: {values: {position: 1}, index: {position: 2}, columns: {position: 3}}
  - role: aggregate
    names: [agg, aggregate, ohlc]
    arguments: {function: {position: 1, keyword: func}}
  - role: apply
    names: [apply]
    former: [progress_apply, parallel_apply]
    arguments: {function: {position: 1, keyword: func}, axis: {position: 2}}
  - role: apply
    names: [transform]
    traits: [broadcasts]
    arguments: {function: {position: 1, keyword: func}}
  - role: apply
    names: [map]
    former: [applymap, progress_map]
    traits: [cells]
    arguments: {function: {position: 1, keyword: [func, arg]}}
  - role: apply
    names: [pipe]
    traits: [whole]
    arguments: {function: {position: 1, keyword: func}}
  - role: shift
    names: [shift]
    arguments: {periods: {position: 1, keyword: [periods, n]}}
  - role: shift
    names: [diff, pct_change]
    traits: [difference]
    arguments: {periods: {position: 1, keyword: [periods, n]}}
  - role: window
    names: [rolling]
    arguments: {size: {position: 1, keyword: window}, center: {position: 3}}
  - role: window
    names: [expanding, ewm]
    traits: [expanding]
  - role: window
    names: [cumsum, cumprod, cummax, cummin]
    traits: [expanding, reduces]
    arguments: {axis: {position: 1}}
  - role: positions
    names: [cumcount, ngroup, get_level_values]
  - role: take
    names: [difference]
    traits: [complement]
    arguments: {indices: {position: 1, keyword: other}}
  - role: rows
    names: [iterrows]
    traits: [indexed]
  - role: rows
    names: [itertuples]
  - role: items
    names: [items]
    former: [iteritems]
    traits: [indexed]
  - role: column-names
    names: [keys]
  - role: nothing
    names: [info]
  - role: plot
    names: [plot, hist, boxplot]
  - role: write
    names: [to_csv, to_parquet, to_pickle, to_feather, to_excel, to_hdf, to_json]
    arguments: {value: {position: 0}, path: {position: 1, keyword: [path_or_buf, path, excel_writer]}}
  - role: write
    names: [to_sql]
    traits: [sql]
    arguments: {value: {position: 0}, path: {position: 1, keyword: name}}
attributes:
  - role: keep
    names: [values]
    traits: [array]
  - role: identity
    names: [str, dt, cat]
  - role: elementwise
    names: [days, seconds]
  - role: codes
    names: [codes]
  - role: opaque
    names: [T]
    traits: [transposes]
  - role: indexer
    names: [loc, at]
    former: [ix]
  - role: indexer
    names: [iloc, iat]
    traits: [by-position]
  - role: column-names
    names: [columns]
  - role: positions
    names: [index]
  - role: shape
    names: [shape]
  - role: length
    names: [size]
  - role: nothing
    names: [dtype, ndim, empty, style]
  - role: plot
    names: [plot]
  - role: schema
    names: [dtypes]
  - role: truncate
    names: [date]
