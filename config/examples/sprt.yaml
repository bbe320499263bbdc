# A sequential test: play until the games decide whether quiescence search gains 0 or 30 normalised Elo.
#   tabiya run sprt
extends: classic
name: sprt
randomSeed: 1
maximumPlies: 300

searchOptions:
  nodes: 2000

batch:
  games: 20000                   # the most that the test may play
  players:                       # the first is under test
    quiescence: {searchOptions: {quiescence: true}}
    baseline: {}
  sprt: {elo0: 0, elo1: 30, alpha: 0.05, beta: 0.05, model: normalized}
  adjudication:
    resign: {centipawns: 900, moves: 3}
    draw: {centipawns: 10, moves: 8, fromMove: 40}
