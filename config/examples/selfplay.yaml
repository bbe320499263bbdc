# A short seeded batch: the classic preset plays itself. The same seed gives the same games on any machine.
#   tabiya run selfplay
#   tabiya export selfplay.tabiya > games.pgn
extends: classic
name: selfplay
randomSeed: 1
maximumPlies: 300

searchOptions:
  searchDepth: 4

batch:
  games: 40
