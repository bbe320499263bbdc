# Fits the xiangqi preset's evaluation to its own games. This is how its values were made.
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
