# Made neural-5.network: neural-4 plays 12 million positions with longer searches, most from the shipped openings.
#   tabiya generate make-neural-4 --session e.tabiya --seed 36 --positions 3700000 \
#     --set searchOptions.softNodes=400 --set evaluationOptions.network.filePath=neural-4.network
#   tabiya generate make-neural-5 --session f.tabiya --seed 37
#   tabiya tune make-neural-5 --set "tuning.data=[e.tabiya, f.tabiya]" --set searchOptions.softNodes=3000 \
#     --output neural-5.yaml
extends: make-neural-4
name: make-neural-5

searchOptions:
  softNodes: 500

evaluationOptions:
  network: {filePath: neural-4.network}

generation:
  positions: 8000000
  openings: {file: openings.pgn}
  randomPlies: 4
  openingLimit: 250
  adjudication:
    resign: {centipawns: 700}
    draw: {centipawns: 8, fromMove: 40}

batch:
  openings: {file: openings.pgn}

tuning:
  loop: {gateGames: 690}  # Nearly all of the book's lines, from both sides.
  confirm: {games: 690}
