# Fits the xiangqi preset's evaluation to its own games. The preset's values came from one run of this file,
# which started from round guesses; another run goes on from them.
#   tabiya tune tune-xiangqi --output tuned.yaml
extends: xiangqi
name: tune-xiangqi
randomSeed: 1
maximumPlies: 240

searchOptions:
  nodes: 1200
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
  texel: {games: 650, rounds: 2}
  confirm: {games: 300}
