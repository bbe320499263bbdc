# Repairs piece values that are badly wrong, with no data and no teacher: it learns from its own games' results alone.
#   tabiya tune tune-texel --output tuned.yaml
#   tabiya report tune-texel.tabiya --output tuning.html
extends: strong
name: tune-texel
randomSeed: 1
maximumPlies: 300

evaluationOptions:
  # The pawn's is strong's own, since it is also the unit of the piece-square tables.
  rankValues: {pawn: 0.01935, knight: 0.12, bishop: 0.03, rook: 0.05, queen: 0.08}

searchOptions:
  nodes: 300
  transpositions: {megabytes: 1}

batch:
  adjudication: {resign: {centipawns: 1000}, draw: true}

tuning:
  method: texel
  parameters: [evaluationOptions.rankValues]
  texel:
    teacher: false  # It would give the answer away.
    games: 250
    scoreWeight: 0  # The search's scores are as wrong as the values, so learn from results alone.
    scale: 200      # Nor can such values say what a centipawn is worth.
