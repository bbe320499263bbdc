# Training games: `strong` plays itself, wholly inside the kernel.
#   tabiya generate generate-strong
#   tabiya export generate-strong.tabiya --format bulletformat --quiet-only > strong.data
extends: strong
name: generate-strong
randomSeed: 1
maximumPlies: 400

searchOptions:
  softNodes: 300

generation:
  positions: 1000000
  adjudication:
    resign: {centipawns: 1200}
    draw: {centipawns: 5, fromMove: 50}
