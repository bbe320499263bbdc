# Tunes the neural preset's whole search by SPSA, its use of the clock included. It takes about 35 minutes on two cores.
#   tabiya tune tune-neural-search --output tuned.yaml
extends: neural
name: tune-neural-search
randomSeed: 1
maximumPlies: 280

searchOptions:
  # A real game in miniature: the table shrinks with the speed, so that it fills as soon.
  timeControl: {seconds: 4, increment: 0.04, nodesPerSecond: 130000}
  transpositions: {megabytes: 1}

batch:
  openings: {randomPlies: 6}
  adjudication:
    resign: {centipawns: 450}
    draw: {centipawns: 12, moves: 5, fromMove: 30}

tuning:
  method: spsa
  parameters:
    - searchOptions.timeManagement
    - searchOptions.historyHeuristic
    - searchOptions.continuationHistory
    - searchOptions.pawnHistory
    - searchOptions.captureHistory
    - searchOptions.evaluationHistory
    - searchOptions.surpriseBonus
    - searchOptions.historyAgeing
    - searchOptions.threatOrdering
    - searchOptions.correctionHistory
    - searchOptions.materialScaling
    - searchOptions.cutoffDamping
    - searchOptions.aspirationWindows
    - searchOptions.quiescence
    - searchOptions.nullMove
    - searchOptions.adaptiveNullMove
    - searchOptions.reverseFutility
    - searchOptions.razoring
    - searchOptions.probCut
    - searchOptions.futilityPruning
    - searchOptions.lateMovePruning
    - searchOptions.historyPruning
    - searchOptions.staticExchangePruning
    - searchOptions.lateMoveReductions
    - searchOptions.hindsight
    - searchOptions.extensions
  # Every game tells a little of every key, so many keys cost no more games than few.
  spsa:
    iterations: 320
    pairs: 8
    learningRate: 0.016
    perturbation: 0.12
    perturbations:  # Wider, where a key's value or range understates how far off it may be.
      searchOptions.timeManagement.stability: 4
      searchOptions.timeManagement.effort: 50
      searchOptions.historyHeuristic.penaltyPerPly: 170
      searchOptions.continuationHistory.penaltyPerPly: 150
      searchOptions.pawnHistory.penaltyPerPly: 170
      searchOptions.captureHistory.penaltyPerPly: 170
      searchOptions.evaluationHistory.tempo: 15
      searchOptions.materialScaling.share: 18
      searchOptions.cutoffDamping.share: 60
      searchOptions.cutoffDamping.quiescenceShare: 30
      searchOptions.quiescence.losingMargin: 40
      searchOptions.adaptiveNullMove.shallowMargin: 60
      searchOptions.reverseFutility.marginPerPly: 25
      searchOptions.reverseFutility.correctionShare: 50
      searchOptions.reverseFutility.principalMargin: 40
      searchOptions.reverseFutility.historyMargin: 12
      searchOptions.futilityPruning.margin: 35
      searchOptions.staticExchangePruning.historyMargin: 70
      searchOptions.lateMoveReductions.base: 40
      searchOptions.lateMoveReductions.captureRelief: 60
      searchOptions.lateMoveReductions.checkRelief: 45
      searchOptions.lateMoveReductions.principalRelief: 55
      searchOptions.lateMoveReductions.cutNodePenalty: 60
      searchOptions.lateMoveReductions.worseningPenalty: 45
      searchOptions.lateMoveReductions.tableCapturePenalty: 55
      searchOptions.lateMoveReductions.refutedPenalty: 50
      searchOptions.lateMoveReductions.killerRelief: 55
      searchOptions.lateMoveReductions.correctionRelief: 80
      searchOptions.lateMoveReductions.deficitPenalty: 40
      searchOptions.lateMoveReductions.deepTableRelief: 40
      searchOptions.lateMoveReductions.tableFailurePenalty: 45
      searchOptions.extensions.checkEvasionDepth: 3
      searchOptions.extensions.singular.margin: 4
  confirm: {games: 600}
