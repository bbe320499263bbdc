# BishBosh's claim: transpositions are best retired after about 1 move.
# At a fixed depth the option changes the cost of a move, and hardly the score, as `tabiya run` can confirm.
#   tabiya cost claim-transposition-age
extends: classic
name: claim-transposition-age
randomSeed: 1
maximumPlies: 120

searchOptions:
  searchDepth: 5
  transpositions: {retireTranspositionsAfter: 1, minimumTranspositionSearchDepth: 2}

batch:
  games: 14
  sweep:
    searchOptions.transpositions.retireTranspositionsAfter: [0, 2, 4, null]
  adjudication:
    resign: {centipawns: 700, moves: 3}
