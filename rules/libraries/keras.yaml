format: 1
library: keras
packages: [keras, tensorflow, tf_keras, keras_preprocessing]
aliases: {tf: tensorflow, keras: keras}
calls:
  - role: network
    names: [models.Sequential, models.Model, "applications.[A-Z]*"]
    traits: [incremental]
  - role: estimator
    former: [wrappers.KerasClassifier, wrappers.KerasRegressor]
  - role: read
    names: [models.load_model]
    traits: [model, incremental]
    arguments: {path: {position: 0, keyword: filepath}}
  - role: stopper
    names: [callbacks.EarlyStopping]
    arguments:
      monitor: {position: 0, default: val_loss}
      patience: {position: 2}
      keep-best: {keyword: restore_best_weights, default: false}
  - role: stopper
    names: [callbacks.ModelCheckpoint]
    traits: [saves]
    arguments:
      path: {position: 0, keyword: filepath}
      monitor: {position: 1, default: val_loss}
      best-only: {position: 3, keyword: save_best_only, default: false}
  - role: transformer
    names: [layers.Normalization, layers.TextVectorization, layers.Discretization]
    former: [preprocessing.text.Tokenizer]
    methods:
      - role: fit
        names: [adapt]
        former: [fit_on_texts]
        traits: [incremental]
        arguments: {features: {position: 1, keyword: [data, texts]}}
      - role: transform
        former: [texts_to_sequences, texts_to_matrix]
        arguments: {features: {position: 1, keyword: texts}}
  - role: object
    former: [preprocessing.image.ImageDataGenerator]
    methods:
      - role: dataset
        former: [flow]
        arguments: {data: {position: 1, keyword: x}, label: {position: 2, keyword: y}}
      - role: dataset
        former: [flow_from_dataframe]
        arguments: {data: {position: 1, keyword: dataframe}, label-column: {position: 4, keyword: y_col}}
      - role: read
        former: [flow_from_directory]
        arguments: {path: {position: 1, keyword: directory}, part: {keyword: subset}}
      - role: nothing
        former: [fit]
  - role: read
    names: [utils.image_dataset_from_directory, utils.text_dataset_from_directory]
    traits: [own-library, seeded]
    arguments: {path: {position: 0, keyword: directory}, part: {keyword: subset}}
  - role: read
    names: [io.gfile.glob, io.gfile.listdir]
    traits: [list]
    arguments: {path: {position: 0, keyword: [pattern, path]}}
  - role: read
    names: [data.TFRecordDataset, data.TextLineDataset]
    traits: [own-library]
    arguments: {path: {position: 0, keyword: filenames}}
  - role: elementwise
    names: [utils.to_categorical, utils.pad_sequences, utils.normalize, utils.img_to_array, cast,
            convert_to_tensor, constant, expand_dims, reshape]
    traits: [first-only]
  - role: windows
    names: [utils.timeseries_dataset_from_array]
    former: [preprocessing.sequence.TimeseriesGenerator]
  - role: dataset
    names: [data.Dataset.from_tensor_slices, data.Dataset.zip]
  - role: statistic
    names: [reduce_mean, reduce_sum]
    arguments: {axis: {position: 1}}
  - role: new-weights
    former: [global_variables_initializer, reset_default_graph]
  - role: loss
    names: ["losses.[A-Z]*"]
methods:
  # A shuffled data set is drawn anew on each pass unless told otherwise.
  - role: shuffle
    names: [shuffle]
    arguments: {reshuffle: {position: 3, keyword: reshuffle_each_iteration, default: true}}
  - role: head
    names: [take]
    arguments: {count: {position: 1}}
  - role: head
    names: [skip]
    traits: [skip]
    arguments: {count: {position: 1}}
  - role: keep
    names: [batch, padded_batch, prefetch, repeat, unbatch, as_numpy_iterator, with_options]
  - role: update-step
    former: [minimize, apply_gradients]
  - role: feed
    former: [run]
    arguments: {feed: {position: 2, keyword: feed_dict}}
  - role: feed
    former: [eval]
    arguments: {feed: {position: 1, keyword: feed_dict}}
  - role: settle
    names: [cache]
  - role: apply
    names: [map]
    traits: [records]
    arguments: {function: {position: 1, keyword: map_func}}
  - role: concatenate
    names: [concatenate]
    traits: [pair]
    arguments: {other: {position: 1, keyword: dataset}}
attributes:
  - role: row-files
    former: [filenames]
object-methods:
  - role: configure
    names: [add]
  - role: forward
    names: [call]
  - role: fit
    names: [fit]
    arguments: &epochs
      validation: {keyword: validation_data}
      rounds: {keyword: [epochs, nb_epoch]}
      validation-share: {keyword: validation_split}
      epoch-hook: {default: on_epoch_end}
      validation-attribute: {default: validation_data}
      model-attribute: {default: model}
  - role: fit
    former: [fit_generator]
    traits: [incremental]
    arguments: {<<: *epochs, features: {position: 1, keyword: generator}}
  - role: fit
    names: [train_on_batch]
    traits: [incremental]
    arguments: {features: {position: 1, keyword: x}, label: {position: 2, keyword: y}}
  - role: predict
    names: [predict_on_batch]
    former: [predict_classes, predict_generator]
    arguments: {features: {position: 1, keyword: [x, generator]}}
  - role: score
    names: [evaluate, test_on_batch]
    former: [evaluate_generator]
    traits: [prints]
    arguments: {features: {position: 1, keyword: [x, generator]}, label: {position: 2, keyword: y}}
  - role: handle
    names: [compile, summary]
    traits: [network]
  - role: handle
    names: [load_weights, set_weights]
    traits: [network, resets]
  - role: write
    names: [save]
    arguments: {value: {position: 0}, path: {position: 1, keyword: filepath}}
  - role: backward
    names: [gradient]
object-attributes:
  - role: result
    names: [history]
    traits: [history]
