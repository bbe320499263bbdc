# Tunes the classic preset's own values, tables and weights by the closed loop, with no criterion added.
#   tabiya tune tune-classic --output tuned.yaml
#   tabiya report tune-classic.tabiya --output tuning.html
extends: classic
name: tune-classic
randomSeed: 1
maximumPlies: 300

searchOptions:
  nodes: 1000
  quiescence: true
  transpositions: {megabytes: 1}

batch:
  adjudication: {resign: true, draw: true}

tuning:
  parameters: [evaluationOptions.rankValues, evaluationOptions.pieceSquareTables, evaluationOptions.criteriaWeights]
  newCriteria: false
  loop: {games: 16000}
  texel: {fullTables: true}  # The wings and the phases may come to differ.
