# A sweep over every combination of two keys' values.
#   tabiya run grid
extends: classic
name: grid
randomSeed: 1
maximumPlies: 300

searchOptions:
  nodes: 2000

batch:
  games: 60
  sweepMode: grid
  sweep:
    evaluationOptions.criteriaWeights.mobility: [0, 0.1]
    searchOptions.quiescence: [false, true]
