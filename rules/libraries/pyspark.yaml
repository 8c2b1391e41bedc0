format: 1
library: pyspark
calls:
  - role: alias-of
    names: ["SparkSession.builder.*", SparkSession.appName, SparkSession.master, SparkSession.config,
            SparkSession.getOrCreate]
    arguments: {module: {default: pyspark.sql.SparkSession}}
  - role: alias-of
    names: ["read.option*", "read.format*", "read.schema*"]
    arguments: {module: {default: pyspark.sql.SparkSession.read}}
  - role: read
    names: [sql.DataFrameReader.csv, sql.DataFrameReader.parquet]
    former: [SparkSession.read.csv, SparkSession.read.parquet, SparkSession.read.json, SparkSession.read.load,
             SparkSession.table, SparkSession.sql]
    traits: [frame]
    arguments: {path: {position: 0}}
  - role: frame
    names: [sql.SparkSession.createDataFrame]
  - role: window-frame
    names: [sql.Window.partitionBy]
    traits: [groups]
  - role: window-frame
    names: [sql.Window.orderBy]
    traits: [ordered]
  - role: column
    names: [sql.functions.col]
  - role: identity
    names: [sql.functions.lit]
  - role: elementwise
    names: [sql.functions.when, sql.functions.coalesce]
  - role: elementwise
    names: [sql.functions.log, sql.functions.log1p, sql.functions.exp, sql.functions.expm1, sql.functions.abs,
            sql.functions.sqrt, sql.functions.round]
    traits: [names-columns]
  - role: statistic
    names: [sql.functions.mean, sql.functions.avg, sql.functions.stddev, sql.functions.sum, sql.functions.min,
            sql.functions.max, sql.functions.median, sql.functions.percentile_approx]
    traits: [names-columns]
  - role: shift
    names: [sql.functions.lag]
    traits: [names-columns]
    arguments: {periods: {position: 1, keyword: offset}}
  - role: shift
    names: [sql.functions.lead]
    traits: [names-columns, lead]
    arguments: {periods: {position: 1, keyword: offset}}
  - role: transformer
    names: [ml.feature.StandardScaler, ml.feature.MinMaxScaler, ml.feature.MaxAbsScaler, ml.feature.RobustScaler,
            ml.feature.Imputer, ml.feature.IDF, ml.feature.CountVectorizer, ml.feature.PCA,
            ml.feature.QuantileDiscretizer, ml.feature.Word2Vec]
    traits: [named-columns]
    arguments: &columns
      input: {keyword: [inputCol, inputCols]}
      output: {keyword: [outputCol, outputCols]}
  - role: stateless
    names: [ml.feature.VectorAssembler, ml.feature.StringIndexer, ml.feature.OneHotEncoder, ml.feature.Tokenizer,
            ml.feature.HashingTF, ml.feature.StopWordsRemover, ml.feature.Normalizer, ml.feature.Bucketizer]
    traits: [named-columns]
    arguments: *columns
  - role: estimator
    names: ["ml.classification.*", "ml.regression.*", "ml.recommendation.*"]
    traits: [named-columns]
    arguments: {input: {keyword: featuresCol, default: features}, label: {keyword: labelCol, default: label}}
  - role: pipeline
    names: [ml.Pipeline]
  - role: search
    names: [ml.tuning.CrossValidator, ml.tuning.TrainValidationSplit]
  - role: loss
    names: ["ml.evaluation.*Evaluator"]
    methods:
      - role: identity
        names: [setLabelCol, setMetricName, setPredictionCol]
methods:
  - role: with-columns
    names: [withColumn]
    traits: [name-first]
    arguments: {name: {position: 1, keyword: colName}, value: {position: 2, keyword: col}}
  - role: with-columns
    names: [select, agg]
    traits: [only]
  - role: filter
    names: [filter, where]
    arguments: {condition: {position: 1}}
  - role: group
    names: [groupBy]
    arguments: {by: {position: 1}}
  - role: sort
    names: [orderBy, sort]
    arguments: {by: {position: 1}}
  - role: drop
    names: [drop]
    traits: [always-columns]
  - role: fill
    names: [fill, fillna]
    arguments: {value: {position: 1}, subset: {position: 2}}
  - role: statistic
    names: [approxQuantile]
  - role: keep
    names: [collect, first, cache, persist, repartition, dropDuplicates, toPandas]
  - role: rename
    names: [withColumnRenamed]
    arguments: {name: {position: 1, keyword: existing}, new: {position: 2}}
  - role: concatenate
    names: [union, unionAll, unionByName]
    traits: [pair]
    arguments: {other: {position: 1}}
  - role: shares
    names: [randomSplit]
    traits: [random]
    arguments: {sizes: {position: 1, keyword: weights}, seed: {position: 2}, shuffle: {default: true}}
  - role: sample
    names: [sample]
    arguments: {replace: {position: 1, keyword: withReplacement}, size: {position: 2, keyword: fraction}, shuffle: {default: true}}
  - role: nothing
    names: [show, printSchema]
attributes:
  - role: identity
    names: [na]
object-methods:
  - role: window-frame
    names: [orderBy]
    traits: [ordered]
  - role: window-frame
    names: [rowsBetween, rangeBetween]
