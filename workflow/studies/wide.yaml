# What three datasets could not decide, on two public collections: snakemake --cores 16 wide
#
# It runs CatBoost, which comes with the extra `boosting`: pip install '.[boosting]' in a checkout.
#
# The claims and the subsets were declared before the run. A subset goes by size, to keep the study within
# an hour on two cores, or by its part in the design of `auto`. Experiments share any fit that they have in common.
name: wide
description: >-
  The claims of Hanmandlu et al. (2019) and Park et al. (2005), judged across the collections uci90 and srbench,
  and the place of each family among tuned baselines and published methods. The learner `auto` was developed on the
  catalogue, on uci90's sets from a to l, on srbench's sets of under 1,500 rows, and on ten sets of TabArena.
seed: 0
datasets:
  m_to_z: {collection: uci90, only: "[m-z]*"}
  untouched: &untouched
    collection: uci90
    only: "[m-z]*"
    min_rows: 1101
    without: [statlog-image, "waveform*", wine-quality-red, yeast]  # These are in the catalogue.
  m_to_z_for_boosting: {collection: uci90, only: "[m-z]*", max_classes: 7, max_features: 72}
  untouched_for_boosting: {<<: *untouched, max_classes: 7, max_features: 72}
  up_to_8_classes: {collection: uci90, max_classes: 8}
  small: {collection: uci90, max_rows: 1100, max_classes: 8}
  narrow: {collection: uci90, max_features: 13, max_classes: 3}

  # Friedman's synthetic functions are one source, so they would add little to a test.
  small_regression: {collection: srbench, without: &friedman "*_fri_*", max_rows: 1499}
  small_narrow_regression: {collection: srbench, without: *friedman, max_rows: 1499, max_features: 100}
  small_friedman: {collection: srbench, only: *friedman, max_rows: 500}
  large_regression: {collection: srbench, min_rows: 1500}
  large_narrow_regression: {collection: srbench, min_rows: 1500, max_features: 14}

experiments:
  readings:
    description: HEN against the radial RBFN, and against the additive one, which is HEN without its information values.
    datasets: [up_to_8_classes]
    <<: &given {protocol: given, seeds: 1}
    control: hen+jaya_pinv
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
    description: The same on srbench's sets of under 1,500 rows that are not Friedman's, by the collection's own score.
    datasets: [small_regression]
    <<: *given
    metric: r2
    control: sofpnn+ga
    methods: *sofpnns

  auto:
    description: "`auto` and two tuned baselines on all of uci90. The sets from a to l took part in its design."
    datasets: [uci90]
    <<: &auto
      <<: *given
      control: rbfn+auto
      methods: [&rbfn_auto {model: rbfn, learner: auto}, {model: [svm, random_forest]}]
  auto_held_out:
    description: >-
      The sets from m to z, which were held back from the design of `auto`. They were run once before, with the learner
      of version 0.2. Some share a source with a set that did take part, such as wine, waveform and pima.
    datasets: [m_to_z]
    <<: *auto
  auto_untouched:
    description: >-
      The ten of those that have over 1,100 rows and are not in the catalogue. No design of `auto` saw them, though the
      catalogue has the red wines that go with wine-quality-white.
    datasets: [untouched]
    <<: *auto
  boosting:
    description: >-
      `auto` against a tuned CatBoost, whose time grows with the inputs and the classes. So these are the held-back sets
      from m to z with at most 72 inputs and 7 classes. Some share a source with a set that took part in its design.
    datasets: [m_to_z_for_boosting]
    <<: *given
    control: rbfn+auto
    methods: [*rbfn_auto, {model: catboost}]
  boosting_untouched:
    description: The six of those that no design of `auto` saw, with all three baselines. They are too few for a test across them.
    datasets: [untouched_for_boosting]
    <<: *given
    control: rbfn+auto
    methods: [*rbfn_auto, {model: [catboost, svm, random_forest]}]

  srbench_development:
    description: >-
      The place of `auto` on srbench's sets of under 1,500 rows, and apart from them on Friedman's of up to 500. All took
      part in its design, so its scores here are flattered.
    datasets: [small_regression, small_friedman]
    <<: &places {<<: *given, metric: r2, methods: [*rbfn_auto]}
  srbench_untouched:
    description: >-
      Its place on srbench's sets of 1,500 rows or more, which were held back from its design. One of them,
      satellite_image, is in the catalogue with its target read as classes.
    datasets: [large_regression]
    <<: *places
  srbench_baselines:
    description: >-
      `auto` against tuned baselines, on those of the held-back sets that have at most 14 inputs. No design of `auto`
      saw them. The SVM is left out, as one fit on 6,000 rows can take over a minute.
    datasets: [large_narrow_regression]
    <<: *given
    metric: r2
    control: rbfn+auto
    methods: [*rbfn_auto, {model: [catboost, random_forest]}]

  families:
    description: >-
      Every family against a tuned SVM, on uci90's sets of at most 1,100 rows and 8 classes. Over half of them took part
      in the design of `auto`.
    datasets: [small]
    <<: *given
    control: svm
    methods:
      - {model: [svm, random_forest, linear, sofpnn, tsk, readable, rbfn, hen]}
      - *rbfn_auto
  regression:
    description: >-
      Every family against a tuned SVM, on srbench's sets of under 1,500 rows and at most 100 inputs that are not
      Friedman's. All took part in the design of `auto`, so its scores here are flattered.
    datasets: [small_narrow_regression]
    <<: *given
    control: svm
    methods:
      - {model: [svm, random_forest, catboost, linear, sofpnn, tsk, readable, rbfn, hen]}
      - *rbfn_auto

topics:
  Does HEN beat the RBFN?: [readings, featurewise]
  Is JAYA the best learner?: learners*
  What helps the SOFPNN?: sofpnn*
  The learner auto on classes: [auto*, boosting*]
  The learner auto on quantities: srbench*
  Every family against the baselines: [families, regression]

claims:
  - {text: HEN beats the radial RBFN, experiment: readings, method: hen+jaya_pinv, beats: rbfn+jaya_pinv}
  - text: HEN beats the additive RBFN, so information values help
    experiment: readings
    method: hen+jaya_pinv
    beats: rbfn additive
  - {text: HEN beats the featurewise RBFN, experiment: featurewise, method: hen+jaya_pinv, beats: rbfn featurewise}

  - &papers_rivals
    text: JAYA reaches a lower loss than GA, GD and PINV
    experiment: learners_loss
    method: rbfn+jaya_pinv
    beats: [rbfn+ga, rbfn+gd, rbfn+pinv]
    note: As in the paper, JAYA searches the widths, and these three leave them as they are.
  - {<<: *papers_rivals, text: "JAYA is more accurate than GA, GD and PINV", experiment: learners}
  - &random {text: JAYA is more accurate than random search, experiment: learners, method: rbfn+jaya_pinv, beats: rbfn+random_pinv}
  - {<<: *random, text: JAYA is more accurate than L-SHADE, beats: rbfn+lshade_pinv}

  - &hcm {text: Granulation by HCM helps the SOFPNN to classify, experiment: sofpnn, method: sofpnn+ga, beats: sofpnn minmax}
  - {<<: *hcm, text: Granulation by HCM helps the SOFPNN in regression, experiment: sofpnn_regression}
  - &genetic {text: The genetic search helps the SOFPNN to classify, experiment: sofpnn, method: sofpnn+ga, beats: sofpnn random}
  - {<<: *genetic, text: The genetic search helps the SOFPNN in regression, experiment: sofpnn_regression}

  - &svm
    text: A tuned SVM beats the papers' three networks at classifying
    experiment: families
    method: svm
    beats: [rbfn+jaya_pinv, hen+jaya_pinv, sofpnn+ga]
  - {<<: *svm, text: A tuned SVM beats the papers' three networks in regression, experiment: regression}
  - text: rbfn+auto beats a tuned SVM and a tuned random forest, on the sets from m to z
    experiment: auto_held_out
    method: rbfn+auto
    beats: [svm, random_forest]
  - text: rbfn+auto beats a tuned CatBoost, on the narrower sets from m to z
    experiment: boosting
    method: rbfn+auto
    beats: catboost
