# What three datasets could not decide, on 90 public ones and on the regression sets: snakemake --cores 16 wide
#
# The claims and the subsets were declared before the first run. A subset goes by size, to keep the study to
# about an hour on two cores. Experiments share any fit that they have in common.
name: wide
description: >-
  The claims of Hanmandlu et al. (2019) and Park et al. (2005), judged across up to 90 public datasets, and the place of
  each family among tuned baselines and 179 published classifiers.
seed: 0
datasets:
  a_to_l: {collection: uci90, only: "[a-l]*"}
  m_to_z: {collection: uci90, only: "[m-z]*"}
  untouched:
    collection: uci90
    only: "[m-z]*"
    min_rows: 1101
    without: [statlog-image, "waveform*", wine-quality-red, yeast]  # These are in the catalogue.
  up_to_15_classes: {collection: uci90, max_classes: 15}
  up_to_8_classes: {collection: uci90, max_classes: 8}
  small: {collection: uci90, max_rows: 1100, max_classes: 8}
  narrow: {collection: uci90, max_features: 13, max_classes: 3}

experiments:
  readings:
    description: HEN against the radial RBFN, and against the additive one, which is HEN without its information values.
    datasets: [up_to_8_classes]
    <<: &given {protocol: given, seeds: 1}
    methods:
      - {model: [hen, rbfn]}
      - {name: rbfn additive, model: rbfn, params: {form: additive}}
  featurewise:
    description: HEN against Eq. 3's RBFN, which has a unit for each granule and feature, and so needs narrow tables.
    datasets: [narrow]
    <<: *given
    methods:
      - {model: hen}
      - {name: rbfn featurewise, model: rbfn, params: {form: featurewise}}

  learners:
    description: JAYA against the paper's rivals, and against two that search the widths as it does, in held-out accuracy.
    <<: &learners
      datasets: [up_to_8_classes]
      <<: *given
      control: rbfn+jaya_pinv
      methods: [{model: rbfn, learner: [jaya_pinv, ga, gd, pinv, random_pinv, lshade_pinv]}]
  learners_loss:
    description: The same fits, in the training loss that they minimise.
    <<: *learners
    metric: loss

  sofpnn:
    description: The SOFPNN without its granulation by HCM, and with random search in place of its genetic one.
    datasets: [small]
    <<: *given
    control: sofpnn+ga
    methods: &sofpnns
      - {model: sofpnn}
      - {name: sofpnn minmax, model: sofpnn, params: {granulation: minmax}}
      - {name: sofpnn random, model: sofpnn, learner: {optimizer: random}}
  sofpnn_regression:
    description: The same on the regression sets. The two series are split in time order.
    <<: &regression
      datasets: [auto_mpg, concrete, airfoil, energy, yacht, machine_cpu, wine_quality, diabetes, gas_furnace, mackey_glass]
      protocol: holdout
      seeds: 3
    control: sofpnn+ga
    methods: *sofpnns

  auto:
    description: "`auto` and two tuned baselines on the whole collection, half of which took part in its design."
    datasets: [uci90]
    <<: &auto
      <<: *given
      control: rbfn+auto
      methods: [{model: rbfn, learner: auto}, {model: [svm, random_forest]}]
  auto_development:
    description: The half on which `auto` was developed. Its scores here are flattered.
    datasets: [a_to_l]
    <<: *auto
  auto_held_out:
    description: The half that was run only after `auto` was frozen.
    datasets: [m_to_z]
    <<: *auto
  auto_untouched:
    description: The sets of that half that were seen neither by the prototype of `auto` nor through the catalogue.
    datasets: [untouched]
    <<: *auto
  boosting:
    description: >-
      `auto` against gradient boosting, which grows a tree for each class in each round. Its usual grid would take hours,
      so it has 100 rounds, and the three sets of 100 classes are left out.
    datasets: [up_to_15_classes]
    <<: *given
    control: rbfn+auto
    methods:
      - {model: rbfn, learner: auto}
      - {model: gradient_boosting, params: {max_iter: 100}, tune: {max_leaf_nodes: [4, 31], min_samples_leaf: [20, 5]}}
  families:
    description: Every family against a tuned SVM, and among the published classifiers.
    datasets: [small]
    <<: *given
    control: svm
    methods:
      - {model: [svm, random_forest, linear, sofpnn, tsk]}
      - {model: [rbfn, hen], learner: [jaya_pinv, auto]}
  regression:
    description: Every family against tuned baselines. These sets took part in the design of `auto`, `sofpnn` and `tsk`.
    <<: *regression
    control: svm
    methods:
      - {model: [svm, random_forest, gradient_boosting, linear, sofpnn, tsk]}
      - {model: [rbfn, hen], learner: [jaya_pinv, auto]}

topics:
  Does HEN beat the RBFN?: [readings, featurewise]
  Is JAYA the best learner?: learners*
  What helps the SOFPNN?: sofpnn*
  The learner auto: [auto*, boosting]
  Every family against the baselines: [families, regression]

claims:
  - {text: HEN beats the radial RBFN, experiment: readings, method: hen+jaya_pinv, beats: rbfn+jaya_pinv}
  - text: HEN beats the additive RBFN, so information values help
    experiment: readings
    method: hen+jaya_pinv
    beats: rbfn additive
  - text: The additive RBFN beats the radial one, so summing over features helps
    experiment: readings
    method: rbfn additive
    beats: rbfn+jaya_pinv
  - {text: HEN beats the featurewise RBFN, experiment: featurewise, method: hen+jaya_pinv, beats: rbfn featurewise}

  - &papers_rivals
    text: JAYA reaches a lower loss than GA, GD and PINV
    experiment: learners_loss
    method: rbfn+jaya_pinv
    beats: [rbfn+ga, rbfn+gd, rbfn+pinv]
    note: As in the paper, JAYA searches the widths, and these three leave them as they are.
  - {<<: *papers_rivals, text: "JAYA is more accurate than GA, GD and PINV", experiment: learners}
  - &random {text: JAYA reaches a lower loss than random search, experiment: learners_loss, method: rbfn+jaya_pinv, beats: rbfn+random_pinv}
  - {<<: *random, text: JAYA is more accurate than random search, experiment: learners}
  - &lshade {text: JAYA reaches a lower loss than L-SHADE, experiment: learners_loss, method: rbfn+jaya_pinv, beats: rbfn+lshade_pinv}
  - {<<: *lshade, text: JAYA is more accurate than L-SHADE, experiment: learners}

  - &hcm {text: Granulation by HCM helps the SOFPNN to classify, experiment: sofpnn, method: sofpnn+ga, beats: sofpnn minmax}
  - {<<: *hcm, text: Granulation by HCM helps the SOFPNN in regression, experiment: sofpnn_regression}
  - &genetic {text: The genetic search helps the SOFPNN to classify, experiment: sofpnn, method: sofpnn+ga, beats: sofpnn random}
  - {<<: *genetic, text: The genetic search helps the SOFPNN in regression, experiment: sofpnn_regression}

  - text: A tuned SVM beats the papers' three networks
    experiment: families
    method: svm
    beats: [rbfn+jaya_pinv, hen+jaya_pinv, sofpnn+ga]
  - text: rbfn+auto beats a tuned SVM and a tuned random forest, on the half that it was not developed on
    experiment: auto_held_out
    method: rbfn+auto
    beats: [svm, random_forest]
  - text: rbfn+auto beats gradient boosting
    experiment: boosting
    method: rbfn+auto
    beats: gradient_boosting
    note: Half of these sets took part in the design of `auto`, and boosting has a smaller grid than usual.
