# A match: is a heavier mobility weight better? Each player is this file plus its own keys.
#   tabiya run match
extends: classic
name: match
randomSeed: 1
maximumPlies: 300

searchOptions:
  nodes: 2000

batch:
  games: 200
  players:
    candidate: {evaluationOptions: {criteriaWeights: {mobility: 0.1}}}
    baseline: {}
