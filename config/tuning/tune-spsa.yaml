# SPSA on two search margins, started at the bottom of their ranges.
#   tabiya tune tune-spsa --output tuned.yaml
#   tabiya report tune-spsa.tabiya --output tuning.html
extends: strong
name: tune-spsa
randomSeed: 1
maximumPlies: 300

searchOptions:
  nodes: 2000
  reverseFutility: {marginPerPly: 10}
  razoring: {marginPerPly: 50}

batch:
  adjudication: {resign: true, draw: true}

tuning:
  method: spsa
  parameters: [searchOptions.reverseFutility.marginPerPly, searchOptions.razoring.marginPerPly]
