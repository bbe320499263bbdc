# What each criterion and technique of the strong preset is worth at equal nodes.
#   tabiya run ablation-strong
extends: strong
name: ablation-strong
randomSeed: 1
maximumPlies: 280

searchOptions:
  nodes: 3000
  transpositions: {megabytes: 1}

batch:
  games: 80
  ablation: true
  adjudication: {resign: true, draw: true}
