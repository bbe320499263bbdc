# BishBosh's claim: killer moves pay, up to a memory of about 3 moves.
# At a fixed depth the option changes the cost of a move, and hardly the score, as `tabiya run` can confirm.
#   tabiya cost claim-killers
extends: classic
name: claim-killers
randomSeed: 1
maximumPlies: 120

searchOptions:
  searchDepth: 5
  retireKillerMovesAfter: null

batch:
  games: 12
  sweep:
    searchOptions.retireKillerMovesAfter: [0, 1, 3, 8]
  adjudication:
    resign: {centipawns: 700, moves: 3}
