# Tabiya's best at chess: a network in place of strong's criteria.
extends: strong
name: neural

evaluationOptions:
  criteriaWeights: network + mating
  network: {filePath: wide-8bit.network}

# docs/reference/performance.md says how these were chosen, and `tabiya tune tune-neural-search` goes on from them.
searchOptions:
  timeManagement: {pace: 140, openingShare: 50, middleGameShare: 165, stability: 11, effort: 215, fallingScore: 89}
  transpositions: {blamedMoves: 3}
  historyHeuristic: {bonusPerPly: 700, penaltyPerPly: 600, maximumChange: 3500}
  continuationHistory: {bonusPerPly: 450, penaltyPerPly: 450, maximumChange: 2682}
  pawnHistory: {bonusPerPly: 213, penaltyPerPly: 386, maximumChange: 1260}
  evaluationHistory: {maximumChange: 2000, fullGain: 141, tempo: 0}
  surpriseBonus: {latenessPlies: 3}
  historyAgeing: {share: 42}
  captureHistory: {bonusPerPly: 250, penaltyPerPly: 460, maximumChange: 2980}
  threatOrdering: {bonus: 11311}
  aspirationWindows: {minimumDepth: 5, window: 10, growth: 29}
  quiescence: {deltaMargin: 200, exchangeMargin: 240, losingMargin: 64, checksAfterPass: false}
  correctionHistory: {weight: 60, limit: 66, rate: 200}
  materialScaling: {share: 64}
  cutoffDamping: {share: 84, quiescenceShare: 29}
  nullMove: {minimumDepth: 2, onlyAtCutNodes: false}
  adaptiveNullMove: {depthDivisor: 3, marginPerPly: 185, shallowMargin: 120}
  reverseFutility:
    maximumDepth: 13
    marginPerPly: 80
    improvingMargin: 67
    opponentWorsening: {threshold: 12, margin: 18}
    correctionShare: 100
    principalMargin: 60
    historyMargin: 21
  razoring: {maximumDepth: 3, marginPerPly: 400}
  probCut: {minimumDepth: 4, margin: 160, tableMargin: 326}
  internalIterativeReduction: {minimumDepth: 3}
  futilityPruning: {maximumDepth: 9, margin: 12, marginPerPly: 46, captureMargin: 115}
  lateMovePruning: {base: 11, growth: 98, improvingAboveBeta: true}
  historyPruning: {thresholdPerPly: 6000}
  staticExchangePruning: {quietMargin: 80, captureMargin: 140, historyMargin: 108}
  lateMoveReductions:
    minimumDepth: 2
    base: 138
    growth: 37
    captureRelief: 133
    checkRelief: 125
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
    singular: {minimumDepth: 7, margin: 3, marginPerPly: 1, doubleMargin: 8, tripleMargin: 66, shallowMargin: 15}
