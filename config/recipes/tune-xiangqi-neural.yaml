# A xiangqi network, on from the best one so far. A larger budget goes on from there.
#   tabiya tune tune-xiangqi-neural --output mine.yaml
# To begin from no data, add --set evaluationOptions.criteriaWeights.network=0.
extends: xiangqi-neural
name: tune-xiangqi-neural
randomSeed: 1
maximumPlies: 240

searchOptions:
  softNodes: 300  # For the matches.
  transpositions: {megabytes: 1}

generation:
  positions: 8000000  # In the first round.
  adjudication:
    resign: {centipawns: 1200}
    draw: {centipawns: 25, moves: 10, fromMove: 45}

batch:
  openings: {randomPlies: 6}
  adjudication:
    resign: {centipawns: 900}
    draw: {centipawns: 25, moves: 10, fromMove: 45}

tuning:
  method: neural
  neural:
    budget: 64000000
    softNodes: 50
    softNodesGrowth: 1.1
  loop: {gateGames: 600}
