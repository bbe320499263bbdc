# Tabiya's best at xiangqi: xiangqi, with a network added to its criteria.
extends: xiangqi
name: xiangqi-neural

evaluationOptions:
  criteriaWeights: {network: 1}
  network: {filePath: xiangqi-neural-2.network}

searchOptions:
  reverseFutility: {correctionShare: 50}
  futilityPruning: {skipRest: true}

ioOptions:
  maximumPGNNames: 3
  pgnOptions:
    - {databaseFilePath: xiangqi.pgn, identificationTags: [Opening, Variation]}
