# Made neural-4.network: neural-3 plays 21 million positions, and learns from them.
#   tabiya generate make-neural-4 --session d.tabiya --seed 35
#   tabiya tune make-neural-4 --set "tuning.data=[d.tabiya]" --output neural-4.yaml
extends: make-neural-3
name: make-neural-4

searchOptions:
  lateMovePruning: {base: 5, growth: 135}

evaluationOptions:
  network: {filePath: neural-3.network}

generation:
  positions: 21000000
