# A criterion of one's own, written in rooks.py: does it help classic? A sequential test decides.
#   tabiya run custom-criterion
extends: classic
name: custom-criterion
randomSeed: 1
maximumPlies: 300

evaluationOptions:
  customCriteria:
    freeRooks: {filePath: rooks.py, function: free_rooks, middleGame: 25, endGame: 10}

searchOptions:
  nodes: 2000
  quiescence: true

batch:
  games: 4000                    # the most that the test may play
  players:
    with: {}
    without: {evaluationOptions: {customCriteria: {freeRooks: null}}}
  sprt: {elo0: 0, elo1: 30}
  adjudication:
    resign: {centipawns: 900, moves: 3}
    draw: {centipawns: 10, moves: 8, fromMove: 40}

tuning:
  parameters: [evaluationOptions.customCriteria.freeRooks.middleGame, evaluationOptions.customCriteria.freeRooks.endGame]
