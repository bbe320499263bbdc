# A round robin with joint ratings: what is each ply of depth worth?
#   tabiya run round-robin
extends: classic
name: round-robin
randomSeed: 1
maximumPlies: 300

batch:
  games: 40                      # for each of the six pairings
  players:
    depth 1: {searchOptions: {searchDepth: 1}}
    depth 2: {searchOptions: {searchDepth: 2}}
    depth 3: {searchOptions: {searchDepth: 3}}
    depth 4: {searchOptions: {searchDepth: 4}}
