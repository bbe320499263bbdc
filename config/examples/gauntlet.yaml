# A gauntlet: the first player meets each of the others. How many nodes does classic need to match strong?
#   tabiya run gauntlet
extends: classic
name: gauntlet
randomSeed: 1
maximumPlies: 300

batch:
  games: 40
  design: gauntlet
  players:
    strong 200: {extends: strong, searchOptions: {nodes: 200}}
    classic 200: {searchOptions: {nodes: 200}}
    classic 2000: {searchOptions: {nodes: 2000}}
    classic 20000: {searchOptions: {nodes: 20000}}
