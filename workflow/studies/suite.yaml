# What `wide` does not answer, on the catalogue: snakemake --cores 16 suite
#
# Each experiment asks one question against one control, so that Holm's correction leaves it power.
# It is sized for two cores. On a cluster, copy it and use `protocol: {kind: cv, folds: 10}` with `seeds: 10`.
name: suite
seed: 0
experiments:
  hen_forms:
    description: Does any other form of HEN beat the paper's information values?
    datasets: &small [iris, wine, sonar, seeds, glass, heart_statlog, haberman, ecoli, ionosphere, wdbc, breast_w,
                      vehicle, banknote]
    seeds: 1
    control: hen information
    methods:
      - name: "hen {form}"
        model: hen
        sweep:
          form: [information, mamta_hanman, sigmoid, hanman, recursive, shannon, hanman_membership, adaptive, hesitancy]
  optimizers:
    description: Does JAYA beat CMA-ES or L-BFGS at an equal budget of 5,000 evaluations?
    datasets: *small
    seeds: 1
    control: rbfn+jaya_pinv
    methods: [{model: rbfn, learner: [jaya_pinv, cmaes_pinv, lbfgs_pinv], params: {budget: 5000}}]
  large:
    description: The three sets of over 5,000 rows. They took part in the design of `auto`.
    datasets: [satimage, pendigits, letter]
    protocol: holdout
    seeds: 1
    control: svm
    methods: [{model: [svm, hen]}, {model: rbfn, learner: [jaya_pinv, auto]}]
