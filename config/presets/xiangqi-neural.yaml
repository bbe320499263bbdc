# Tabiya's best at xiangqi: xiangqi, with a network added to its criteria.
extends: xiangqi
name: xiangqi-neural

evaluationOptions:
  criteriaWeights: {network: 1}
  network: {filePath: xiangqi-neural-3.network}

searchOptions:
  timeManagement: {pace: 130, openingShare: 60, middleGameShare: 150, stability: 11, effort: 200}
  transpositions: {blamedMoves: 3}
  historyHeuristic: {bonusPerPly: 700, penaltyPerPly: 600, maximumChange: 3500}
  continuationHistory: {bonusPerPly: 450, penaltyPerPly: 450, maximumChange: 2700}
  evaluationHistory: {maximumChange: 2000}
  surpriseBonus: {latenessPlies: 3}
  correctionHistory: {rate: 200}
  quiescence: {exchangeMargin: 180, losingMargin: 50, checksAfterPass: true}
  materialScaling: {share: 30}
  cutoffDamping: {share: 85, quiescenceShare: 30}
  nullMove: {onlyAtCutNodes: false}
  adaptiveNullMove: {shallowMargin: 65}
  reverseFutility: {correctionShare: 50, principalMargin: 60, historyMargin: 20}
  probCut: {tableMargin: 325}
  futilityPruning: {skipRest: true, captureMargin: 210}
  lateMovePruning: {improvingAboveBeta: true}
  staticExchangePruning: {quietMargin: 80, historyMargin: 100}
  lateMoveReductions: {base: 100, correctionRelief: 35, deepTableRelief: 70, tableFailurePenalty: 60}

ioOptions:
  maximumPGNNames: 3
  pgnOptions:
    - {databaseFilePath: xiangqi.pgn, identificationTags: [Opening, Variation]}
