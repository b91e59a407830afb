# Both families against tuned baselines on the whole catalogue: snakemake --cores 16 suite
#
# Each experiment asks one question against one control, so that Holm's correction leaves it power.
# Experiments share any fit that they have in common.
#
# It is sized for two cores. On a cluster, copy it and use `protocol: {kind: cv, folds: 10}` with `seeds: 10`,
# give `hen_forms` and `optimizers` all 21 sets, and add mlp, knn and gradient_boosting to `baselines`.
name: suite
seed: 0
experiments:
  auto_development:
    description: The ten sets on which the learner `auto` was developed. Its scores here are flattered.
    datasets: [iris, wine, wdbc, glass, sonar, ionosphere, vehicle, segment, waveform, pendigits]
    seeds: 2
    control: svm
    methods: &auto [{model: svm}, {model: [rbfn, hen], learner: auto}]
  auto_held_out:
    description: Does `auto` close the gap to a tuned SVM, on the eleven sets that played no part in its design?
    datasets: [seeds, heart_statlog, haberman, ecoli, breast_w, vowel, banknote, yeast, waveform_noise, satimage, letter]
    seeds: 2
    control: svm
    methods: *auto
  baselines:
    description: How do the networks stand against tuned baselines on all 21 classification sets?
    datasets: [iris, wine, sonar, seeds, glass, heart_statlog, haberman, ecoli, ionosphere, wdbc, breast_w, vehicle,
               vowel, banknote, yeast, segment, waveform, waveform_noise, satimage, pendigits, letter]
    seeds: 2
    control: svm
    methods:
      - {model: [svm, random_forest, linear]}
      - {model: [rbfn, hen], learner: [jaya_pinv, auto]}
  hen_forms:
    description: Which form of HEN, if any, beats the RBFN? All sets but the two largest.
    datasets: &all_but_largest [iris, wine, sonar, seeds, glass, heart_statlog, haberman, ecoli, ionosphere, wdbc,
                                breast_w, vehicle, vowel, banknote, yeast, segment, waveform, waveform_noise, satimage]
    seeds: 2
    control: rbfn+jaya_pinv
    methods:
      - {model: rbfn}
      - {name: rbfn additive, model: rbfn, params: {form: additive}}
      - {name: hen information, model: hen}
      - {name: "hen {form}", model: hen, sweep: {form: [mamta_hanman, sigmoid, hanman, shannon, adaptive, hesitancy]}}
  optimizers:
    description: Does JAYA beat CMA-ES, L-BFGS or random search at an equal budget of 30,000 evaluations?
    datasets: *all_but_largest
    seeds: 2
    control: rbfn+jaya_pinv
    methods: [{model: rbfn, learner: [jaya_pinv, cmaes_pinv, lbfgs_pinv, random_pinv]}]
  sofpnn_classifier:
    description: The SOFPNN as a classifier, on the small sets.
    datasets: [iris, wine, sonar, seeds, glass, heart_statlog, haberman, ecoli, ionosphere, wdbc, breast_w]
    seeds: 2
    control: svm
    methods: [{model: [svm, sofpnn, hen]}]
  regression:
    description: >-
      Both families against tuned baselines on nine regression sets. The two series are split in time order.
      The SOFPNN's defaults were chosen on auto_mpg, yacht, airfoil and mackey_glass.
    datasets: [auto_mpg, concrete, airfoil, energy, yacht, machine_cpu, wine_quality, gas_furnace, mackey_glass]
    protocol: holdout
    seeds: 5
    control: svm
    methods:
      - {model: [svm, gradient_boosting, linear, sofpnn]}
      - {model: [rbfn, hen], learner: auto}
      - {model: hen, learner: jaya_pinv}
