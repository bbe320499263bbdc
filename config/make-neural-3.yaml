# Made neural-3.network: neural-2 plays 28 million positions, in half an hour on two cores, and learns from them.
#   tabiya generate make-neural-3 --session a.tabiya --seed 34
#   tabiya generate make-neural-3 --session b.tabiya --seed 31 --positions 4000000
#   tabiya generate make-neural-3 --session c.tabiya --seed 32 --positions 1800000 --set searchOptions.softNodes=300
#   tabiya tune make-neural-3 --set "tuning.data=[a.tabiya, b.tabiya, c.tabiya]" --output neural-3.yaml
extends: tune-neural
name: make-neural-3

searchOptions:
  softNodes: 100
  transpositions: {megabytes: 1}  # A game needs no more, and clearing 16 would take an eighth of the time.

evaluationOptions:
  criteriaWeights: {network: 1}
  network: {filePath: neural-2.network}

generation:
  positions: 22000000

tuning:
  # One pass at a low rate keeps what the network learnt from earlier games.
  neural:
    positions: 0
    width: 128
    epochs: 1
    learningRate: 0.0003
    batchSize: 8192
    scoreHorizon: 10
    smoothness: 0.4
    weightDecay: 0.01
  loop: {rounds: 1, gateGames: 1800}
