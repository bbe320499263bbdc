# BishBosh's claim: the defence criterion and the three pawn criteria do not earn their cost.
# Each is added in turn, at equal time so that its cost counts; games on a clock are not repeatable.
#   tabiya run claim-criteria
extends: classic
name: claim-criteria
randomSeed: 1
maximumPlies: 200

searchOptions:
  timeControl: {mode: fixed, seconds: 0.001, moveOverhead: 0}

batch:
  games: 54
  sweep:
    evaluationOptions.criteriaWeights.defence: [0.02]
    evaluationOptions.criteriaWeights.doubledPawns: [0.02]
    evaluationOptions.criteriaWeights.isolatedPawns: [0.02]
    evaluationOptions.criteriaWeights.passedPawns: [0.02]
  adjudication:
    resign: {centipawns: 700, moves: 3}
