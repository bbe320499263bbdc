# Tabiya's best at chess: a network in place of strong's criteria, and a search to suit it.
extends: strong
name: neural

evaluationOptions:
  criteriaWeights: network + mating
  network: {filePath: wide.network}

searchOptions:
  timeManagement: {effort: 150}
  historyHeuristic: {bonusPerPly: 230, penaltyPerPly: 430, maximumChange: 2400}
  continuationHistory: {bonusPerPly: 260, penaltyPerPly: 330, maximumChange: 2200}
  pawnHistory: {bonusPerPly: 230, penaltyPerPly: 430, maximumChange: 2700}
  captureHistory: {bonusPerPly: 190, penaltyPerPly: 450, maximumChange: 2700}
  evaluationHistory: {tempo: 5}
  historyAgeing: true
  surpriseBonus: true
  failLowBonus: true
  correctionHistory: {weight: 58}
  aspirationWindows: {window: 12}
  quiescence: {deltaMargin: 135}
  nullMove: {reduction: 4, onlyAtCutNodes: true}
  reverseFutility: {marginPerPly: 92, opponentWorsening: true, correctionShare: 50}
  razoring: {maximumDepth: 4, marginPerPly: 330}
  futilityPruning: {margin: 35, marginPerPly: 80, skipRest: true}
  lateMovePruning: {base: 6, growth: 112}
  historyPruning: {thresholdPerPly: 5700}
  staticExchangePruning: {quietMargin: 30, captureMargin: 125}
  lateMoveReductions:
    minimumDepth: 3
    base: 128
    growth: 43
    checkRelief: 35
    historyRelief: 65
    worseningPenalty: 70
    deeperMargin: 62
    teachContinuations: true
  hindsight: {margin: 125}
  extensions:
    singular: {marginPerPly: 2, shallowMargin: 25}
