# Tabiya's best at xiangqi: xiangqi, with a network added to its criteria.
extends: xiangqi
name: xiangqi-neural

evaluationOptions:
  criteriaWeights: {network: 1}
  network: {filePath: xiangqi-neural-3.network}

searchOptions:
  timeManagement: {pace: 110, stability: 11, effort: 200}
  quiescence: {exchangeMargin: 180, losingMargin: 50, checksAfterPass: true}
  materialScaling: {share: 30}
  cutoffDamping: {share: 85, quiescenceShare: 30}
  adaptiveNullMove: {shallowMargin: 65}
  reverseFutility: {correctionShare: 50, principalMargin: 60, historyMargin: 20}
  probCut: {tableMargin: 325}
  futilityPruning: {skipRest: true, captureMargin: 210}
  staticExchangePruning: {historyMargin: 100}
  lateMoveReductions: {base: 100, correctionRelief: 35, deepTableRelief: 70, tableFailurePenalty: 60}

ioOptions:
  maximumPGNNames: 3
  pgnOptions:
    - {databaseFilePath: xiangqi.pgn, identificationTags: [Opening, Variation]}
