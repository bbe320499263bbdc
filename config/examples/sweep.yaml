# A sweep: each value of a key plays the base, on the same openings.
#   tabiya run sweep
extends: classic
name: sweep
randomSeed: 1
maximumPlies: 300

searchOptions:
  nodes: 2000

batch:
  games: 100
  sweep:
    evaluationOptions.criteriaWeights.pieceSquareValue: [0, 0.01, 0.15, 0.5]
