# Tabiya's best at chess: strong, with a network that make-neural-4.yaml trained, and a search to suit it.
extends: strong
name: neural

evaluationOptions:
  criteriaWeights: {network: 1}
  network: {filePath: neural-4.network}

searchOptions:
  pawnHistory: true
  evaluationHistory: true
  surpriseBonus: true
  nullMove: {onlyAtCutNodes: true}
  aspirationWindows: {window: 21}
  reverseFutility: {marginPerPly: 105, opponentWorsening: true}
  razoring: {marginPerPly: 308}
  futilityPruning: {margin: 10, marginPerPly: 80}
  lateMovePruning: {base: 5, growth: 182}
  staticExchangePruning: {quietMargin: 30, captureMargin: 125}
  lateMoveReductions: {base: 105, growth: 44, teachContinuations: true}
  extensions:
    singular: {shallowMargin: 25}
