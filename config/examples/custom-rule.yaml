# A search rule of one's own, from rules.py: does it help an engine that prunes nothing?
#   tabiya run custom-rule
extends: classic
name: custom-rule
randomSeed: 1
maximumPlies: 200

searchOptions:
  nodes: 1000
  quiescence: true
  captureMoveSortAlgorithm: MVVLVA
  customRules:
    lazy:
      filePath: rules.py
      hook: skipMove
      parameters: {depth: 2, margin: 50}
      ranges: {depth: [1, 8], margin: [0, 400]}

batch:
  games: 2000                    # the most that the test may play
  players:
    with: {}
    without: {searchOptions: {customRules: {lazy: null}}}
  sprt: {elo0: 0, elo1: 30}

tuning:
  method: spsa
  parameters: [searchOptions.customRules.lazy]
