# Made xiangqi-neural-1.network, from no data.
#   tabiya tune make-xiangqi-neural --output mine.yaml
extends: xiangqi
name: make-xiangqi-neural
randomSeed: 1
maximumPlies: 240

searchOptions:
  softNodes: 200

generation:
  positions: 1500000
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
  loop: {rounds: 2, gateGames: 1800}
  confirm: {games: 2000}
