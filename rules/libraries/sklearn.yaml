format: 1
library: sklearn
packages: [sklearn, cuml]
aliases: {preprocessing: sklearn.preprocessing, metrics: sklearn.metrics}
calls:
  - role: transformer
    names: [preprocessing.StandardScaler, preprocessing.MinMaxScaler, preprocessing.MaxAbsScaler,
            preprocessing.RobustScaler, preprocessing.QuantileTransformer, preprocessing.PowerTransformer,
            preprocessing.KBinsDiscretizer, preprocessing.SplineTransformer, impute.SimpleImputer,
            impute.KNNImputer, impute.IterativeImputer, feature_extraction.text.TfidfVectorizer,
            feature_extraction.text.TfidfTransformer, feature_extraction.text.CountVectorizer]
    former: [preprocessing.Imputer]
  - role: transformer
    names: [decomposition.PCA, decomposition.IncrementalPCA, decomposition.KernelPCA, decomposition.SparsePCA,
            decomposition.TruncatedSVD, decomposition.NMF, decomposition.FastICA, decomposition.FactorAnalysis,
            decomposition.LatentDirichletAllocation, manifold.TSNE, manifold.Isomap,
            manifold.LocallyLinearEmbedding, kernel_approximation.Nystroem, cluster.FeatureAgglomeration,
            neural_network.BernoulliRBM, decomposition.DictionaryLearning, decomposition.MiniBatchNMF,
            decomposition.MiniBatchDictionaryLearning, decomposition.MiniBatchSparsePCA, manifold.MDS,
            manifold.SpectralEmbedding, ensemble.RandomTreesEmbedding]
    former: [decomposition.RandomizedPCA]
    traits: [mixes]
  - role: transformer
    names: [neighbors.NeighborhoodComponentsAnalysis, cross_decomposition.PLSSVD]
    traits: [mixes, supervised]
  - role: estimator
    names: [discriminant_analysis.LinearDiscriminantAnalysis, cross_decomposition.PLSRegression]
    former: [lda.LDA]
    traits: [mixes, supervised]
  - role: transformer
    names: [preprocessing.TargetEncoder]
    traits: [encodes-target]
  - role: transformer
    names: [feature_selection.SelectKBest, feature_selection.SelectPercentile, feature_selection.SelectFromModel,
            feature_selection.SelectFpr, feature_selection.SelectFdr, feature_selection.SelectFwe,
            feature_selection.GenericUnivariateSelect, feature_selection.RFE, feature_selection.RFECV,
            feature_selection.SequentialFeatureSelector]
    traits: [selects, supervised]
  - role: transformer
    names: [feature_selection.VarianceThreshold]
    traits: [selects]
  - role: statistic
    names: [feature_selection.chi2, feature_selection.f_classif, feature_selection.f_regression,
            feature_selection.mutual_info_classif, feature_selection.mutual_info_regression]
    traits: [selects, supervised]
  - role: stateless
    names: [preprocessing.LabelEncoder, preprocessing.OrdinalEncoder]
    traits: [numbers-categories]
  - role: stateless
    names: [preprocessing.OneHotEncoder,
            preprocessing.LabelBinarizer, preprocessing.MultiLabelBinarizer, preprocessing.Normalizer,
            preprocessing.Binarizer, preprocessing.PolynomialFeatures, preprocessing.FunctionTransformer,
            feature_extraction.DictVectorizer, feature_extraction.FeatureHasher,
            feature_extraction.text.HashingVectorizer, impute.MissingIndicator, kernel_approximation.RBFSampler,
            random_projection.GaussianRandomProjection, random_projection.SparseRandomProjection]
  - role: scale
    names: [preprocessing.scale, preprocessing.minmax_scale, preprocessing.maxabs_scale,
            preprocessing.robust_scale, preprocessing.quantile_transform, preprocessing.power_transform]
  - role: scale
    names: [preprocessing.normalize]
    arguments: {axis: {default: 1}}
  - role: elementwise
    names: [preprocessing.binarize, preprocessing.label_binarize]
    traits: [first-only]
  - role: estimator
    names: [cluster.KMeans, cluster.MiniBatchKMeans, cluster.DBSCAN, cluster.AgglomerativeClustering,
            cluster.MeanShift, cluster.Birch, cluster.SpectralClustering, cluster.AffinityPropagation,
            cluster.OPTICS, cluster.HDBSCAN, mixture.GaussianMixture, mixture.BayesianGaussianMixture,
            ensemble.IsolationForest, neighbors.LocalOutlierFactor, neighbors.NearestNeighbors,
            neighbors.KernelDensity, svm.OneClassSVM, covariance.EllipticEnvelope, cluster.BisectingKMeans,
            linear_model.SGDOneClassSVM]
    former: [mixture.GMM]
    traits: [unsupervised, mixes]
  - role: estimator
    names: ["*Classifier", "*Regressor", "*Regression", "*RegressionCV", "*ClassifierCV", "*NB", "*SVC", "*SVR",
            linear_model.Ridge, linear_model.RidgeCV, linear_model.Lasso, linear_model.LassoCV,
            linear_model.ElasticNet, linear_model.ElasticNetCV, linear_model.Lars, linear_model.LassoLars,
            linear_model.LassoLarsCV, linear_model.LassoLarsIC, linear_model.BayesianRidge,
            linear_model.Perceptron, linear_model.OrthogonalMatchingPursuit, kernel_ridge.KernelRidge,
            neighbors.NearestCentroid, discriminant_analysis.QuadraticDiscriminantAnalysis,
            linear_model.LogisticRegression, linear_model.LinearRegression, ensemble.RandomForestClassifier,
            ensemble.RandomForestRegressor, tree.DecisionTreeClassifier, svm.SVC, linear_model.LarsCV,
            "linear_model.MultiTask*", linear_model.OrthogonalMatchingPursuitCV, multioutput.ClassifierChain,
            multioutput.RegressorChain]
  - role: estimator
    names: [dummy.DummyClassifier, dummy.DummyRegressor]
    traits: [inferential]
  - role: pipeline
    names: [pipeline.Pipeline, pipeline.make_pipeline]
  - role: pipeline
    names: [compose.ColumnTransformer, compose.make_column_transformer, pipeline.FeatureUnion, pipeline.make_union]
    traits: [parallel]
  - role: search
    names: [model_selection.GridSearchCV, model_selection.RandomizedSearchCV,
            model_selection.HalvingGridSearchCV, model_selection.HalvingRandomSearchCV]
    arguments: {folds: {keyword: cv}}
  - role: split
    names: [model_selection.train_test_split]
    arguments:
      shuffle: {default: true}
      seed: {keyword: random_state}
      size: {keyword: test_size}
      train-size: {keyword: train_size}
  - role: splitter
    names: [model_selection.KFold]
    arguments: &folds
      folds: {position: 0, keyword: n_splits}
      shuffle: {position: 1, default: false}
      seed: {position: 2, keyword: random_state}
  - role: splitter
    names: [model_selection.StratifiedKFold]
    traits: [stratifies]
    arguments: *folds
  - role: splitter
    names: [model_selection.check_cv]
    arguments: {folds: {position: 0, keyword: cv}, shuffle: {default: false}}
  - role: splitter
    names: [model_selection.LeaveOneOut, model_selection.LeavePOut]
    arguments: {shuffle: {default: false}}
  - role: splitter
    names: [model_selection.ShuffleSplit, model_selection.RepeatedKFold]
    arguments: &random-folds
      folds: {position: 0, keyword: n_splits}
      shuffle: {default: true}
      seed: {keyword: random_state}
      size: {keyword: test_size}
  - role: splitter
    names: [model_selection.StratifiedShuffleSplit, model_selection.RepeatedStratifiedKFold]
    traits: [stratifies]
    arguments: *random-folds
  - role: splitter
    names: [model_selection.GroupKFold, model_selection.StratifiedGroupKFold]
    traits: [by-group]
    arguments: {folds: {position: 0, keyword: n_splits}, shuffle: {default: false}, seed: {keyword: random_state}}
  - role: splitter
    names: [model_selection.LeaveOneGroupOut, model_selection.LeavePGroupsOut, model_selection.PredefinedSplit]
    traits: [by-group]
    arguments: {shuffle: {default: false}}
  - role: splitter
    names: [model_selection.GroupShuffleSplit]
    traits: [by-group]
    arguments: *random-folds
  - role: splitter
    names: [model_selection.TimeSeriesSplit]
    traits: [by-time]
    arguments: {folds: {position: 0, keyword: n_splits}, shuffle: {default: false}}
  - role: cross-validate
    names: [model_selection.cross_val_score, model_selection.cross_validate, model_selection.learning_curve,
            model_selection.validation_curve, model_selection.permutation_test_score]
    arguments: &cross-validation
      model: {position: 0, keyword: estimator}
      features: {position: 1, keyword: X}
      label: {position: 2, keyword: y}
      folds: {keyword: cv}
  - role: cross-validate
    names: [model_selection.cross_val_predict]
    traits: [predicts]
    arguments: *cross-validation
  - role: shuffle
    names: [utils.shuffle]
    traits: [variadic]
    arguments: {seed: {keyword: random_state}}
  - role: sample
    names: [utils.resample]
    traits: [variadic]
    arguments:
      count: {keyword: n_samples}
      replace: {default: true}
      seed: {keyword: random_state}
      shuffle: {default: true}
  - role: copy
    names: [base.clone]
    traits: [unfitted]
  - role: metric
    names: ["metrics.*_score", "metrics.*_error", "metrics.*_loss", metrics.accuracy_score, metrics.roc_auc_score,
            metrics.f1_score, metrics.precision_score, metrics.recall_score, metrics.r2_score, metrics.log_loss,
            metrics.mean_squared_error, metrics.mean_absolute_error, metrics.confusion_matrix,
            metrics.classification_report, metrics.matthews_corrcoef, metrics.precision_recall_fscore_support,
            "metrics.*_deviance", metrics.multilabel_confusion_matrix,
            metrics.auc, metrics.ConfusionMatrixDisplay.from_predictions]
  - role: metric
    names: [metrics.roc_curve, metrics.precision_recall_curve, metrics.det_curve]
    traits: [curve]
  - role: inspect
    names: [metrics.ConfusionMatrixDisplay.from_estimator, metrics.RocCurveDisplay.from_estimator,
            metrics.PrecisionRecallDisplay.from_estimator]
    former: [metrics.plot_confusion_matrix, metrics.plot_roc_curve]
    arguments: {features: {position: 1, keyword: X}}
  - role: inspect
    names: [inspection.permutation_importance]
    traits: [selects]
    arguments: {features: {position: 1, keyword: X}}
  - role: read
    names: ["datasets.load_*", "datasets.fetch_*"]
    traits: [per-call]
    arguments: {part: {keyword: subset}}
  - role: read
    names: ["datasets.make_*"]
    traits: [synthetic]
  - role: read
    former: [externals.joblib.load]
    arguments: {path: {position: 0}}
object-methods:
  - role: fit
    names: [fit]
    arguments: &fit
      validation: {keyword: X_val}
      warm-start: {keyword: warm_start}
      features: {position: 1, keyword: [X, x]}
      label: {position: 2, keyword: [y]}
  - role: fit
    names: [partial_fit]
    traits: [incremental]
    arguments: *fit
  - role: fit
    names: [fit_transform]
    traits: [transforms]
    arguments: *fit
  - role: fit
    names: [fit_predict]
    traits: [predicts]
    arguments: *fit
  - role: transform
    names: [transform]
    arguments: *fit
  - role: predict
    names: [predict, predict_proba, predict_log_proba, decision_function, score_samples, staged_predict]
    arguments: {features: {position: 1, keyword: [X, x, data]}}
  - role: score
    names: [score]
    arguments: *fit
  - role: identity
    names: [inverse_transform]
    arguments: {data: {position: 1, keyword: X}}
  - role: folds
    names: [split]
    arguments:
      features: {position: 1, keyword: [X, x]}
      label: {position: 2, keyword: [y]}
  - role: importances
    names: [get_support]
  - role: learned
    names: [get_feature_names_out]
    former: [get_feature_names]
  - role: configure
    names: [set_params, set_output]
  - role: nothing
    names: [get_params, get_n_splits]
object-attributes:
  - role: importances
    names: [feature_importances_, coef_, support_, ranking_, scores_, pvalues_]
  - role: best-model
    names: [best_estimator_]
  - role: result
    names: [best_params_]
    traits: [parameters]
  - role: result
    names: [best_score_, cv_results_]
    former: [grid_scores_]
  - role: held-out-score
    names: [oob_score_]
