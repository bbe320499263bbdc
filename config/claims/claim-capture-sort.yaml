# BishBosh's claim: sorting captures by MVVLVA beats sorting them by SEE.
# At a fixed depth the option changes the cost of a move, and hardly the score, as `tabiya run` can confirm.
#   tabiya cost claim-capture-sort
extends: classic
name: claim-capture-sort
randomSeed: 1
maximumPlies: 120

searchOptions:
  searchDepth: 5
  captureMoveSortAlgorithm: MVVLVA

batch:
  games: 44
  sweep:
    searchOptions.captureMoveSortAlgorithm: [SEE]
  adjudication:
    resign: {centipawns: 700, moves: 3}
