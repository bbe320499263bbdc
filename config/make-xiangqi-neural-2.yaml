# Made xiangqi-neural-2.network: xiangqi-neural-1 plays 17 million positions, in a quarter of an hour on two cores.
#   tabiya generate make-xiangqi-neural-2 --session games.tabiya --seed 41
#   tabiya tune make-xiangqi-neural-2 --set "tuning.data=[games.tabiya]" --set evaluationOptions.network=null \
#     --set evaluationOptions.criteriaWeights.network=0 --output xiangqi-neural-2.yaml
extends: make-xiangqi-neural
name: make-xiangqi-neural-2

searchOptions:
  softNodes: 100
  transpositions: {megabytes: 1}
  quiescence: {spareChecks: true}
  lateMovePruning: {spareChecks: true}
  historyPruning: {spareChecks: true}
  staticExchangePruning: {spareChecks: true}

evaluationOptions:
  criteriaWeights: {network: 1}
  network: {filePath: xiangqi-neural-1.network}

generation:
  positions: 17000000

tuning:
  neural: {positions: 0, width: 128, buckets: 4, epochs: 6, batchSize: 8192, scoreHorizon: 10}
  loop: {rounds: 1, gateGames: 200}
  confirm: null
