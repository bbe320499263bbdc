# SPSA on another program's option, from a bad value: Stockfish shares its nodes among ten lines.
# It needs Stockfish, on PATH or in /usr/games.
#   tabiya tune tune-outside --output tuned.yaml
name: tune-outside
randomSeed: 1
maximumPlies: 300

engine:
  command: stockfish
  options: {Hash: 1, MultiPV: 10}

searchOptions:
  nodes: 1000

batch:
  adjudication: {resign: true, draw: true}

tuning:
  method: spsa
  parameters: [engine.options.MultiPV]
  spsa: {iterations: 25}
  confirm: {games: 100}
