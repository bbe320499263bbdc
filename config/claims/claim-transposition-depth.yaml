# BishBosh's claim: transpositions are best recorded from a remaining depth of about 2.
# At a fixed depth the option changes the cost of a move, and hardly the score, as `tabiya run` can confirm.
#   tabiya cost claim-transposition-depth
extends: classic
name: claim-transposition-depth
randomSeed: 1
maximumPlies: 120

searchOptions:
  searchDepth: 5
  transpositions: {retireTranspositionsAfter: 1, minimumTranspositionSearchDepth: 2}

batch:
  games: 14
  sweep:
    searchOptions.transpositions.minimumTranspositionSearchDepth: [1, 3, 4]
    searchOptions.transpositions: [false]
  adjudication:
    resign: {centipawns: 700, moves: 3}
