# Tunes the search margins and reductions of the neural preset by SPSA.
#   tabiya tune tune-neural-search --output tuned.yaml
extends: neural
name: tune-neural-search
randomSeed: 1
maximumPlies: 280

searchOptions:
  nodes: 6000
  transpositions: {megabytes: 2}

batch:
  openings: {randomPlies: 6}
  adjudication:
    resign: {centipawns: 500}
    draw: {fromMove: 35}

tuning:
  method: spsa
  parameters:
    - searchOptions.reverseFutility.marginPerPly
    - searchOptions.reverseFutility.improvingMargin
    - searchOptions.futilityPruning.margin
    - searchOptions.futilityPruning.marginPerPly
    - searchOptions.razoring.marginPerPly
    - searchOptions.quiescence.deltaMargin
    - searchOptions.lateMovePruning.growth
    - searchOptions.lateMoveReductions.base
    - searchOptions.lateMoveReductions.historyRelief
    - searchOptions.staticExchangePruning.quietMargin
    - searchOptions.staticExchangePruning.captureMargin
    - searchOptions.correctionHistory.weight
    - searchOptions.aspirationWindows.window
  spsa: {iterations: 250, pairs: 4}
  confirm: {games: 600}
