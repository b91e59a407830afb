# Run it with: granubench run study.yaml
name: starter
seed: 0
experiments:
  classify:
    datasets: [iris, wine]          # `granubench datasets` lists the catalogue
    protocol: {kind: cv, folds: 5}
    seeds: 2
    methods:
      # One of ours, to compare with.
      - {model: hen, learner: jaya_pinv, params: {budget: 3000}}
      # Your optimiser, searching the same widths on the same budget.
      - model: hen
        learner:
          name: hill
          optimizer: my_optimizers.HillClimber
          searches: [widths]
          settings: {population: 10}
        params: {budget: 3000}
      # An optimiser that runs its own loop.
      - model: hen
        learner: {name: annealing, optimizer: my_optimizers.Annealing, searches: [widths]}
        params: {budget: 3000}
      # Your estimator, tuned inside each training fold.
      - {name: mine, estimator: my_models.NearestMean, tune: {shrinkage: [0.0, 0.2, 0.5]}}
      # One method for each value.
      - {model: rbfn, learner: pinv, sweep: {n_centers: [1, 3]}}
