format: 1
library: builtins
packages: [builtins, os, sys, glob, multiprocessing, concurrent, pathlib, random, math, statistics, copy, pickle, cPickle, dill, cloudpickle,
           joblib, json, yaml, toml, tomllib, tomli, collections, functools, itertools, argparse, types,
           tqdm, logging, datetime, time, io, re, gzip, typing, dataclasses, easydict, omegaconf,
           matplotlib, seaborn, plotly, altair, bokeh, plotnine, holoviews, missingno, folium, shap, eli5, IPython, mlflow, wandb]
aliases: {os: os, math: math, random: random, plt: matplotlib.pyplot, sns: seaborn, pickle: pickle,
          joblib: joblib, display: IPython.display.display, tqdm: tqdm.tqdm}
calls:
  - role: length
    names: [builtins.len]
  - role: keep
    names: [builtins.list, builtins.tuple, builtins.iter, builtins.reversed]
    traits: [iterates]
  - role: keep
    names: [builtins.int, builtins.float, builtins.round]
  - role: distinct
    names: [builtins.set, builtins.frozenset]
  - role: sort
    names: [builtins.sorted]
  - role: statistic
    names: [builtins.max, builtins.min]
    traits: [extreme, variadic]
  - role: statistic
    names: [builtins.sum, statistics.mean, statistics.median, statistics.mode, statistics.stdev]
  - role: statistic
    names: [builtins.any, builtins.all]
    traits: [counts]
  - role: elementwise
    names: [builtins.abs, builtins.pow, builtins.bool, "math.*", math.sqrt, math.floor, math.ceil, math.log, math.exp, math.fabs,
            math.pow, re.sub, re.split, re.findall]
  - role: report
    names: [builtins.print, IPython.display.display, logging.info, logging.debug, logging.warning,
            mlflow.log_metric, mlflow.log_metrics, wandb.log]
  - role: plot
    names: ["matplotlib.*", "seaborn.*", "plotly.*", "altair.*", "bokeh.*", "plotnine.*", "holoviews.*",
            "missingno.*", "folium.*", "shap.*Explainer", "shap.*_plot", eli5.show_weights, eli5.show_prediction]
  - role: opaque
    names: [matplotlib.pyplot.imread, matplotlib.image.imread]
  - role: nothing
    names: [builtins.hasattr, builtins.callable, builtins.id, time.time, random.seed, os.path.exists, os.path.isfile, os.path.isdir,
            os.makedirs, datetime.timedelta, mlflow.log_model]
  - role: dates
    names: [datetime.datetime, datetime.date, datetime.datetime.strptime, datetime.datetime.fromtimestamp]
  - role: identity
    names: [tqdm.tqdm, tqdm.tqdm_notebook, os.path.abspath, os.path.realpath, os.path.expanduser,
            os.path.normpath, os.fspath, io.StringIO, io.BytesIO, json.dumps, pickle.dumps,
            pickle.loads, joblib.delayed, easydict.EasyDict]
  - role: identity
    names: [typing.cast]
    arguments: {data: {position: 1, keyword: val}}
  - role: identity
    names: [dataclasses.field]
    arguments: {data: {keyword: default}}
  - role: identity
    names: [os.getenv, os.environ.get]
    arguments: {data: {position: 1, keyword: default}}
  - role: wrapper
    names: [functools.wraps, functools.lru_cache, joblib.Parallel]
  - role: partial
    names: [functools.partial]
  - role: copy
    names: [copy.copy, copy.deepcopy]
  - role: frequencies
    names: [collections.Counter]
  - role: record-type
    names: [collections.namedtuple]
    arguments: {name: {position: 0, keyword: typename}, fields: {position: 1, keyword: field_names}}
  - role: namespace
    names: [collections.OrderedDict, types.SimpleNamespace, argparse.Namespace]
  - role: namespace
    names: [collections.defaultdict]
    traits: [defaults]
  - role: object
    names: [argparse.ArgumentParser]
    methods:
      - role: add-option
        names: [add_argument]
      - role: identity
        names: [add_argument_group, add_mutually_exclusive_group]
      - role: parse-options
        names: [parse_args]
      - role: parse-options
        names: [parse_known_args]
        traits: [leftovers]
  - role: alias-of
    names: [re.compile]
    arguments: {module: {default: re}}
  - role: object
    names: [multiprocessing.Pool, multiprocessing.pool.ThreadPool, concurrent.futures.ThreadPoolExecutor,
            concurrent.futures.ProcessPoolExecutor]
    methods:
      - role: each
        names: [map]
        former: [imap, imap_unordered]
        arguments: {function: {position: 1, keyword: [func, fn]}, inputs: {position: 2}}
  - role: join-path
    names: [os.path.join, pathlib.Path, pathlib.PurePath]
  - role: folder
    names: [os.path.dirname]
  - role: search-path
    names: [sys.path.append, sys.path.insert]
  - role: open
    names: [builtins.open, gzip.open]
    arguments: {path: {position: 0, keyword: [file, filename]}}
  - role: read
    names: [pickle.load, joblib.load, dill.load, cloudpickle.load, cPickle.load]
    arguments: {path: {position: 0, keyword: [file, filename]}}
  - role: read
    names: [os.listdir, glob.glob, glob.iglob]
    traits: [list]
    arguments: {path: {position: 0, keyword: [path, pathname]}}
  - role: write
    names: [pickle.dump, joblib.dump, dill.dump, cloudpickle.dump, cPickle.dump, json.dump]
    arguments: {value: {position: 0, keyword: [obj, value]}, path: {position: 1, keyword: [file, filename, fp]}}
  - role: parse-settings
    names: [json.load, json.loads, tomllib.loads, yaml.load, yaml.safe_load, yaml.full_load, toml.load, tomllib.load, tomli.load,
            omegaconf.OmegaConf.load]
  - role: shuffle
    names: [random.shuffle]
    traits: [in-place]
  - role: sample
    names: [random.sample]
    arguments: {count: {position: 1, keyword: k}, shuffle: {default: true}}
  - role: sample
    names: [random.choices]
    arguments: {count: {keyword: k}, replace: {default: true}}
  - role: make
    names: [random.random, random.randint, random.uniform, random.randrange, random.gauss]
    traits: [random]
methods:
  - role: sort
    names: [sort]
    traits: [in-place]
  - role: identity
    names: [read, readlines, resolve, absolute, as_posix, expanduser]
  - role: next
    names: [next, __next__]
  - role: join-path
    names: [joinpath]
  - role: open
    names: [open, read_text]
    arguments: {path: {position: 0}}
  - role: elementwise
    names: [strip, lstrip, rstrip, lower, upper, title, startswith, endswith, most_common]
attributes:
  - role: folder
    names: [parent]
