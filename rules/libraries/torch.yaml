format: 1
library: torch
packages: [torch, torchvision, timm]
aliases: {torch: torch, nn: torch.nn, F: torch.nn.functional}
calls:
  - role: network
    names: [nn.Module, nn.Sequential, nn.Linear, "models.*", timm.create_model]
    traits: [incremental]
  - role: identity
    names: [nn.DataParallel, nn.parallel.DistributedDataParallel, compile]
  - role: loss
    names: ["nn.*Loss"]
  - role: metric
    names: ["nn.functional.*_loss", nn.functional.cross_entropy, nn.functional.binary_cross_entropy,
            nn.functional.binary_cross_entropy_with_logits]
  - role: keep
    names: [tensor, as_tensor, from_numpy, Tensor, FloatTensor, LongTensor, DoubleTensor, autograd.Variable,
            squeeze, unsqueeze, flatten, reshape]
    traits: [array]
  - role: elementwise
    names: [sigmoid, softmax, log_softmax, exp, log, sqrt, abs, round, clamp, tanh, relu, where]
  - {role: operator, names: [eq], traits: [equal]}
  - role: statistic
    names: [mean, sum, std, median]
    arguments: {axis: {position: 1, keyword: [dim, axis]}}
  - role: statistic
    names: [norm]
    arguments: {axis: {position: 2, keyword: [dim, axis]}}
  - role: statistic
    names: [max, min, argmax, argmin]
    traits: [extreme]
    arguments: {axis: {position: 1, keyword: [dim, axis]}}
  - role: concatenate
    names: [stack]
    traits: [new-axis]
    arguments: {axis: {position: 1, keyword: [dim, axis]}}
  - role: concatenate
    names: [cat, concat, vstack, utils.data.ConcatDataset]
    arguments: {axis: {position: 1, keyword: [dim, axis]}}
  - role: shift
    names: [roll]
    traits: [wraps]
    arguments: {periods: {position: 1, keyword: shifts}, axis: {position: 2, keyword: dims}}
  - role: alias-of
    names: [Generator]
    arguments: {module: {default: torch.Generator}}
  - role: identity
    names: [Generator.manual_seed]
  - role: shuffle
    names: [randperm]
  - role: make
    names: [arange]
    traits: [numbers]
  - role: make
    names: [zeros, ones, empty]
    traits: [blank]
    arguments: {size: {position: 0}}
  - role: make
    names: [rand, randn]
    traits: [random]
    arguments: {size: {position: 0}}
  - role: dataset
    names: [utils.data.TensorDataset]
    traits: [fields]
  - role: dataset
    names: [utils.data.DataLoader]
    arguments: {data: {position: 0, keyword: dataset}}
  - role: take
    names: [utils.data.Subset]
    arguments: {data: {position: 0, keyword: dataset}, indices: {position: 1}}
  - role: keep
    names: [utils.data.SubsetRandomSampler]
  - role: shares
    names: [utils.data.random_split]
    traits: [random]
    arguments:
      data: {position: 0, keyword: dataset}
      sizes: {position: 1, keyword: lengths}
      seed: {position: 2, keyword: generator}
      shuffle: {default: true}
  - role: read
    names: [datasets.ImageFolder]
    arguments: {path: {position: 0, keyword: root}}
  - role: read
    names: [load]
    arguments: {path: {position: 0, keyword: f}}
  - role: write
    names: [save]
    arguments: {value: {position: 0, keyword: obj}, path: {position: 1, keyword: f}}
methods:
  - role: keep
    names: [to, cuda, cpu, float, long, double, int, half, type, type_as, detach, numpy, clone, contiguous,
            unsqueeze, view_as, requires_grad_, permute]
  - role: elementwise
    names: [sigmoid, softmax, log, exp, sqrt, clamp, topk]
  - role: shares
    names: [split, chunk]
    arguments: {sizes: {position: 1, keyword: [split_size, chunks]}, axis: {position: 2, keyword: dim}}
  - role: backward
    names: [backward]
attributes:
  - role: identity
    names: [dataset]
  - role: own-loss
    former: [loss]
object-methods:
  - role: forward
    names: [forward]
  - role: handle
    names: [parameters, named_parameters, train, eval, zero_grad, state_dict]
    traits: [network]
  - role: identity
    names: [to, cuda, cpu, float, double, half]
  - role: handle
    names: [load_state_dict, apply, reset_parameters, children, modules]
    traits: [network, resets]
  - role: backward
    names: [backward]
