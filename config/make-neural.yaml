# Made neural-2.network, from the games of make-neural-games.yaml.
#   tabiya tune make-neural --set "tuning.data=[make-neural-games.tabiya]" --output mine.yaml
extends: tune-neural
name: make-neural

tuning:
  neural: {positions: 0, width: 128, buckets: 4, scoreHorizon: 10}
  loop: {rounds: 1, gateGames: 200}
