# Tabiya's best at chess.
name: strong

ioOptions:
  uiOptions: {nDecimalDigits: 6}

searchOptions:
  algorithm: principalVariation
  iterativeDeepening: true
  timeManagement: true
  transpositions: {minimumTranspositionSearchDepth: 0}
  preferMovesTowardsCentre: false
  captureMoveSortAlgorithm: MVVLVA
  stagedMoveGeneration: true
  plyKillers: true
  historyHeuristic: true
  continuationHistory: true
  captureHistory: true
  threatOrdering: true
  correctionHistory: true
  moveCountFading: true
  aspirationWindows: true
  quiescence: {maximumCaptures: 2}
  mateDistancePruning: true
  nullMove: {reduction: 3, minimumDepth: 3}
  adaptiveNullMove: true
  reverseFutility: true
  razoring: true
  probCut: true
  internalIterativeReduction: true
  futilityPruning: {maximumDepth: 8, margin: 60}
  lateMovePruning: true
  historyPruning: true
  staticExchangePruning: true
  lateMoveReductions: true
  hindsight: true
  extensions:
    checkEvasion: true
    singular: {minimumDepth: 6, margin: 0, marginPerPly: 1, doubleMargin: 20, multiCut: true}

evaluationOptions:
  pawnCentipawns: 38.1
  gamePhase: pieces
  rankValues:
    pawn: {middleGame: 0.01905, endGame: 0.05716}
    knight: {middleGame: 0.11571, endGame: 0.20936}
    bishop: {middleGame: 0.13428, endGame: 0.22294}
    rook: {middleGame: 0.16474, endGame: 0.35606}
    queen: {middleGame: 0.43469, endGame: 0.6002}
  criteriaWeights:
    material: 1
    pieceSquareValue: 0.1
    pieceMobility: 1
    kingSafety: 1
    kingShelter: 1
    threats: 1
    passedPawnRanks: 1
    connectedPawns: 1
    weakPawns: 1
    bishopPair: 1
    minorPieces: 1
    rookFiles: 1
    outposts: 1
    space: 1
    tempo: 1
    mating: 1
  pieceSquareTables:
    middleGame:
      pawn:
        - [ 0.055,  0.055,  0.055,  0.055,  0.055,  0.055,  0.055,  0.055]
        - [ 0.047, 0.0453, 0.0226, 0.0315,   0.02, 0.0761, 0.0766, 0.0654]
        - [0.0415, 0.0117, 0.0288, 0.0259, 0.0234, 0.0467, 0.0763, 0.0375]
        - [0.0398,      0, 0.0444, 0.0797, 0.0716, 0.0581, 0.0544, 0.0488]
        - [0.0631, 0.0531, 0.0538, 0.0908, 0.0858, 0.0603, 0.0639, 0.0688]
        - [0.0841,  0.084, 0.0806, 0.1023,  0.109, 0.0987,  0.102, 0.0969]
        - [0.1174, 0.1144, 0.1085, 0.1122,   0.12, 0.1257, 0.1297, 0.1262]
        - [ 0.055,  0.055,  0.055,  0.055,  0.055,  0.055,  0.055,  0.055]
      knight:
        - [0.0009, 0.0365, 0.0634,  0.077]
        - [0.0309, 0.0749,   0.09, 0.1155]
        - [0.0601, 0.1188, 0.1195, 0.1408]
        - [0.1264, 0.1513, 0.1729, 0.1854]
        - [0.1281,  0.156, 0.1804, 0.1947]
        - [0.1204, 0.1557, 0.1813, 0.2009]
        - [  0.07, 0.1147, 0.1451, 0.1559]
        - [     0, 0.0465, 0.0734, 0.0858]
      bishop:
        - [0.0254,  0.014, 0.0022, 0.0305]
        - [0.0263, 0.0535, 0.0537, 0.0447]
        - [0.0529, 0.0641, 0.0642, 0.0573]
        - [0.0493,  0.062, 0.0754, 0.0834]
        - [0.0504, 0.0729, 0.0716, 0.0715]
        - [0.0474, 0.0616, 0.0589, 0.0595]
        - [ 0.019, 0.0305, 0.0348, 0.0403]
        - [     0, 0.0148, 0.0202, 0.0267]
      rook:
        - [0.0196, 0.0503, 0.0734, 0.0875]
        - [     0, 0.0235, 0.0524, 0.0762]
        - [0.0045, 0.0118,  0.036, 0.0453]
        - [0.0274, 0.0312, 0.0536, 0.0561]
        - [0.0293, 0.0484, 0.0675, 0.0833]
        - [ 0.053, 0.0649, 0.0834, 0.1009]
        - [0.0879, 0.0915, 0.1015, 0.1171]
        - [0.0746, 0.0784, 0.0887, 0.1012]
      queen:
        - [     0, 0.0014, 0.0157, 0.0097]
        - [0.0165, 0.0146, 0.0075,  0.002]
        - [0.0292, 0.0352, 0.0126, 0.0231]
        - [0.0311, 0.0327, 0.0316, 0.0336]
        - [ 0.055, 0.0428, 0.0361, 0.0424]
        - [0.0449,  0.043, 0.0408, 0.0485]
        - [0.0388, 0.0336, 0.0389, 0.0461]
        - [0.0291, 0.0308, 0.0384, 0.0435]
      king:
        - [  0.22, 0.2565, 0.1943, 0.1171, 0.1508, 0.1607,    0.3, 0.2706]
        - [0.1939, 0.2214, 0.1485, 0.0944, 0.0995, 0.1447, 0.2309, 0.2152]
        - [0.1301, 0.1612,  0.082, 0.0396, 0.0395, 0.0815, 0.1629, 0.1399]
        - [0.0907,  0.121, 0.0427, 0.0098, 0.0092, 0.0429, 0.1251, 0.0965]
        - [0.0781, 0.1081, 0.0308, 0.0017, 0.0015, 0.0332, 0.1126, 0.0815]
        - [0.0739, 0.1057, 0.0293, 0.0001, 0.0001, 0.0303, 0.1078,  0.076]
        - [0.0751, 0.1062, 0.0296, 0.0003, 0.0004, 0.0303, 0.1076, 0.0761]
        - [0.0754, 0.1062, 0.0292,      0, 0.0002, 0.0298, 0.1073, 0.0762]
    endGame:
      pawn:
        - [0.0401, 0.0401, 0.0401, 0.0401, 0.0401, 0.0401, 0.0401, 0.0401]
        - [0.0006, 0.0052, 0.0153, 0.0188, 0.0323,  0.048, 0.0335, 0.0208]
        - [     0, 0.0084, 0.0087, 0.0234, 0.0312, 0.0105, 0.0073, 0.0045]
        - [0.0534, 0.0266, 0.0064, 0.0169, 0.0255, 0.0347, 0.0511, 0.0532]
        - [0.1246, 0.0878, 0.0456, 0.0452, 0.0562, 0.0567,  0.067,  0.114]
        - [0.1525, 0.1359, 0.1133, 0.1166, 0.1244, 0.1225, 0.1337, 0.1421]
        - [0.1677, 0.1552, 0.1454, 0.1466, 0.1564,  0.166, 0.1659, 0.1684]
        - [0.0401, 0.0401, 0.0401, 0.0401, 0.0401, 0.0401, 0.0401, 0.0401]
      knight:
        - [     0, 0.0145, 0.0327, 0.0515]
        - [ 0.029, 0.0478, 0.0576, 0.0743]
        - [0.0519, 0.0792, 0.0896, 0.1153]
        - [0.0879,  0.108, 0.1286, 0.1506]
        - [0.0803, 0.1067, 0.1321, 0.1514]
        - [0.0663, 0.0844, 0.1041, 0.1309]
        - [  0.04, 0.0642, 0.0905, 0.1124]
        - [0.0141, 0.0426, 0.0675, 0.0886]
      bishop:
        - [     0, 0.0055, 0.0174, 0.0418]
        - [0.0039, 0.0072, 0.0364, 0.0449]
        - [0.0167, 0.0226, 0.0388, 0.0645]
        - [0.0228, 0.0297, 0.0573, 0.0677]
        - [0.0221, 0.0401, 0.0553, 0.0638]
        - [0.0228, 0.0345, 0.0372, 0.0498]
        - [0.0114, 0.0203, 0.0354,  0.045]
        - [ 0.003, 0.0137, 0.0252, 0.0403]
      rook:
        - [ 0.014, 0.0174, 0.0018,      0]
        - [0.0207, 0.0257, 0.0221,  0.029]
        - [0.0341, 0.0349, 0.0367, 0.0309]
        - [0.0562, 0.0617,  0.067, 0.0645]
        - [0.0736, 0.0833, 0.0802, 0.0927]
        - [0.0847, 0.0927, 0.0921, 0.1027]
        - [0.1104, 0.1082, 0.0994, 0.1068]
        - [0.1197, 0.1209, 0.1217, 0.1243]
      queen:
        - [     0, 0.0112, 0.0234, 0.0275]
        - [0.0272, 0.0389, 0.0481, 0.0725]
        - [0.0592, 0.0746,  0.093, 0.1171]
        - [0.0905,  0.106, 0.1272, 0.1499]
        - [ 0.105, 0.1189, 0.1361, 0.1576]
        - [0.0947, 0.1126, 0.1294, 0.1499]
        - [0.0857, 0.1031, 0.1218,  0.142]
        - [ 0.076, 0.0922, 0.1133, 0.1316]
      king:
        - [     0, 0.0695, 0.1168, 0.1232, 0.1175, 0.1029, 0.0799, 0.0082]
        - [0.0672, 0.1328, 0.1713, 0.1941, 0.1952, 0.1717, 0.1397, 0.0726]
        - [0.1067, 0.1757, 0.2159, 0.2302, 0.2194, 0.2113,   0.17, 0.1105]
        - [ 0.133, 0.2026, 0.2432, 0.2651, 0.2589, 0.2491, 0.2187, 0.1441]
        - [0.1586, 0.2291, 0.2699, 0.2937, 0.2933, 0.2795, 0.2435, 0.1671]
        - [0.1635, 0.2396, 0.2819, 0.3001, 0.3025,  0.288, 0.2499, 0.1721]
        - [0.1234, 0.1979, 0.2372,  0.253, 0.2544,  0.241, 0.2041,  0.127]
        - [0.0458, 0.1188, 0.1568, 0.1725, 0.1734, 0.1586, 0.1222, 0.0478]
  criteriaParameters:
    pieceMobility:
      knight:
        middleGame: [-27.9, -17, -3.36, -0.95, 7.37, 11, 14.2, 15.4, 16.5]
        endGame: [-58.2, -39.4, -20.6, -6.07, 4.82, 12.9, 18.2, 22.5, 19.7]
      bishop:
        middleGame: [-11.9, -8.62, -1.91, 3.61, 7.38, 10.5, 11.9, 15.7, 14.6, 17.9, 24.1, 27.7, 31, 32.3]
        endGame: [-54.1, -40.2, -24.1, -10.6, -3.15, 1.26, 8.7, 15.1, 20.4, 23.2, 28.3, 29.5, 29.8, 30.9]
      rook:
        middleGame: [-27.5, -9.5, -1.84, 2.29, 6.6, 9.65, 8.87, 8.64, 11.9, 9.25, 13.6, 14.2, 16.4, 18.5, 20.8]
        endGame: [-48, -33.6, -20.6, -14.9, -1.61, 12.2, 20.4, 21.6, 23.2, 27.4, 31.1, 34.3, 35.8, 35.6, 39.3]
      queen:
        middleGame: [-18, -4.22, -3, -2.85, -2.75, -2.89, -2.98, -0.81, 1.35, 1.27, 3.27, 5.42, 7.69, 5.72, 6.87, 7.64,
          8.98, 12.2, 13.3, 15, 15.2, 16.6, 17.8, 18, 19.3, 19.6, 19.8, 19.8]
        endGame: [-60, -49.3, -41.9, -34.6, -27.6, -21.2, -14.9, -6.7, -0.63, 5.24, 9.73, 17, 22.1, 24.6, 27.4, 31.9,
          35.1, 38.3, 40.4, 43.1, 45.1, 47.2, 49.5, 50.5, 53, 53.3, 54.5, 54.6]
    kingSafety:
      zoneAttacks:
        middleGame: [3.74, 0.73, 0.74, 0.08]
        endGame: [-0.19, 1.57, 1.83, 7.8]
      safeChecks:
        middleGame: [46.5, 10.4, 48.3, 15.4]
        endGame: [7.66, 20.2, 16, 27.7]
      unsafeChecks:
        middleGame: [9.79, 8.68, 10.8, 4.09]
        endGame: [1.25, 8.01, 1.46, 5.66]
      weakSquares: {middleGame: 5.98, endGame: -5.33}
      openLines: {middleGame: -0.06, endGame: 1.76}
      pressure:
        middleGame: [13.2, 8.45, 5.5, 6.91, 9.6, 21.4, 33.2, 49.7, 67.8, 88.4, 110.8, 133.6, 159.2, 187.8, 217.6, 249.5]
        endGame: [-9.53, -1.79, 2.75, 8.55, 13.9, 18.1, 20, 22.6, 26.1, 28.5, 31.5, 33.9, 36.9, 40.1, 42.8, 45.8]
    kingShelter:
      ownFile:
        middleGame: [-26.2, 9.61, 2.8, -7.67, -8.86, -12.7]
        endGame: [4.52, -3.19, -1.24, -1.21, -2.47, -0.4]
      nextFile:
        middleGame: [-14.4, 10.9, 1.58, -2.91, -5.26, -7.83]
        endGame: [7.88, -4.73, -0.38, -0.61, -0.84, -1.31]
      storm:
        middleGame: [-5.46, -0.69, -27.3, -9.77, -2.07, 3.84]
        endGame: [1.75, 10.7, 8.45, 3.26, 0.31, -5.23]
      blockedStorm:
        middleGame: [0, 0, -12.9, -3.64, 0.28, 1.36]
        endGame: [0, 0, -12.8, -4.42, -0.36, -1.38]
      pawnDistance: {middleGame: 3.51, endGame: -23.5}
    threats:
      byPawn:
        middleGame: [0, 50.4, 51.3, 61.1, 50.8]
        endGame: [0, 28.8, 44.9, 19, 13.5]
      byMinor:
        middleGame: [2.91, 18, 24.6, 43.7, 40.1]
        endGame: [19.8, 33.5, 32, 21.1, 10.8]
      byRook:
        middleGame: [7.64, 22.1, 25.8, 2.92, 56.7]
        endGame: [21.6, 27.3, 31.9, 6.33, 19.3]
      byKing: {middleGame: 14.4, endGame: 28.3}
      hanging: {middleGame: 9.8, endGame: 15.1}
      pawnPush: {middleGame: 16.2, endGame: 7.9}
      restricted: {middleGame: 3.68, endGame: 1.08}
      onMove: {middleGame: -3.66, endGame: 2.83}
    passedPawnRanks:
      rank:
        middleGame: [-3.37, -5.99, -6.1, 16.7, 42.9, 91.7]
        endGame: [5.09, 11.3, 34.6, 57.3, 100.2, 156.9]
      candidate:
        middleGame: [-4.91, -2.96, 3.56, 10.1, 24, 0]
        endGame: [-4.23, 2.16, 10.7, 22.8, 40.5, 0]
      ownKing:
        middleGame: [-0.29, 0.06, -0.95, -1.09, -2.77, -2.1]
        endGame: [-0.73, -1.89, -7.99, -13.5, -16.9, -15.4]
      enemyKing:
        middleGame: [-0.2, -0.35, -0.26, 0.97, 0.98, 2.58]
        endGame: [0.11, 1.7, 10.7, 21.3, 33, 38.7]
      blocked:
        middleGame: [0.99, -0.67, -2.51, -2.73, -8.45, -22.7]
        endGame: [2.66, 1.48, 1.89, -2.77, -19.9, -47.8]
      safeStep:
        middleGame: [2.97, 2.24, 4.38, 7.25, 18, 32.5]
        endGame: [4.24, 7.58, 15.1, 26.2, 47.5, 77.1]
      freePath:
        middleGame: [-0.54, 0.05, 1.61, 4.8, 7.61, 9.37]
        endGame: [3.69, 8.99, 21.6, 41, 72.2, 80.6]
      rookBehind: {middleGame: -1.26, endGame: 10.8}
      unstoppable: {middleGame: -4.27, endGame: 288}
    connectedPawns:
      phalanx:
        middleGame: [4.55, 5.97, 6.88, 19.8, 48.8, 89.1]
        endGame: [4.46, 4.37, 8.71, 25.7, 65, 110]
      supported:
        middleGame: [0, 12.9, 9.49, 11.2, 31, 63]
        endGame: [0, 12.7, 10.2, 12.1, 35.1, 50.1]
    weakPawns:
      backward: {middleGame: -0.44, endGame: -5.33}
      isolated: {middleGame: -2.87, endGame: -8.2}
      exposed: {middleGame: -2.54, endGame: -4.79}
      doubled: {middleGame: -9.07, endGame: -18.4}
    bishopPair:
      pair: {middleGame: 25.8, endGame: 51.8}
    minorPieces:
      bishopPawns: {middleGame: 0.18, endGame: -3.99}
      bishopBlockedPawns: {middleGame: -1.76, endGame: -4.62}
      longDiagonal: {middleGame: 11.5, endGame: 3.12}
      behindPawn: {middleGame: 1.19, endGame: 3.39}
      kingDistance: {middleGame: -0.36, endGame: -3.64}
      knightPawns: {middleGame: 9.62, endGame: 3.43}
    rookFiles:
      open: {middleGame: 28.3, endGame: 5.82}
      halfOpen: {middleGame: 10.8, endGame: 1.55}
      connected: {middleGame: 1.18, endGame: -0.18}
    outposts:
      knight: {middleGame: 22.2, endGame: 17.3}
      bishop: {middleGame: 16.4, endGame: 8.94}
      reachable: {middleGame: 14.8, endGame: 10.4}
    space:
      safeSquares: {middleGame: 2.48, endGame: -0.94}
    tempo:
      move: {middleGame: 15, endGame: 12.6}
    mating:
      edge: {middleGame: 20, endGame: 20}
      kings: {middleGame: -14, endGame: -14}
      corner: {middleGame: 60, endGame: 60}
      certain: {middleGame: 400, endGame: 400}
  endGameScaling:
    noPawns: 0.12
    oppositeBishops: 0.45
    oppositeBishopsWithPieces: 0.85
    onePawn: 0.68
    perPawn: 0.08
    rookPawn: 0.05
