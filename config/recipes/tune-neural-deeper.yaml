# Goes on from the best chess network, with deeper games from real openings. It takes about half an hour on two cores.
#   tabiya tune tune-neural-deeper --output mine.yaml
extends: neural
name: tune-neural-deeper
randomSeed: 1
maximumPlies: 400

searchOptions:
  softNodes: 2000  # For the matches.
  transpositions: {megabytes: 1}

generation:
  positions: 5000000
  openings: {file: openings.pgn}
  randomPlies: 3
  openingLimit: 200
  adjudication:
    resign: {centipawns: 1000}
    draw: {centipawns: 8, fromMove: 40}

batch:
  openings: {file: openings.pgn}
  adjudication: {resign: true, draw: true}

tuning:
  method: neural
  neural:
    budget: 5000000
    softNodes: 1000
    standAlone: true
  loop: {gateGames: 600}
