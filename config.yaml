# The default study. It needs no network. Its keys are explained in docs/study-file.md.
name: default
seed: 0
experiments:
  classification:
    description: Both networks of Hanmandlu et al. (2019) with each learner, at the paper's budget.
    datasets: [iris, wine, wdbc, waveform_generated]
    protocol: {kind: cv, folds: 3}
    seeds: 3
    methods:
      - {model: [rbfn, hen], learner: [pinv, gd, ga, jaya_pinv, jaya]}
      - {model: [mlp, svm]}
  regression:
    description: IG_gSOFPNN of Park et al. (2005) against an RBFN and tuned baselines.
    datasets: [mackey_glass, diabetes]
    protocol: {kind: holdout}
    seeds: 5
    methods:
      - {model: [sofpnn, rbfn]}
      - {model: [linear, svm]}
