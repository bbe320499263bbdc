# BishBosh's claim: trapping repeated positions gains nothing.
# The option can change both the cost of a move and the score.
#   tabiya cost claim-repetitions
#   tabiya run claim-repetitions
extends: classic
name: claim-repetitions
randomSeed: 1
maximumPlies: 200

searchOptions:
  searchDepth: 4
  trapRepeatedPositions: false

batch:
  games: 120
  sweep:
    searchOptions.trapRepeatedPositions: [true]
