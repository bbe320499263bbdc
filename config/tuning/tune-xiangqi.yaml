# Fits the xiangqi preset's evaluation to its own games. The preset's values came from runs of this file,
# the first of which started from round guesses; another run goes on from them.
#   tabiya tune tune-xiangqi --output tuned.yaml
extends: xiangqi
name: tune-xiangqi
randomSeed: 1
maximumPlies: 240

searchOptions:
  nodes: 1500
  transpositions: {megabytes: 1}

batch:
  openings: {randomPlies: 6}
  adjudication:
    resign: {centipawns: 900}
    draw: {centipawns: 25, moves: 10, fromMove: 45}

tuning:
  method: texel
  parameters:
    - evaluationOptions.rankValues
    - evaluationOptions.pieceSquareTables
    - evaluationOptions.criteriaParameters
  texel: {games: 1500, rounds: 2, scoreWeight: 0.8, scoreHorizon: 8, regularisation: 0.3}
  confirm: {games: 400}
