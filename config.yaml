# The default study. It needs no network. Its keys are explained in docs/study-file.md.
#
# Each experiment asks one question, and tests every method against one `control`. Few tests and many
# rows are what make a verdict possible: the 150 rows of Iris decide little, and Waveform has 5,000.
name: default
seed: 0
experiments:
  classification:
    description: >-
      Does another network, another learner or tuned logistic regression (linear) beat an RBFN trained by JAYA?
      JAYA and the genetic algorithm (ga) search for the weights, of which the ten classes of digits need about 300.
    datasets: [iris, digits, waveform_generated]
    protocol: {kind: cv, folds: 5}
    seeds: 2
    control: rbfn+jaya
    methods:
      - {model: [rbfn, hen], learner: [ga, jaya]}
      - {model: linear}
  search:
    description: >-
      With an RBFN's weights solved by least squares (pinv), does it matter whether its widths are searched by JAYA,
      searched at random, or not searched?
    datasets: [waveform_generated]
    protocol: {kind: cv, folds: 5}
    seeds: 3
    control: rbfn+jaya_pinv
    methods:
      - {model: rbfn, learner: [jaya_pinv, random_pinv, pinv]}
  forecasting:
    description: Does IG_gSOFPNN forecast a chaotic series better than gSOFPNN, or than tuned baselines?
    datasets: [mackey_glass]
    protocol: {kind: holdout}
    seeds: 5
    control: IG_gSOFPNN
    methods:
      - {name: IG_gSOFPNN, model: sofpnn}
      - {name: gSOFPNN, model: sofpnn, params: {granulation: minmax}}
      - {model: [linear, svm]}

# These use granubench's defaults. The study `papers` audits the papers under their own settings.
claims:
  - text: HEN beats RBFN on Iris
    experiment: classification
    method: hen+jaya
    beats: rbfn+jaya
    datasets: [iris]
  - text: JAYA trains an RBFN better than a genetic algorithm, on the two large datasets
    experiment: classification
    method: rbfn+jaya
    beats: rbfn+ga
    datasets: [digits, waveform_generated]
  - text: An RBFN trained by JAYA beats tuned logistic regression, on the two large datasets
    experiment: classification
    method: rbfn+jaya
    beats: linear
    datasets: [digits, waveform_generated]
  - text: JAYA's widths make an RBFN more accurate than random search's
    experiment: search
    method: rbfn+jaya_pinv
    beats: rbfn+random_pinv
  - text: Granules from clustering (IG_gSOFPNN) beat evenly spaced ones (gSOFPNN)
    experiment: forecasting
    method: IG_gSOFPNN
    beats: gSOFPNN
  - text: IG_gSOFPNN beats tuned linear regression
    experiment: forecasting
    method: IG_gSOFPNN
    beats: linear
  - text: IG_gSOFPNN beats a tuned support vector machine
    experiment: forecasting
    method: IG_gSOFPNN
    beats: svm
