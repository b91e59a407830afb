# Regenerates the results of two papers, and audits their claims: snakemake --cores 16 papers
#
#   Hanmandlu, Shivansh and Vasikarla (2019), J. Modern Physics 10, 1505–1521, doi:10.4236/jmp.2019.1013100
#   Park, Oh and Ahn (2005), "A new architecture of genetically optimized self-organizing fuzzy polynomial
#   neural networks by means of information granulation"
#
# Each result has three arms, so that a gap can be put down to its cause:
#   *_as_published   the paper's settings, under the protocol that it probably used
#   *_leak_free      the same settings, scored on rows that nothing was learned from
#   *_defaults       our defaults, scored in the same way
#
# The first paper's RBFN can be read in three ways. The first two arms are run under each:
#   (no ending)      radial: a unit is a Gaussian of the distance to a centre (§2, §3.2)
#   *_additive       a unit sums its features' memberships (§2.2)
#   *_featurewise    each membership is a unit (Eq. 3)
# JAYA draws its random numbers for each candidate, as its author's code does. A fourth reading follows Eq. 7 to the letter:
#   *_printed        the radial RBFN, with one draw that all candidates share
# Each reading has experiments of its own, so that one's tests take no power from another's.
name: papers
description: >-
  The tables and data figures of Hanmandlu et al. (2019) and Park et al. (2005), regenerated, and a verdict on
  each of their claims. The first paper's RBFN can be read in three ways, as radial, additive or featurewise,
  and its settings are run under each. JAYA draws its random numbers as its author's code does, and the draws as the
  paper prints them are a further reading.
seed: 0
experiments:
  learners_as_published:
    description: Tables 1 and 2 of Hanmandlu et al., RBFN by learner, with one centre a class and raw inputs.
    datasets: &uci [iris, wine, waveform]
    protocol: resubstitution
    seeds: 5
    methods: &learners_paper
      - model: rbfn
        learner: &learners [ga, gd, pinv, jaya_pinv, jaya]
        params: &paper {n_centers: 1, scale: false}
  learners_leak_free:
    description: The same settings, by cross-validation.
    datasets: *uci
    seeds: 5
    methods: *learners_paper
  learners_as_published_additive:
    description: Tables 1 and 2 with the additive RBFN.
    datasets: *uci
    protocol: resubstitution
    seeds: 5
    methods: &learners_additive
      - {model: rbfn, learner: *learners, params: &additive {<<: *paper, form: additive}}
  learners_leak_free_additive:
    description: The additive RBFN, by cross-validation.
    datasets: *uci
    seeds: 5
    methods: *learners_additive
  learners_as_published_featurewise:
    description: Tables 1 and 2 with the featurewise RBFN. JAYA+PINV has 1,000 evaluations for its three widths.
    datasets: *uci
    protocol: resubstitution
    seeds: 5
    methods: &learners_featurewise
      - {model: rbfn, learner: [ga, gd, pinv], params: &featurewise {<<: *paper, form: featurewise}}
      - &featurewise_pinv {model: rbfn, learner: jaya_pinv, params: {<<: *featurewise, budget: 1000}}
      - &featurewise_jaya {model: rbfn, learner: jaya, params: *featurewise}
  learners_leak_free_featurewise:
    description: The featurewise RBFN, by cross-validation.
    datasets: *uci
    seeds: 5
    methods: *learners_featurewise
  learners_as_published_printed:
    description: Tables 1 and 2 with the radial RBFN, and JAYA's draws shared by all candidates, as Eq. 7 is printed.
    datasets: *uci
    protocol: resubstitution
    seeds: 5
    methods: &learners_printed
      - {model: rbfn, learner: [ga, gd, pinv], params: *paper}
      - name: rbfn+jaya_pinv
        model: rbfn
        learner: &printed {optimizer: jaya, settings: {draws: shared}}
        params: *paper
      - &printed_jaya
        name: "{model}+jaya"
        model: rbfn
        learner: {<<: *printed, searches: [widths, weights]}
        params: *paper
  learners_leak_free_printed:
    description: The printed draws, by cross-validation.
    datasets: *uci
    seeds: 5
    methods: *learners_printed
  learners_defaults:
    description: Three centres a class and scaled inputs, by cross-validation.
    datasets: *uci
    seeds: 5
    methods: [{model: rbfn, learner: *learners}]
  learners_ten_centres:
    description: A sensitivity check, and not the paper's stated setting - ten centres a class.
    datasets: *uci
    protocol: resubstitution
    seeds: 5
    methods: [{model: rbfn, learner: *learners, params: {n_centers: 10, scale: false}}]

  signatures_as_published:
    description: Table 3 of Hanmandlu et al., read as genuine against forged for each writer.
    datasets: [svc2004_task2]
    protocol: resubstitution
    methods: &signatures_paper
      - {model: rbfn, learner: [jaya_pinv, jaya], params: *paper}
      - &hen_paper {model: hen, learner: jaya, params: *paper}
  signatures_leak_free:
    description: The same settings, by cross-validation within each writer.
    datasets: [svc2004_task2]
    protocol: per_writer
    methods: *signatures_paper
  signatures_as_published_additive:
    description: Table 3 with the additive RBFN.
    datasets: [svc2004_task2]
    protocol: resubstitution
    methods: &signatures_additive
      - {model: rbfn, learner: [jaya_pinv, jaya], params: *additive}
      - *hen_paper
  signatures_leak_free_additive:
    description: The additive RBFN, by cross-validation within each writer.
    datasets: [svc2004_task2]
    protocol: per_writer
    methods: *signatures_additive
  signatures_as_published_featurewise:
    description: Table 3 with the featurewise RBFN. Its fits are slow, so there is one seed, and JAYA+PINV has 1,000 evaluations for its two widths.
    datasets: [svc2004_task2]
    protocol: resubstitution
    seeds: 1
    methods: &signatures_featurewise [*featurewise_pinv, *featurewise_jaya, *hen_paper]
  signatures_leak_free_featurewise:
    description: The featurewise RBFN, by cross-validation within each writer, with one seed and three folds.
    datasets: [svc2004_task2]
    protocol: {kind: per_writer, folds: 3}
    seeds: 1
    methods: *signatures_featurewise
  signatures_defaults:
    description: Three centres a class and scaled inputs, by cross-validation within each writer.
    datasets: [svc2004_task2]
    protocol: per_writer
    methods: [{model: rbfn, learner: [jaya_pinv, jaya]}, {model: hen, learner: jaya}]
  signatures_verification:
    description: The competition's own protocol, which the paper does not use. Task 1 had no part in any choice.
    datasets: [svc2004_task1]
    protocol: svc2004
    control: dtw
    methods: &verifiers
      - {model: [dtw, linear]}
      - {model: [rbfn, hen], learner: jaya_pinv}
      - {model: rbfn, learner: auto}
  signatures_flattered:
    description: The same on Task 2, which also records pressure and the pen's angles, with one seed.
    datasets: [svc2004_task2]
    protocol: svc2004
    seeds: 1
    control: dtw
    methods: *verifiers

  models_as_published:
    description: Table 4 of Hanmandlu et al., HEN against RBFN and an MLP. The paper gives no settings for its MLP, so ours is scaled and tuned in every arm.
    datasets: *uci
    protocol: resubstitution
    seeds: 5
    methods: &models_paper
      - {model: [rbfn, hen], learner: jaya, params: *paper}
      - {model: mlp}
  models_leak_free:
    description: The same settings, by cross-validation.
    datasets: *uci
    seeds: 5
    methods: *models_paper
  models_as_published_additive:
    description: Table 4 with the additive RBFN.
    datasets: *uci
    protocol: resubstitution
    seeds: 5
    methods: &models_additive [{model: rbfn, learner: jaya, params: *additive}, *hen_paper, {model: mlp}]
  models_leak_free_additive:
    description: The additive RBFN, by cross-validation.
    datasets: *uci
    seeds: 5
    methods: *models_additive
  models_as_published_featurewise:
    description: Table 4 with the featurewise RBFN.
    datasets: *uci
    protocol: resubstitution
    seeds: 5
    methods: &models_featurewise [*featurewise_jaya, *hen_paper, {model: mlp}]
  models_leak_free_featurewise:
    description: The featurewise RBFN, by cross-validation.
    datasets: *uci
    seeds: 5
    methods: *models_featurewise
  models_leak_free_printed:
    description: HEN and the radial RBFN with JAYA's draws as Eq. 7 is printed, by cross-validation.
    datasets: *uci
    seeds: 5
    methods: [{<<: *printed_jaya, model: [rbfn, hen]}, {model: mlp}]
  models_defaults:
    description: Three centres a class and scaled inputs, by cross-validation.
    datasets: *uci
    seeds: 5
    methods: [{model: [rbfn, hen], learner: jaya}, {model: mlp}]

  hen_forms:
    description: Every form of HEN against the additive RBFN, which is HEN without its information values.
    datasets: *uci
    seeds: 5
    control: rbfn additive
    methods:
      - {name: rbfn additive, model: rbfn, params: {form: additive}}
      - name: "hen {form}"
        model: hen
        sweep:
          form: [information, mamta_hanman, sigmoid, hanman, recursive, shannon, hanman_membership, adaptive, hesitancy]
  moving_centres:
    description: Eq. 29 and 30, where JAYA searches the centres too.
    datasets: [iris, wine]
    seeds: 5
    methods: [{model: [rbfn, hen], learner: [jaya_pinv, jaya, jaya_full]}]

  furnace_as_published:
    description: Table 4 of Park et al. Nodes are selected on the test half, as in its Step 7.
    datasets: [gas_furnace]
    follow_level: false
    protocol: select_on_test
    seeds: 10
    methods:
      - &furnace_paper
        name: "IG_gSOFPNN {membership}"
        model: sofpnn
        params: {preset: paper}
        sweep: &shapes {membership: [triangular, gaussian]}
      - &furnace_max_3
        name: "IG_gSOFPNN Max 3 {membership}"
        model: sofpnn
        params: {preset: paper, max_inputs: 3}
        sweep: *shapes
      # With no granulation: by the genetic search, and conventionally, by trying every node.
      - &furnace_genetic
        name: "gSOFPNN {membership}"
        model: sofpnn
        params: {preset: paper, granulation: minmax}
        sweep: *shapes
      - &furnace_conventional
        name: "SOFPNN {membership}"
        model: sofpnn
        learner: exhaustive
        params: {preset: paper, granulation: minmax}
        sweep: *shapes
  furnace_leak_free:
    description: The same settings, with nodes selected on the last quarter of the training half.
    datasets: [gas_furnace]
    follow_level: false
    protocol: holdout
    seeds: 10
    control: linear
    methods: [*furnace_paper, *furnace_max_3, *furnace_genetic, *furnace_conventional, {model: [linear, persistence]}]
  furnace_defaults:
    description: Our defaults, which guard against wild extrapolation.
    datasets: [gas_furnace]
    follow_level: false
    protocol: holdout
    seeds: 10
    control: linear
    methods:
      - {name: "IG_gSOFPNN {membership}", model: sofpnn, sweep: *shapes}
      - {name: "IG_gSOFPNN Max 3 {membership}", model: sofpnn, params: {max_inputs: 3}, sweep: *shapes}
      - {name: "gSOFPNN {membership}", model: sofpnn, params: {granulation: minmax}, sweep: *shapes}
      - {name: "SOFPNN {membership}", model: sofpnn, learner: exhaustive, params: {granulation: minmax}, sweep: *shapes}
      - {model: [linear, persistence]}

  granulation_as_published:
    description: Figs. 4 and 5 of Park et al., apexes by HCM against min-max, with Type T and triangles.
    datasets: [gas_furnace]
    follow_level: false
    protocol: select_on_test
    seeds: 10
    methods: &granulation_paper
      - {name: IG_gSOFPNN, model: sofpnn, params: {preset: paper, consequent: T}}
      - {name: gSOFPNN, model: sofpnn, params: {preset: paper, consequent: T, granulation: minmax}}
  granulation_leak_free:
    description: The same settings, with nodes selected on the last quarter of the training half.
    datasets: [gas_furnace]
    follow_level: false
    protocol: holdout
    seeds: 10
    methods: *granulation_paper
  granulation_defaults:
    description: Our defaults, with and without granulation.
    datasets: [gas_furnace]
    follow_level: false
    protocol: holdout
    seeds: 10
    methods:
      - {name: IG_gSOFPNN, model: sofpnn}
      - {name: gSOFPNN, model: sofpnn, params: {granulation: minmax}}

  search_leak_free:
    description: The paper's network against the conventional one, which has no granulation and tries every node.
    datasets: [gas_furnace]
    follow_level: false
    protocol: holdout
    seeds: 10
    methods:
      - {name: IG_gSOFPNN, model: sofpnn, params: {preset: paper}}
      - {name: SOFPNN, model: sofpnn, learner: exhaustive, params: {preset: paper, granulation: minmax}}

topics:
  "Hanmandlu et al.: which learner trains the RBFN best?": learners_*
  "Hanmandlu et al.: HEN, RBFN and the MLP": [models_*, hen_forms, moving_centres]
  "Hanmandlu et al.: signatures": signatures_*
  "Park et al.: the gas furnace": furnace_*
  "Park et al.: granulation and the genetic search": [granulation_*, search_*]

published:
  - source: &hanmandlu Hanmandlu et al. 2019, Tables 1 and 2
    percent: true
    figures:
      iris: {rbfn+ga: 96.3, rbfn+gd: 96.3, rbfn+pinv: 96.3, rbfn+jaya_pinv: 96.7}
      wine: {rbfn+ga: 86.88, rbfn+gd: 84.8, rbfn+pinv: 82.6, rbfn+jaya: 92.13}
      waveform: {rbfn+ga: 87, rbfn+gd: 87.4, rbfn+pinv: 87.5, rbfn+jaya: 85.8}
    arms:
      as published: learners_as_published
      same settings, leak-free: learners_leak_free
      our defaults: learners_defaults
      ten centres (sensitivity check): learners_ten_centres
    note: >-
      Our copy of the paper lacks its tables, so these are the figures that its text gives; it gives none for
      Tables 3 and 4. It speaks of training and test rows but names no split, and counts over whole datasets, so
      they are probably training accuracies. That is our inference. Ours are of the radial RBFN, and
      hanmandlu-table1 and hanmandlu-table2 have every reading.
  - source: &park_test Park et al. 2005, Table 4, test half
    metric: mse
    figures:
      gas_furnace: {IG_gSOFPNN triangular: 0.116, IG_gSOFPNN gaussian: 0.121}
    arms: &furnace_arms
      as published: furnace_as_published
      same settings, leak-free: furnace_leak_free
      our defaults: furnace_defaults
    note: The paper gives one run's figure and no Gaussian width. Ours is half the mean gap between apexes.
  - source: &park_training Park et al. 2005, Table 4, training half
    metric: train_mse
    figures:
      gas_furnace: {IG_gSOFPNN triangular: 0.006, IG_gSOFPNN gaussian: 0.006}
    arms: *furnace_arms
  - source: &earlier_test Earlier models' test errors, as Park et al. 2005 quote them in Table 4
    metric: mse
    figures:
      gas_furnace: &earlier
        Oh and Pedrycz: 0.271
        Kim et al.: 0.244
        Lin and Cunningham: 0.261
        FPNN case I: 0.116
        FPNN case II: 0.125
        HFPNN triangular: 0.106
        HFPNN Gaussian: 0.127
    note: Box and Jenkins' 0.710 is left out, as it is an error over all rows.
  - source: &earlier_training Earlier models' training errors, as Park et al. 2005 quote them in Table 4
    metric: train_mse
    figures:
      gas_furnace:
        Oh and Pedrycz: 0.020
        Kim et al.: 0.034
        Lin and Cunningham: 0.071
        FPNN case I: 0.016
        FPNN case II: 0.012
        HFPNN triangular: 0.020
        HFPNN Gaussian: 0.012

outputs:
  hanmandlu-table1:
    title: "Hanmandlu et al., Table 1: the RBFN under several learners"
    note: &lost >-
      Our copy of the paper lacks its tables, so the layout follows its text, and only the figures in that text
      are shown as published. They are probably training accuracies, like our optimistic ones.
    layout: &by_learner
      heading: dataset
      metric: accuracy
      rows: &uci_rows {Iris: {dataset: iris}, Wine: {dataset: wine}, Waveform: {dataset: waveform}}
      columns:
        GA + RBFN: {method: rbfn+ga}
        GD + RBFN: {method: rbfn+gd}
        PINV + RBFN: {method: rbfn+pinv}
        JAYA + PINV + RBFN: {method: rbfn+jaya_pinv}
      published: *hanmandlu
      arms:
        radial: learners_as_published
        additive: learners_as_published_additive
        featurewise: learners_as_published_featurewise
        printed draws: learners_as_published_printed
        radial, leak-free: learners_leak_free
        additive, leak-free: learners_leak_free_additive
        featurewise, leak-free: learners_leak_free_featurewise
        printed draws, leak-free: learners_leak_free_printed
        our defaults: learners_defaults
  hanmandlu-table2:
    title: "Hanmandlu et al., Table 2: the RBFN with JAYA for all parameters"
    note: *lost
    layout:
      <<: *by_learner
      columns: {JAYA + PINV + RBFN: {method: rbfn+jaya_pinv}, JAYA + RBFN: {method: rbfn+jaya}}
  hanmandlu-table3:
    title: "Hanmandlu et al., Table 3: verification of signatures"
    note: >-
      Our copy of the paper lacks this table, and its text gives none of its figures. It says that JAYA + HEN is
      slightly better than JAYA + RBFN, and JAYA + PINV + RBFN very poor. The readings change the RBFN alone.
      The featurewise lines have one seed, and three folds where the others have five.
    layout:
      heading: dataset
      metric: accuracy
      rows: {SVC2004: {dataset: svc2004_task2}}
      columns:
        JAYA + PINV + RBFN: {method: rbfn+jaya_pinv}
        JAYA + RBFN: {method: rbfn+jaya}
        JAYA + HEN: {method: hen+jaya}
      arms:
        radial: signatures_as_published
        additive: signatures_as_published_additive
        featurewise: signatures_as_published_featurewise
        radial, leak-free: signatures_leak_free
        additive, leak-free: signatures_leak_free_additive
        featurewise, leak-free: signatures_leak_free_featurewise
        our defaults: signatures_defaults
  hanmandlu-table4:
    title: "Hanmandlu et al., Table 4: the MLP, the RBFN and HEN"
    note: >-
      Our copy of the paper lacks this table, and its text gives none of its figures. The two shown are those
      that it gives for the same method in Table 2. It says that JAYA + HEN is best and the MLP worst. The
      three forms change the RBFN alone, the printed draws change both networks, and our MLP is scaled and tuned on every line.
    layout:
      heading: dataset
      metric: accuracy
      rows: *uci_rows
      columns: {MLP: {method: mlp}, JAYA + RBFN: {method: rbfn+jaya}, JAYA + HEN: {method: hen+jaya}}
      published: *hanmandlu
      arms:
        radial: models_as_published
        additive: models_as_published_additive
        featurewise: models_as_published_featurewise
        radial, leak-free: models_leak_free
        additive, leak-free: models_leak_free_additive
        featurewise, leak-free: models_leak_free_featurewise
        printed draws, leak-free: models_leak_free_printed
        our defaults: models_defaults
  park-fig4:
    title: "Park et al., Fig. 4: the initial membership functions of the gas furnace"
    note: >-
      The published apexes are the numbers that survive in the text of our copy, which lacks its figures. The gas
      rate x is shown in the paper's units, u = 0.60 − 0.04x. The paper's figure names y(t-3), and its text y(t-1).
    apexes:
      experiment: granulation_leak_free
      dataset: gas_furnace
      inputs:
        u(t-3):
          name: InputGasRate(t-3)
          times: -0.04
          plus: 0.6
          published: [[0.558, 0.633], [0.537, 0.583, 0.647]]
          published_range: [0.486, 0.708]
        y(t-3):
          name: CO2(t-3)
          published: [[49.876, 55.534], [48.498, 52.197, 56.771]]
          published_range: [45.6, 60.2]
  park-fig5:
    title: "Park et al., Fig. 5: training and test errors by generation"
    note: >-
      Our copy of the paper lacks the published curves. Their axes run from 0.01 to 0.11 for training, and from
      0.1 to 0.35 for testing.
    figure: granulation_as_published-generations-gas_furnace
  park-fig5-leak-free:
    title: "Park et al., Fig. 5, with nodes selected on the last quarter of the training half"
    figure: granulation_leak_free-generations-gas_furnace
  park-table4:
    title: "Park et al., Table 4: the network against earlier models"
    note: >-
      PI is the error over all rows, PIs over the training half and EPIs over the test half. Our networks have
      Type T* and at most three layers. The paper's table has no rows for Max 3 or the conventional SOFPNN,
      which has no granulation and tries every node.
    layout:
      heading: model
      dataset: gas_furnace
      columns: {PI: {}, PIs: {metric: train_mse}, EPIs: {metric: mse}}
      rows:
        Box and Jenkins: {quoted: {PI: 0.710}}
        Oh and Pedrycz: {method: Oh and Pedrycz}
        Kim et al.: {method: Kim et al.}
        Lin and Cunningham: {method: Lin and Cunningham}
        FPNN, case I, Gaussian, 5th layer: {method: FPNN case I}
        FPNN, case II, Gaussian, 5th layer: {method: FPNN case II}
        HFPNN, triangular, 3rd layer: {method: HFPNN triangular}
        HFPNN, Gaussian, 3rd layer: {method: HFPNN Gaussian}
        IG_gSOFPNN, Max 2, triangular: {method: IG_gSOFPNN triangular}
        IG_gSOFPNN, Max 2, Gaussian: {method: IG_gSOFPNN gaussian}
        IG_gSOFPNN, Max 3, triangular: {method: IG_gSOFPNN Max 3 triangular}
        IG_gSOFPNN, Max 3, Gaussian: {method: IG_gSOFPNN Max 3 gaussian}
        Conventional SOFPNN, Max 2, triangular: {method: SOFPNN triangular}
        Conventional SOFPNN, Max 2, Gaussian: {method: SOFPNN gaussian}
      published: [*park_test, *park_training, *earlier_test, *earlier_training]
      arms: *furnace_arms

claims:
  - &hen_beats_rbfn
    text: HEN beats RBFN on Iris, Wine and Waveform (the paper's settings)
    source: Hanmandlu et al. 2019, §6-7
    readings: &models_readings
      radial: models_leak_free
      additive: models_leak_free_additive
      featurewise: models_leak_free_featurewise
      printed draws: models_leak_free_printed
    method: hen+jaya
    beats: rbfn+jaya
    datasets: *uci
    note: >-
      The featurewise RBFN has a weight for each feature of each granule, and JAYA has the same budget for them
      all. So a win over it may be the search's failure. hanmandlu-table2 shows it with its weights solved.
  - <<: *hen_beats_rbfn
    text: HEN beats RBFN on Iris, Wine and Waveform (our defaults)
    experiment: models_defaults
    readings: {}
    note: ""
  - <<: *hen_beats_rbfn
    text: HEN beats RBFN on signatures (the paper's settings)
    readings: &signatures_readings
      radial: signatures_leak_free
      additive: signatures_leak_free_additive
      featurewise: signatures_leak_free_featurewise
    datasets: svc2004_task2
    note: The paper says neither how a signature becomes a vector nor what the classes are. The features and the task are our reading. A win over the featurewise RBFN may again be the search's failure.
  - <<: *hen_beats_rbfn
    text: HEN beats RBFN on signatures (our defaults)
    experiment: signatures_defaults
    readings: {}
    datasets: svc2004_task2
    note: ""
  - &jaya_is_best
    text: JAYA+PINV beats GA, GD and PINV (the paper's settings)
    source: Hanmandlu et al. 2019, §6, Table 1
    readings: &learners_readings
      radial: learners_leak_free
      additive: learners_leak_free_additive
      featurewise: learners_leak_free_featurewise
      printed draws: learners_leak_free_printed
    method: rbfn+jaya_pinv
    beats: [rbfn+ga, rbfn+gd, rbfn+pinv]
    datasets: *uci
  - <<: *jaya_is_best
    text: JAYA+PINV beats GA, GD and PINV (our defaults)
    experiment: learners_defaults
    readings: {}
  - &jaya_alone
    text: JAYA alone beats GA, GD, PINV and JAYA+PINV (the paper's settings)
    source: Hanmandlu et al. 2019, §6-7, Table 2
    readings: *learners_readings
    method: rbfn+jaya
    beats: [rbfn+ga, rbfn+gd, rbfn+pinv, rbfn+jaya_pinv]
    datasets: *uci
    note: JAYA searches the widths and weights. The paper's own text shows it behind on Waveform.
  - <<: *jaya_alone
    text: JAYA alone beats GA, GD, PINV and JAYA+PINV (our defaults)
    experiment: learners_defaults
    readings: {}
    note: ""
  - &mlp_is_worst
    text: The MLP is worst (the paper's settings)
    source: Hanmandlu et al. 2019, §6, Table 4
    readings: *models_readings
    method: mlp
    worst: true
    datasets: *uci
    note: The paper does not describe its MLP. Ours is scaled and tuned; one on raw inputs may well do worse.
  - <<: *mlp_is_worst
    text: The MLP is worst (our defaults)
    experiment: models_defaults
    readings: {}
    note: ""
  - &pinv_fails
    text: JAYA+PINV fails on signatures (the paper's settings)
    source: Hanmandlu et al. 2019, §6, Table 3
    readings: *signatures_readings
    method: rbfn+jaya_pinv
    loses_to: [rbfn+jaya, hen+jaya]
    datasets: svc2004_task2
    note: We read "very poor" as no more than worse than the other two.
  - <<: *pinv_fails
    text: JAYA+PINV fails on signatures (our defaults)
    experiment: signatures_defaults
    readings: {}
    note: ""
  - &granulation_helps
    text: Granulation helps the SOFPNN (the paper's settings)
    source: Park et al. 2005, §5, Fig. 5
    experiment: granulation_leak_free
    method: IG_gSOFPNN
    beats: gSOFPNN
    datasets: gas_furnace
  - <<: *granulation_helps
    text: Granulation helps the SOFPNN (our defaults)
    experiment: granulation_defaults
  - &beats_earlier
    text: IG_gSOFPNN beats earlier models (the paper's settings)
    source: Park et al. 2005, §5, Table 4
    experiment: furnace_leak_free
    method: IG_gSOFPNN triangular
    beats_quoted: *earlier
    datasets: gas_furnace
    note: >-
      The quoted models may have been selected on the test half too, which would flatter them against our
      leak-free figure. In the paper's own table, one of them has a lower test error and one an equal one.
  - <<: *beats_earlier
    text: IG_gSOFPNN beats earlier models (our defaults)
    experiment: furnace_defaults
    method: IG_gSOFPNN gaussian
    note: ""
  - text: IG_gSOFPNN beats the conventional SOFPNN (the paper's settings)
    source: Park et al. 2005, §1 and §6
    experiment: search_leak_free
    method: IG_gSOFPNN
    beats: SOFPNN
    datasets: gas_furnace
    note: The paper calls its network better optimised than the conventional one, but does not run that.
