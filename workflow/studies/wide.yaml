# The networks and tuned baselines on 90 public datasets, each placed among 179 published classifiers:
# snakemake --cores 16 wide
#
# The experiments share their fits, so the two halves cost nothing more.
name: wide
seed: 0
datasets:
  a_to_l: {collection: uci90, only: "[a-l]*"}
  m_to_z: {collection: uci90, only: "[m-z]*"}
experiments:
  all:
    description: How does `auto` stand against tuned baselines, and among the published classifiers?
    datasets: [uci90]
    <<: &design
      protocol: given
      seeds: 1
      control: rbfn+auto
      methods:
        - {model: rbfn, learner: auto}
        - {model: [svm, random_forest, gradient_boosting]}
  development:
    description: The half on which `auto` was developed. Its scores here are flattered.
    datasets: [a_to_l]
    <<: *design
  held_out:
    description: The half that was run only after `auto` was frozen.
    datasets: [m_to_z]
    <<: *design
