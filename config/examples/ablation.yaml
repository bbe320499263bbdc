# An ablation: each weighted criterion and each search technique is switched off in turn, against the base.
#   tabiya run ablation
extends: classic
name: ablation
randomSeed: 1
maximumPlies: 300

searchOptions:
  nodes: 2000

batch:
  games: 60
  ablation: true
