# Tabiya's best at chess: a network in place of strong's criteria.
extends: strong
name: neural

evaluationOptions:
  criteriaWeights: network + mating
  network: {filePath: wide.network}

searchOptions:
  timeManagement: {effort: 150}
