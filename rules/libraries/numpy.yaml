format: 1
library: numpy
packages: [numpy, cupy, pylab]
aliases: {np: numpy}
calls:
  - role: keep
    names: [array, asarray, ascontiguousarray, asanyarray, matrix, copy, reshape, ravel, squeeze, expand_dims,
            resize, atleast_2d, float16, float32, float64, int32, int64, uint8]
    traits: [array]
  - role: elementwise
    names: [log, log1p, log2, log10, exp, expm1, sqrt, square, abs, absolute, fabs, sign, sin, cos, tan, tanh,
            arctan, arctan2, arcsin, radians, degrees, floor, ceil, rint, round, around, clip, power, add, multiply,
            divide, true_divide, maximum, minimum, hypot, mod, nan_to_num, digitize, select, logical_or, isinf,
            isfinite, cbrt, interp, searchsorted]
  - role: elementwise
    names: [fliplr, flipud, flip, rot90, pad]
    traits: [first-only]
  - {role: operator, names: [equal], traits: [equal]}
  - {role: operator, names: [not_equal], traits: [unequal]}
  - {role: operator, names: [subtract], traits: [subtract]}
  - {role: operator, names: [isin], former: [in1d], traits: [member], arguments: {invert: {position: 3}}}
  - {role: operator, names: [logical_not, invert], traits: [negate]}
  - {role: operator, names: [logical_and], traits: [both]}
  - {role: operator, names: [dot, matmul], traits: [product]}
  - role: opaque
    names: [transpose, swapaxes, moveaxis]
  - role: missing
    names: [isnan]
  - role: where
    names: [where, nonzero]
  - role: positions
    names: [flatnonzero, argwhere]
  - role: statistic
    names: [mean, nanmean, median, nanmedian, average, sum, nansum, ptp]
    arguments: {axis: {position: 1}}
  - {role: statistic, names: [histogram]}
  - role: statistic
    names: [percentile, nanpercentile, quantile, nanquantile, linalg.norm]
    arguments: {axis: {position: 2}}
  - role: statistic
    names: [std, nanstd, var, nanvar]
    traits: [selects, spread]
    arguments: {axis: {position: 1}}
  - role: statistic
    names: [corrcoef, cov]
    traits: [selects]
  - role: statistic
    names: [max, min, amax, amin, nanmax, nanmin]
    traits: [extreme]
    arguments: {axis: {position: 1}}
  - role: statistic
    names: [argmax, argmin, nanargmax, nanargmin]
    traits: [picks]
    arguments: {axis: {position: 1}}
  - role: statistic
    names: [any, all, count_nonzero]
    traits: [counts]
    arguments: {axis: {position: 1}}
  - {role: statistic, names: [bincount], traits: [counts]}
  - role: sort
    names: [sort, argsort]
  - role: distinct
    names: [unique]
  - role: length
    names: [size]
  - role: shape
    names: [shape]
  - role: concatenate
    names: [stack]
    traits: [new-axis]
    arguments: {axis: {position: 1}}
  - role: concatenate
    names: [concatenate]
    arguments: {axis: {position: 1}}
  - role: concatenate
    names: [vstack]
    former: [row_stack]
  - role: concatenate
    names: [hstack, column_stack, dstack]
    traits: [sideways]
  - role: concatenate
    names: [append]
    traits: [pair]
    arguments: {other: {position: 1, keyword: values}, axis: {position: 2}}
  - role: shares
    names: [split, array_split]
    arguments: {sizes: {position: 1, keyword: indices_or_sections}, axis: {position: 2}}
  - role: take
    names: [take]
    arguments: {indices: {position: 1}, axis: {position: 2}}
  - role: take
    names: [delete]
    traits: [complement]
    arguments: {indices: {position: 1, keyword: obj}, axis: {position: 2}}
  - role: take
    names: [setdiff1d]
    traits: [complement]
    arguments: {indices: {position: 1, keyword: ar2}}
  - role: repeat
    names: [repeat]
    arguments: {axis: {position: 2}}
  - role: shift
    names: [roll]
    traits: [wraps]
    arguments: {periods: {position: 1, keyword: shift}, axis: {position: 2}}
  - role: window
    names: [cumsum, cumprod]
    traits: [expanding, reduces]
    arguments: {axis: {position: 1}}
  - role: two-sided
    names: [gradient]
  - role: two-sided
    names: [fft.fft, fft.rfft]
    traits: [needs-time]
  - role: two-sided
    names: [convolve]
    traits: [needs-time]
    arguments: {mode: {position: 2, default: full}}
  - role: statistic
    names: [linalg.svd, linalg.eig, linalg.eigh]
  - role: windows
    names: [lib.stride_tricks.sliding_window_view]
  - role: make
    names: [zeros, ones, empty, full, ndarray]
    traits: [blank]
    arguments: {size: {position: 0, keyword: shape}}
  - role: make
    names: [zeros_like, ones_like, empty_like, full_like]
    traits: [like]
  - role: make
    names: [arange]
    traits: [numbers]
  - role: make
    names: [linspace, logspace, eye]
  - role: make
    names: [random.rand, random.randn, random.random, random.random_sample]
    traits: [random]
    arguments: {size: {position: 0}}
  - role: make
    names: [random.uniform, random.normal, random.randint, random.binomial]
    traits: [random]
    arguments: {size: {position: 2}}
  - role: shuffle
    names: [random.shuffle]
    traits: [in-place]
  - role: shuffle
    names: [random.permutation]
  - role: sample
    names: [random.choice]
    traits: [replaces]
    arguments: {count: {position: 1, keyword: size}, replace: {position: 2}, shuffle: {default: true}}
  - role: alias-of
    names: [random.default_rng, random.RandomState]
    arguments: {module: {default: numpy.random}}
  - role: make
    names: [random.integers, random.standard_normal]
    traits: [random]
  - role: read
    names: [load, loadtxt, genfromtxt, fromfile]
    arguments: {path: {position: 0, keyword: [file, fname]}}
  - role: write
    names: [save]
    arguments: {path: {position: 0, keyword: file}, value: {position: 1, keyword: arr}, suffix: {default: .npy}}
  - role: write
    names: [savetxt]
    arguments: {path: {position: 0, keyword: fname}, value: {position: 1, keyword: X}}
  - role: write
    names: [savez, savez_compressed]
    traits: [keywords]
    arguments: {path: {position: 0, keyword: file}, suffix: {default: .npz}}
  - role: concatenate
    names: [r_]
  - role: concatenate
    names: [c_]
    traits: [sideways]
methods:
  - role: keep
    names: [reshape, ravel, flatten, item, view]
  - role: opaque
    names: [swapaxes]
  - role: sort
    names: [argsort]
  - role: where
    names: [nonzero]
  - role: statistic
    former: [ptp]
    arguments: {axis: {position: 1}}
