# Tabiya's best at xiangqi: xiangqi, with a network added to its criteria, and a search to suit it.
extends: xiangqi
name: xiangqi-neural

evaluationOptions:
  criteriaWeights: {network: 1}
  network: {filePath: xiangqi-neural-2.network}

searchOptions:
  pawnHistory: true
  evaluationHistory: true
  surpriseBonus: true
  quiescence: {spareChecks: true}
  nullMove: {onlyAtCutNodes: true}
  reverseFutility: {opponentWorsening: true}
  lateMovePruning: {base: 5, growth: 135, spareChecks: true}
  historyPruning: {spareChecks: true}
  staticExchangePruning: {spareChecks: true}
  lateMoveReductions: {teachContinuations: true}
  extensions:
    singular: {shallowMargin: 25}

ioOptions:
  maximumPGNNames: 3
  pgnOptions:
    - {databaseFilePath: xiangqi.pgn, identificationTags: [Opening, Variation]}
