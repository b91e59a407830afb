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
name: papers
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
      - {model: hen, learner: jaya, params: *paper}
  signatures_leak_free:
    description: The same settings, by cross-validation within each writer.
    datasets: [svc2004_task2]
    protocol: per_writer
    methods: *signatures_paper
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
    description: The same on Task 2, which also records pressure and the pen's angles.
    datasets: [svc2004_task2]
    protocol: svc2004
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
        sweep: {form: [information, mamta_hanman, sigmoid, hanman, shannon, adaptive, hesitancy]}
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
        sweep: {membership: [triangular, gaussian]}
  furnace_leak_free:
    description: The same settings, with nodes selected on the last quarter of the training half.
    datasets: [gas_furnace]
    follow_level: false
    protocol: holdout
    seeds: 10
    control: linear
    methods: [*furnace_paper, {model: [linear, persistence]}]
  furnace_defaults:
    description: Our defaults, which guard against wild extrapolation.
    datasets: [gas_furnace]
    follow_level: false
    protocol: holdout
    seeds: 10
    control: linear
    methods:
      - {name: "IG_gSOFPNN {membership}", model: sofpnn, sweep: {membership: [triangular, gaussian]}}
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

published:
  - source: Hanmandlu et al. 2019, Tables 1 and 2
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
      they are probably training accuracies. That is our inference.
  - source: Park et al. 2005, Table 4, test half
    metric: mse
    figures:
      gas_furnace: {IG_gSOFPNN triangular: 0.116, IG_gSOFPNN gaussian: 0.121}
    arms: &furnace_arms
      as published: furnace_as_published
      same settings, leak-free: furnace_leak_free
      our defaults: furnace_defaults
    note: The paper gives one run's figure and no Gaussian width. Ours is half the mean gap between apexes.
  - source: Park et al. 2005, Table 4, training half
    metric: train_mse
    figures:
      gas_furnace: {IG_gSOFPNN triangular: 0.006, IG_gSOFPNN gaussian: 0.006}
    arms: *furnace_arms
  - source: Earlier models' test errors, as Park et al. 2005 quote them in Table 4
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
  - source: Earlier models' training errors, as Park et al. 2005 quote them in Table 4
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

claims:
  - &hen_beats_rbfn
    text: HEN beats RBFN on Iris, Wine and Waveform (the paper's settings)
    source: Hanmandlu et al. 2019, §6-7
    experiment: models_leak_free
    method: hen+jaya
    beats: rbfn+jaya
    datasets: *uci
  - <<: *hen_beats_rbfn
    text: HEN beats RBFN on Iris, Wine and Waveform (our defaults)
    experiment: models_defaults
  - <<: *hen_beats_rbfn
    text: HEN beats RBFN on signatures (the paper's settings)
    experiment: signatures_leak_free
    datasets: svc2004_task2
    note: The paper says neither how a signature becomes a vector nor what the classes are. The features and the task are our reading.
  - <<: *hen_beats_rbfn
    text: HEN beats RBFN on signatures (our defaults)
    experiment: signatures_defaults
    datasets: svc2004_task2
  - &jaya_is_best
    text: JAYA+PINV beats GA, GD and PINV (the paper's settings)
    source: Hanmandlu et al. 2019, §6, Table 1
    experiment: learners_leak_free
    method: rbfn+jaya_pinv
    beats: [rbfn+ga, rbfn+gd, rbfn+pinv]
    datasets: *uci
  - <<: *jaya_is_best
    text: JAYA+PINV beats GA, GD and PINV (our defaults)
    experiment: learners_defaults
  - &jaya_alone
    text: JAYA alone beats GA, GD, PINV and JAYA+PINV (the paper's settings)
    source: Hanmandlu et al. 2019, §6-7, Table 2
    experiment: learners_leak_free
    method: rbfn+jaya
    beats: [rbfn+ga, rbfn+gd, rbfn+pinv, rbfn+jaya_pinv]
    datasets: *uci
    note: JAYA searches the widths and weights. The paper's own text shows it behind on Waveform.
  - <<: *jaya_alone
    text: JAYA alone beats GA, GD, PINV and JAYA+PINV (our defaults)
    experiment: learners_defaults
    note: ""
  - &mlp_is_worst
    text: The MLP is worst (the paper's settings)
    source: Hanmandlu et al. 2019, §6, Table 4
    experiment: models_leak_free
    method: mlp
    worst: true
    datasets: *uci
    note: The paper does not describe its MLP. Ours is scaled and tuned; one on raw inputs may well do worse.
  - <<: *mlp_is_worst
    text: The MLP is worst (our defaults)
    experiment: models_defaults
    note: ""
  - &pinv_fails
    text: JAYA+PINV fails on signatures (the paper's settings)
    source: Hanmandlu et al. 2019, §6, Table 3
    experiment: signatures_leak_free
    method: rbfn+jaya_pinv
    loses_to: [rbfn+jaya, hen+jaya]
    datasets: svc2004_task2
    note: We read "very poor" as no more than worse than the other two.
  - <<: *pinv_fails
    text: JAYA+PINV fails on signatures (our defaults)
    experiment: signatures_defaults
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
