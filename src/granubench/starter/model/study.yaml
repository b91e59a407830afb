# Run it with: granubench run study.yaml
name: mymodel
seed: 0
experiments:
  # Jang's benchmark, on his own training and test rows.
  forecast:
    datasets: [mackey_glass]
    protocol: holdout
    metric: rmse
    seeds: 5
    methods:
      # Your model and one of ours, under the same learners and on the same budget.
      - {estimator: my_model.CauchyRules, learner: [jaya, de, cmaes], params: {budget: 2000}}
      - {model: tsk, learner: [jaya, de, cmaes], params: {budget: 2000, n_rules: 6}}
      - {name: anfis, model: tsk, params: {preset: anfis}}
      - {model: [rbfn, hen], params: {budget: 2000}}
      - {model: [sofpnn, linear]}
  # A grid of rules explodes on ten inputs, so here the rival's rules come from clusters.
  folds:
    datasets: [diabetes]            # `granubench datasets` lists the catalogue
    protocol: {kind: cv, folds: 5}
    metric: rmse
    seeds: 2
    methods:
      - {estimator: my_model.CauchyRules, learner: cmaes, params: {budget: 2000}, sweep: {n_rules: [2, 6]}}
      - {model: [rbfn, hen], params: {budget: 2000}}
      - {model: [tsk, linear]}
  # Which learner minimises your model's loss best?
  learners:
    datasets: [mackey_glass]
    protocol: runs
    metric: loss
    seeds: 10
    methods:
      - {estimator: my_model.CauchyRules, learner: [random, jaya, de, cmaes], params: {budget: 2000}}
