# Tabiya's best at chess: a network in place of strong's criteria.
extends: strong
name: neural

evaluationOptions:
  criteriaWeights: network + mating
  network: {filePath: wide.network}

# From `tabiya tune tune-neural-search`, but for a faster pace: real games are decided earlier than its short ones.
searchOptions:
  timeManagement: {pace: 120, stability: 11, effort: 215, fallingScore: 89}
  historyHeuristic: {bonusPerPly: 358, penaltyPerPly: 486, maximumChange: 3047}
  continuationHistory: {bonusPerPly: 228, penaltyPerPly: 285, maximumChange: 2682}
  pawnHistory: {bonusPerPly: 213, penaltyPerPly: 386, maximumChange: 1260}
  evaluationHistory: {maximumChange: 1005, fullGain: 141, tempo: 0}
  historyAgeing: {share: 23}
  captureHistory: {bonusPerPly: 133, penaltyPerPly: 407, maximumChange: 2980}
  threatOrdering: {bonus: 11311}
  aspirationWindows: {minimumDepth: 5, window: 16, growth: 29}
  quiescence: {deltaMargin: 139, exchangeMargin: 173, losingMargin: 64}
  correctionHistory: {weight: 60, limit: 66, rate: 118}
  materialScaling: {share: 44}
  cutoffDamping: {share: 84, quiescenceShare: 29}
  nullMove: {minimumDepth: 2}
  adaptiveNullMove: {depthDivisor: 6, marginPerPly: 185, shallowMargin: 64}
  reverseFutility:
    marginPerPly: 80
    improvingMargin: 67
    opponentWorsening: {threshold: 12, margin: 18}
    correctionShare: 55
    principalMargin: 60
    historyMargin: 21
  razoring: {maximumDepth: 3, marginPerPly: 400}
  probCut: {minimumDepth: 4, margin: 218, tableMargin: 326}
  futilityPruning: {maximumDepth: 9, margin: 3, marginPerPly: 79, captureMargin: 208}
  lateMovePruning: {base: 8, growth: 98}
  historyPruning: {thresholdPerPly: 4217}
  staticExchangePruning: {quietMargin: 46, captureMargin: 140, historyMargin: 108}
  lateMoveReductions:
    minimumDepth: 2
    base: 138
    growth: 45
    captureRelief: 133
    checkRelief: 56
    principalRelief: 153
    cutNodePenalty: 131
    worseningPenalty: 105
    tableCapturePenalty: 104
    refutedPenalty: 85
    killerRelief: 62
    historyRelief: 78
    correctionRelief: 36
    deficitPenalty: 7
    deepTableRelief: 79
    tableFailurePenalty: 63
    deeperMargin: 53
    shallowerMargin: 6
  hindsight: {reduction: 2, margin: 77}
  extensions:
    checkEvasionDepth: 4
    singular: {minimumDepth: 7, margin: 3, marginPerPly: 1, doubleMargin: 18, tripleMargin: 66, shallowMargin: 15}
