# An experiment of Ye and Marsland's kind: what is each search extension worth, alone and with the others?
# The player without extensions meets each of the rest at equal nodes, so a negative Elo favours the extension.
#   tabiya cost ye-marsland --depth 6 --turns 1
#   tabiya run ye-marsland
extends: abyss
name: ye-marsland
randomSeed: 1
maximumPlies: 200

searchOptions:
  nodes: 4000
  transpositions: {megabytes: 1}
  nullMoveQuiescence: false # It would leave these short searches too shallow for most extensions to apply.
  extensions: null

ioOptions:
  pgnOptions: []

batch:
  games: 80
  design: gauntlet
  openings: {file: xiangqi.pgn}
  adjudication:
    draw: {centipawns: 60, fromMove: 50}
  players:
    none: {}
    checkEvasion: {searchOptions: {extensions: {checkEvasion: true}}}
    recapture: {searchOptions: {extensions: {recapture: true}}}
    kingThreat: {searchOptions: {extensions: {kingThreat: true}}}
    oneReply: {searchOptions: {extensions: {oneReply: true}}}
    singular: {searchOptions: {extensions: {singular: true}}}
    pieceEvading: {searchOptions: {extensions: {pieceEvading: true}}}
    all:
      searchOptions:
        extensions:
          {checkEvasion: true, recapture: true, kingThreat: true, oneReply: true, singular: true, pieceEvading: true}
