# Tunes the search margins and reductions of the strong preset by SPSA.
#   tabiya tune tune-strong-search --output tuned.yaml
extends: strong
name: tune-strong-search
randomSeed: 1
maximumPlies: 280

searchOptions:
  nodes: 6000
  transpositions: {megabytes: 2}

batch:
  openings: {randomPlies: 6}
  adjudication: {resign: true, draw: true}

tuning:
  method: spsa
  parameters:
    - searchOptions.reverseFutility.marginPerPly
    - searchOptions.futilityPruning.margin
    - searchOptions.futilityPruning.marginPerPly
    - searchOptions.razoring.marginPerPly
    - searchOptions.quiescence.deltaMargin
    - searchOptions.lateMovePruning.growth
    - searchOptions.lateMoveReductions.base
    - searchOptions.lateMoveReductions.growth
    - searchOptions.lateMoveReductions.historyRelief
    - searchOptions.lateMoveReductions.cutNodePenalty
    - searchOptions.staticExchangePruning.quietMargin
    - searchOptions.correctionHistory.weight
  spsa: {iterations: 160, pairs: 8, perturbation: 0.1}
  confirm: {games: 600}
