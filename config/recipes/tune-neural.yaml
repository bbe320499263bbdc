# A network from no data, within a quarter of an hour on two cores. A larger budget goes on from there.
#   tabiya tune tune-neural --output mine.yaml
#   tabiya tune tune-neural --output mine.yaml --set tuning.neural.budget=100000000
#   tabiya report tune-neural.tabiya --output training.html
extends: strong
name: tune-neural
randomSeed: 1
maximumPlies: 400

searchOptions:
  softNodes: 300  # For the matches.
  transpositions: {megabytes: 1}

generation:
  positions: 2500000  # In the first round.
  adjudication:
    resign: {centipawns: 900}
    draw: {centipawns: 8, fromMove: 40}

batch:
  adjudication: {resign: true, draw: true}

tuning:
  method: neural
  neural:
    budget: 22000000
    softNodes: 50
    softNodesGrowth: 1.1
  loop: {gateGames: 600}
