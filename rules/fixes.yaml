# What rewriting needs to know of libraries, by the last part of each name. An API that is not
# listed is never rewritten. A list inside a list stands for its items.

vectorisers: &vectorisers [CountVectorizer, TfidfVectorizer]
# Their columns are the words or features that they found in the rows they were fitted on.
variable-width: &variable-width
  [*vectorisers, VarianceThreshold, SelectFromModel, RFECV, GenericUnivariateSelect]
# Fitted twice on the same rows, they give the same result.
repeatable: &repeatable
  [StandardScaler, MinMaxScaler, MaxAbsScaler, RobustScaler, PowerTransformer, SimpleImputer,
   Imputer, KNNImputer, TfidfTransformer, Normalizer, PolynomialFeatures, SplineTransformer,
   FunctionTransformer]
# Once fitted, they transform rows that they have not seen, whatever is in them.
transformers:
  [*variable-width, *repeatable, QuantileTransformer, KBinsDiscretizer, IterativeImputer, PCA,
   IncrementalPCA, KernelPCA, SparsePCA, TruncatedSVD, NMF, FastICA, FactorAnalysis,
   LatentDirichletAllocation, Nystroem, FeatureAgglomeration, SelectKBest, SelectPercentile, RFE]
# Their `predict` of the fitted rows equals their `labels_`.
clusterers: [KMeans, MiniBatchKMeans, Birch, GaussianMixture, BayesianGaussianMixture]
# They take a list of named steps, or the steps themselves.
named-pipelines: [Pipeline, FeatureUnion]
plain-pipelines: [make_pipeline, make_union]
fits: &fits [fit, fit_transform, fit_predict, fit_on_texts]
resamples: [fit_resample, fit_sample]
# In most releases that have them, they give arrays whatever they are given.
array-resamples: [fit_sample]
# They take training rows in the order in which they come.
in-order: [partial_fit, validation_split, array_split]
# They fail on negative numbers, which min-max scaling gives for rows that it has not seen.
non-negative: [chi2, MultinomialNB, ComplementNB, NMF, boxcox, embedding_lookup]
cross-validations: [cross_val_score, cross_validate, cross_val_predict, learning_curve]
searches: [GridSearchCV, RandomizedSearchCV, HalvingGridSearchCV, HalvingRandomSearchCV]
row-folds: &row-folds [KFold, StratifiedKFold, ShuffleSplit, StratifiedShuffleSplit]
splitters:
  [*row-folds, RepeatedKFold, RepeatedStratifiedKFold, GroupKFold, StratifiedGroupKFold,
   GroupShuffleSplit, TimeSeriesSplit, LeaveOneOut, LeaveOneGroupOut]
# They hold rows out in a way that the analysis does not follow as far as the model.
unfollowed-splits:
  [split_by_idx, split_by_idxs, split_by_rand_pct, split_by_valid_func, split_from_df,
   split_subsets, random_split_by_pct, RandomSplitter, IndexSplitter, ColSplitter, EndSplitter]
# Their models take missing values.
gap-tolerant-packages: [lightgbm, xgboost, catboost]
# Their models refuse a frame once they are trained on an array.
name-checkers: [xgboost]
# A booster's own kind of table, and the arguments of `train` that hold those it stops on.
booster-tables: &booster-tables [Dataset, DMatrix]
booster-watch-lists: [valid_sets, evals]
# Arguments that have a value for each row, or for each run of rows.
row-settings: [sample_weight, weight, group, qid, init_score, base_margin, eval_sample_weight]

# The class that does what each of these functions does, and can be fitted.
scalers:
  scale: StandardScaler
  zscore: StandardScaler
  minmax_scale: MinMaxScaler
  maxabs_scale: MaxAbsScaler
  robust_scale: RobustScaler

centres: &centres [mean, median, mode, nanmean, nanmedian]
extremes: &extremes [min, max, nanmin, nanmax, amin, amax]
# They estimate the same thing from a part of the rows, unlike a sum or a count.
statistics: &statistics [*centres, *extremes, std, var, quantile, percentile, nanstd]
counts: &counts [count, size, nunique, sum]
# They give one row for each group.
aggregates: [*statistics, *counts, agg, aggregate, first, last]
# Their result has no value for each row. Only suggestions narrow those that are not listed above.
summaries:
  [*statistics, *counts, agg, describe, corr, corrwith, corrcoef, cov, skew, kurt, kurtosis, mad,
   histogram, bincount, crosstab, pivot_table, average, idxmax, nlargest, boxcox_normmax]
views: [groupby, rolling, expanding, ewm, resample]
# Given a number of bins, they take the edges from the rows.
binnings: [cut, qcut]

# The next five lists give one row for each row of the receiver or first argument, in order.
to-array: &to-array
  [toarray, todense, tocsr, to_numpy, as_matrix, tolist, to_list, array, asarray, list, csr_matrix,
   pad_sequences, to_categorical, transform, fit_transform, texts_to_sequences, texts_to_matrix,
   predict, fit_predict, scale, normalize]
to-pandas: &to-pandas [DataFrame, Series, get_dummies, drop, merge, concat, fillna, select_dtypes]
keeping-methods: &keeping-methods
  [copy, astype, fillna, replace, rename, reset_index, set_index, assign, map, applymap, clip,
   round, abs, select_dtypes, to_frame, lower, upper, strip, isnull, isna, notnull, notna, ffill,
   bfill, interpolate, add_prefix, add_suffix, toarray, todense, tocsr, to_numpy, as_matrix, tolist,
   to_list]
keeping-functions: &keeping-functions
  [*booster-tables, array, asarray, list, csr_matrix, pad_sequences, to_categorical, DataFrame,
   Series, get_dummies, log, log1p, sqrt, abs, nan_to_num, float32, scale, normalize, tensor,
   from_numpy, expand_dims, tqdm, tqdm_notebook]
applying-methods: &applying-methods
  [transform, fit_transform, texts_to_sequences, texts_to_matrix, predict, fit_predict]

# Only a frame or a series has these, and it gives one back.
frame-members: [loc, iloc, fillna, head, describe, isnull, isna, drop, dropna, sort_values]
side-by-side: &side-by-side [hstack, column_stack]
end-to-end: &end-to-end [concat, concatenate, vstack]
# Their result has two axes.
matrices:
  [toarray, todense, get_dummies, pad_sequences, texts_to_matrix, to_categorical, DataFrame, merge,
   select_dtypes, read_csv, read_table, read_parquet, transform, fit_transform]
# Their result may be sparse, and then has no `len`.
maybe-sparse: [transform, fit_transform, hstack, vstack, csr_matrix, tocsr]
# Given names of columns, they give names of columns.
label-calls:
  [list, sorted, set, tuple, str, array, enumerate, filter, tqdm, tolist, to_list, copy, drop,
   difference, intersection, union, format, join, split, replace, lower, upper]
masks: &masks [isin, isnull, isna, notnull, notna, duplicated, between, contains]
# Calls that can be made early, or twice, to the same effect.
pure: &pure
  [len, list, int, round, array, asarray, astype, ravel, reshape, copy, to_numpy, tolist, drop,
   isnull, isna, notnull, notna, isin]
# Calls that can be made again in each fold: they are not random, and do no more than give a value
# or print it.
replayable:
  [*pure, *fits, *statistics, *to-array, *to-pandas, *keeping-methods, *keeping-functions,
   *applying-methods, *side-by-side, *end-to-end, *counts, *masks, range, str, float, format,
   value_counts, groupby, agg, apply, unique, where, select, cut, qcut, any, all, set, sorted, dict,
   zip, enumerate, items, keys, to_dict, split, join, dropna, sort_values, reindex, exp, floor,
   ceil, sin, cos, iinfo, finfo, memory_usage, startswith, to_datetime, to_numeric, squeeze,
   flatten, ones, zeros, multiply, isinf, isfinite, isnan, remove, filter, append, LabelEncoder,
   print]
list-changes: [append, extend, insert, sort, reverse, remove, clear, pop, update, resize]
lazy: [map, filter, zip, iter, enumerate, reversed, open, chain]
# Their functions change the rows of an argument only in the ways that the fixes know of.
familiar-packages:
  [numpy, pandas, scipy, sklearn, matplotlib, pylab, seaborn, plotly, missingno, shap, IPython,
   joblib, xgboost, lightgbm, catboost, statsmodels, torch, tensorflow, keras]
