# Fits the evaluation of the strong preset to its own games. The preset's values came from runs of this file,
# the first of which started from round guesses; another run goes on from them.
#   tabiya tune tune-strong --output tuned.yaml
extends: strong
name: tune-strong
randomSeed: 1
maximumPlies: 280

searchOptions:
  nodes: 3000
  transpositions: {megabytes: 1}

batch:
  openings: {randomPlies: 8}
  adjudication:
    resign: {centipawns: 800}
    draw: {centipawns: 12, moves: 8, fromMove: 40}

tuning:
  method: texel
  parameters:  # Mating is left out: it must guide the search in games whose result is already sure.
    - evaluationOptions.rankValues
    - evaluationOptions.pieceSquareTables
    - evaluationOptions.criteriaParameters.pieceMobility
    - evaluationOptions.criteriaParameters.kingSafety
    - evaluationOptions.criteriaParameters.kingShelter
    - evaluationOptions.criteriaParameters.threats
    - evaluationOptions.criteriaParameters.passedPawnRanks
    - evaluationOptions.criteriaParameters.connectedPawns
    - evaluationOptions.criteriaParameters.weakPawns
    - evaluationOptions.criteriaParameters.bishopPair
    - evaluationOptions.criteriaParameters.minorPieces
    - evaluationOptions.criteriaParameters.rookFiles
    - evaluationOptions.criteriaParameters.outposts
    - evaluationOptions.criteriaParameters.space
    - evaluationOptions.criteriaParameters.tempo
  texel: {games: 4000, rounds: 2, scoreWeight: 0.8, scoreHorizon: 8, regularisation: 0.3}
  confirm: {games: 1000}
