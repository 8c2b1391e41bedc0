format: 1
library: scipy
calls:
  - role: scale
    names: [stats.zscore]
    arguments: {axis: {position: 1}}
  - role: scale
    names: [stats.rankdata, stats.mstats.winsorize]
  - role: scale
    names: [stats.boxcox, stats.yeojohnson]
    traits: [gives-parameter]
    arguments: {fixed: {position: 1, keyword: lmbda}}
  - role: statistic
    names: [stats.mode, stats.iqr, stats.boxcox_normmax]
  - role: statistic
    names: [sparse.linalg.norm]
    arguments: {axis: {position: 2}}
  - role: statistic
    names: [stats.skew, stats.kurtosis]
    traits: [counts]
  - role: statistic
    names: [stats.pearsonr, stats.spearmanr, stats.kendalltau, stats.ttest_ind, stats.f_oneway,
            stats.mannwhitneyu, stats.pointbiserialr, stats.chi2_contingency]
    traits: [selects]
  - role: fitted-state
    names: [cluster.hierarchy.linkage, cluster.vq.kmeans]
    arguments: {data: {position: 0, keyword: [y, obs]}}
  - role: elementwise
    names: [special.boxcox1p, special.expit, special.softmax, special.logit]
  - role: keep
    names: [sparse.csr_matrix, sparse.csc_matrix, sparse.coo_matrix, sparse.csr_array]
    traits: [array]
  - role: make
    names: [sparse.lil_matrix, sparse.dok_matrix, sparse.lil_array, sparse.dok_array]
    traits: [blank]
    arguments: {size: {position: 0, keyword: arg1}}
  - role: concatenate
    names: [sparse.vstack]
  - role: concatenate
    names: [sparse.hstack]
    traits: [sideways]
  - role: two-sided
    names: [signal.savgol_filter, signal.medfilt, signal.detrend, signal.wiener, ndimage.gaussian_filter1d,
            ndimage.uniform_filter1d]
  - role: two-sided
    names: [signal.filtfilt]
    arguments: {data: {position: 2, keyword: x}}
  - role: two-sided
    names: [signal.sosfiltfilt]
    arguments: {data: {position: 1, keyword: x}}
  - role: read
    names: [io.loadmat, sparse.load_npz]
    arguments: {path: {position: 0, keyword: [file_name, file]}}
  - role: write
    names: [sparse.save_npz]
    arguments: {path: {position: 0, keyword: file}, value: {position: 1, keyword: matrix}}
  - role: optimise
    names: [optimize.minimize, optimize.minimize_scalar, optimize.differential_evolution, optimize.least_squares,
            optimize.basinhopping, optimize.dual_annealing]
    arguments: {objective: {position: 0, keyword: [fun, func]}, best-point: {default: x}, best-score: {default: fun}}
  - role: optimise
    names: [optimize.fmin, optimize.fminbound, optimize.brute, optimize.leastsq]
    arguments: {objective: {position: 0, keyword: func}}
methods:
  - role: keep
    names: [toarray, todense, tocsr, tocsc]
