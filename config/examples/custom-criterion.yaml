# A criterion of one's own, from criteria.py: does it help an engine that counts only material?
#   tabiya run custom-criterion
name: custom-criterion
randomSeed: 1
maximumPlies: 200

evaluationOptions:
  customCriteria:
    activity: {filePath: criteria.py, middleGame: 4, endGame: 4}

searchOptions: {nodes: 1000, quiescence: true, captureMoveSortAlgorithm: MVVLVA}

batch:
  games: 2000                    # the most that the test may play
  players:
    with: {}
    without: {evaluationOptions: {customCriteria: {activity: {weight: 0}}}}
  sprt: {elo0: 0, elo1: 30}

tuning:
  parameters: [evaluationOptions.customCriteria.activity]
