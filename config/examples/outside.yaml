# A match on the clock against another program. It needs Stockfish, on PATH or in /usr/games.
#   tabiya run outside
extends: strong
name: outside
randomSeed: 1

searchOptions:
  timeControl: "2+0.02"

batch:
  games: 10
  players:
    tabiya: {}
    stockfish:
      command: stockfish
      protocol: uci
      options: {Threads: 1, Hash: 16}
      searchOptions: {nodes: 5000}
  adjudication: {resign: true, draw: true}
