# Tries a dozen changes to the neural preset's search in the same 2,560 short games, and then plays what it kept.
#   tabiya tune tune-screening --output screened.yaml
extends: neural
name: tune-screening
randomSeed: 1
maximumPlies: 280

searchOptions:
  nodes: 10000
  transpositions: {megabytes: 1}

batch:
  openings: {randomPlies: 6}
  adjudication:
    resign: {centipawns: 400, moves: 2}
    draw: {centipawns: 12, moves: 5, fromMove: 30}

tuning:
  method: screening
  screening:
    iterations: 80
    values:  # Large changes, since a small one is lost in the noise.
      searchOptions.aspirationWindows.window: [8, 30]
      searchOptions.correctionHistory.weight: [40, 85]
      searchOptions.extensions.singular.minimumDepth: [5]
      searchOptions.futilityPruning.marginPerPly: [45, 110]
      searchOptions.historyPruning: [null]
      searchOptions.lateMoveReductions.growth: [32, 58]
      searchOptions.nullMove.onlyAtCutNodes: [true]
      searchOptions.razoring: [null]
  confirm: {games: 600}
