# Tunes the classic preset's own values, tables and mobility, with every setting of the tuner at its default.
#   tabiya tune tune-classic --output tuned.yaml
#   tabiya report tune-classic.tabiya --output tuning.html
extends: classic
name: tune-classic
randomSeed: 1

searchOptions:
  nodes: 1000
  quiescence: true

tuning:
  parameters:
    - evaluationOptions.rankValues
    - evaluationOptions.pieceSquareTables
    - evaluationOptions.criteriaWeights.mobility
