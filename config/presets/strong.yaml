# Tabiya's best at chess with a hand-written evaluation.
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
  historyHeuristic: {bonusPerPly: 230, penaltyPerPly: 430, maximumChange: 2400}
  continuationHistory: {bonusPerPly: 260, penaltyPerPly: 330, maximumChange: 2200}
  pawnHistory: {bonusPerPly: 230, penaltyPerPly: 430, maximumChange: 2700}
  captureHistory: {bonusPerPly: 190, penaltyPerPly: 450, maximumChange: 2700}
  evaluationHistory: {tempo: 5}
  historyAgeing: true
  surpriseBonus: true
  failLowBonus: true
  threatOrdering: true
  correctionHistory: {weight: 58}
  moveCountFading: true
  aspirationWindows: {window: 12}
  quiescence: {maximumCaptures: 2, spareChecks: true, checksAfterPass: true, deltaMargin: 135}
  mateDistancePruning: true
  nullMove: {reduction: 4, minimumDepth: 3, onlyAtCutNodes: true}
  adaptiveNullMove: {depthDivisor: 5}
  reverseFutility: {marginPerPly: 92, opponentWorsening: true, correctionShare: 50}
  razoring: {maximumDepth: 4, marginPerPly: 330}
  probCut: true
  internalIterativeReduction: true
  futilityPruning: {maximumDepth: 8, margin: 35, marginPerPly: 80, skipRest: true}
  lateMovePruning: {base: 6, growth: 112, spareChecks: true}
  historyPruning: {thresholdPerPly: 5700, spareChecks: true}
  staticExchangePruning: {quietMargin: 30, captureMargin: 125, spareChecks: true}
  lateMoveReductions:
    minimumDepth: 3
    base: 128
    growth: 43
    checkRelief: 35
    historyRelief: 65
    worseningPenalty: 70
    deeperMargin: 62
    teachContinuations: true
  hindsight: {margin: 125}
  extensions:
    checkEvasion: true
    singular: {minimumDepth: 6, margin: 0, marginPerPly: 2, shallowMargin: 25, doubleMargin: 20, multiCut: true}

evaluationOptions:
  pawnCentipawns: 38.7
  gamePhase: pieces
  rankValues:
    pawn: {middleGame: 0.01935, endGame: 0.05306}
    knight: {middleGame: 0.10769, endGame: 0.20705}
    bishop: {middleGame: 0.12772, endGame: 0.2245}
    rook: {middleGame: 0.15293, endGame: 0.34944}
    queen: {middleGame: 0.40648, endGame: 0.60195}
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
        - [0.0742, 0.0742, 0.0742, 0.0742, 0.0742, 0.0742, 0.0742, 0.0742]
        - [ 0.038,   0.05, 0.0491, 0.0543, 0.0423, 0.1269, 0.1286, 0.0908]
        - [0.0486, 0.0154, 0.0481, 0.0358, 0.0487, 0.0667, 0.1241, 0.0709]
        - [0.0562,      0, 0.0675, 0.0955, 0.0938, 0.0888, 0.0763, 0.0803]
        - [0.0601,  0.054, 0.0544, 0.1118, 0.0791, 0.0601, 0.1094, 0.0834]
        - [ 0.076, 0.0684, 0.0757,  0.147, 0.1486, 0.1288, 0.1566, 0.1254]
        - [ 0.118, 0.1157,  0.112, 0.1399, 0.1592,  0.158, 0.1613, 0.1476]
        - [0.0742, 0.0742, 0.0742, 0.0742, 0.0742, 0.0742, 0.0742, 0.0742]
      knight:
        - [0.0209, 0.0609, 0.1309,  0.114]
        - [0.0655, 0.0997, 0.1268,  0.136]
        - [0.0836, 0.1689, 0.1548, 0.1672]
        - [0.1974, 0.2154, 0.2272, 0.2123]
        - [ 0.201, 0.1858, 0.2098, 0.2273]
        - [0.1751, 0.2009,  0.238, 0.2632]
        - [0.0723, 0.1409, 0.2132, 0.2245]
        - [     0, 0.0773, 0.1302, 0.1544]
      bishop:
        - [0.0648, 0.0388,      0, 0.0386]
        - [0.0479, 0.0518, 0.0499, 0.0475]
        - [0.0852, 0.1068, 0.0593, 0.0693]
        - [0.0823, 0.0841, 0.1017,  0.114]
        - [0.1047, 0.1115, 0.0973, 0.1304]
        - [0.0995, 0.0955, 0.0802, 0.1188]
        - [0.0353, 0.0386, 0.0526, 0.0734]
        - [0.0028, 0.0233,   0.04, 0.0567]
      rook:
        - [0.0637, 0.0893, 0.1076, 0.1308]
        - [     0, 0.0515, 0.0791, 0.0994]
        - [0.0304, 0.0436, 0.0342, 0.0495]
        - [0.0532, 0.0789, 0.1089, 0.0829]
        - [0.0639, 0.1007,  0.123, 0.1428]
        - [0.0988, 0.1297, 0.1536, 0.1814]
        - [  0.15, 0.1475, 0.1458, 0.1981]
        - [0.1359, 0.1453, 0.1481, 0.1829]
      queen:
        - [     0, 0.0076, 0.0108, 0.0342]
        - [0.0102, 0.0322, 0.0426, 0.0226]
        - [0.0287, 0.0619, 0.0222, 0.0268]
        - [0.0478,  0.049, 0.0604, 0.0533]
        - [0.0846, 0.0747, 0.0629, 0.0703]
        - [0.0701, 0.0602, 0.0606, 0.0944]
        - [0.0456, 0.0421, 0.0763, 0.0989]
        - [0.0534, 0.0462, 0.0797,  0.094]
      king:
        - [0.2373, 0.2968, 0.2301, 0.0796, 0.1525, 0.1288,  0.309, 0.2866]
        - [0.2204, 0.2369, 0.1375, 0.0525, 0.0521, 0.1215, 0.2162, 0.2318]
        - [0.1463, 0.1805, 0.0895, 0.0198, 0.0235, 0.0806, 0.1724, 0.1766]
        - [0.1004, 0.1274, 0.0444, 0.0024,      0, 0.0472, 0.1311, 0.1048]
        - [0.0883, 0.1139, 0.0349, 0.0048, 0.0004, 0.0368, 0.1183, 0.0817]
        - [0.0842, 0.1213, 0.0442, 0.0115, 0.0096, 0.0382,  0.117, 0.0745]
        - [0.0866,  0.121, 0.0437, 0.0126, 0.0125, 0.0409, 0.1141, 0.0748]
        - [0.0844, 0.1186, 0.0415, 0.0118, 0.0105,  0.038, 0.1116, 0.0735]
    endGame:
      pawn:
        - [  0.05,   0.05,   0.05,   0.05,   0.05,   0.05,   0.05,   0.05]
        - [ 0.035, 0.0187, 0.0542, 0.0567, 0.0716, 0.0872, 0.0388, 0.0304]
        - [0.0195, 0.0163, 0.0452, 0.0587, 0.0805, 0.0475, 0.0051, 0.0083]
        - [0.0878, 0.0404,      0, 0.0009, 0.0312, 0.0367, 0.0626, 0.0481]
        - [ 0.163,  0.113, 0.0342, 0.0164, 0.0543, 0.0595, 0.0521, 0.1224]
        - [0.1702, 0.1276, 0.1112,  0.105, 0.1203,  0.116, 0.1287, 0.1385]
        - [0.1673, 0.1585, 0.1303, 0.1449, 0.1824,  0.194, 0.1653, 0.1617]
        - [  0.05,   0.05,   0.05,   0.05,   0.05,   0.05,   0.05,   0.05]
      knight:
        - [     0, 0.0094, 0.0392, 0.0619]
        - [0.0586, 0.0631, 0.0499, 0.0837]
        - [0.0799, 0.0867, 0.0957, 0.1407]
        - [0.1298, 0.1472, 0.1647, 0.1829]
        - [0.1071, 0.1336,  0.183, 0.1933]
        - [0.1034,  0.128, 0.1534, 0.1865]
        - [0.0456, 0.1004, 0.1521, 0.1845]
        - [0.0074, 0.0752, 0.1188, 0.1468]
      bishop:
        - [0.0211, 0.0145, 0.0166, 0.0508]
        - [0.0163,      0, 0.0308,  0.047]
        - [0.0394, 0.0292, 0.0301, 0.0827]
        - [0.0255, 0.0382, 0.0874, 0.0834]
        - [0.0294, 0.0761, 0.0938, 0.0816]
        - [0.0513, 0.0707, 0.0572, 0.0926]
        - [0.0289,  0.041, 0.0764, 0.0816]
        - [0.0344,  0.053, 0.0756, 0.0982]
      rook:
        - [0.0312, 0.0392,   0.02,      0]
        - [0.0411, 0.0554, 0.0478, 0.0489]
        - [0.0708, 0.0826,  0.062, 0.0372]
        - [0.1029, 0.1348, 0.1365, 0.1128]
        - [0.1527, 0.1772, 0.1321, 0.1534]
        - [0.1458, 0.1768, 0.1535, 0.1653]
        - [0.1728, 0.1746,  0.132, 0.1497]
        - [0.1921, 0.1993, 0.2013, 0.2131]
      queen:
        - [0.0392, 0.0304, 0.0164,      0]
        - [0.0664, 0.0633, 0.0507, 0.0877]
        - [0.1181, 0.1384, 0.1516, 0.1906]
        - [0.1701, 0.1812, 0.2076, 0.2371]
        - [0.1826, 0.1961,  0.211, 0.2441]
        - [0.1622,  0.187, 0.2048,  0.244]
        - [ 0.165, 0.1776, 0.2104, 0.2457]
        - [0.1602, 0.1694, 0.2049, 0.2299]
      king:
        - [0.0088, 0.0821, 0.1592, 0.1514, 0.1016, 0.1369, 0.0791,      0]
        - [0.0847, 0.1484, 0.2085, 0.2355, 0.2253, 0.1884, 0.1563, 0.0671]
        - [ 0.117, 0.1814, 0.2391, 0.2637, 0.2349, 0.2191, 0.1757,  0.131]
        - [0.1485, 0.2102,  0.276, 0.3088, 0.2785, 0.2757, 0.2326, 0.1504]
        - [0.1984, 0.2634, 0.3165, 0.3433, 0.3299, 0.3187, 0.2749, 0.1773]
        - [0.2066, 0.3086, 0.3596, 0.3631,  0.363,  0.347, 0.3178, 0.1924]
        - [0.1693, 0.2681, 0.3059, 0.3132, 0.3109, 0.2941, 0.2533, 0.1404]
        - [0.0761, 0.1701, 0.2124, 0.2241, 0.2207, 0.1962, 0.1498, 0.0477]
  criteriaParameters:
    pieceMobility:
      knight:
        middleGame: [-22.1, -14.5, -1.95, -0.36, 5.66, 8.43, 11, 13.6, 15.5]
        endGame: [-69.6, -47.9, -20.4, 0.1, 9.56, 18.5, 21.8, 24.8, 17.2]
      bishop:
        middleGame: [-8.35, -3.15, 2.24, 6.86, 9.84, 12.3, 13.8, 17.1, 13.7, 13.1, 20.1, 25.5, 24.8, 26.4]
        endGame: [-60.7, -39.1, -19, -2.62, 3.66, 7.58, 16.4, 18.1, 22.9, 22.6, 28.6, 20.9, 18.5, 17.2]
      rook:
        middleGame: [-41.4, -3.25, 3.4, 4.55, 7.45, 7.67, 6.02, 8.7, 12.2, 11.2, 14.4, 11.4, 15.3, 19.7, 24.5]
        endGame: [-59.1, -40.6, -20.9, -19.3, -5.66, 14.9, 26.7, 24, 25.4, 29.1, 34.1, 40.1, 37.5, 34.5, 41.6]
      queen:
        middleGame: [-18, -3.06, 0.57, -0.03, 1.34, -0.24, 1.62, 1.82, 3.98, 4.68, 5.8, 7.31, 8.77, 5.86, 7.9, 8.17,
          4.91, 6.48, 7.93, 11.2, 12.8, 13.4, 15, 14.9, 17.3, 18.4, 19, 19.2]
        endGame: [-60, -51.2, -45.3, -40.2, -34.1, -24.9, -14.2, -4.17, 2.73, 8.14, 12.2, 23.2, 31.3, 31.1, 30.3, 36.2,
          37.3, 39.8, 41.3, 42.9, 44, 43.3, 45.1, 45.2, 49.1, 50.6, 52.8, 53.4]
    kingSafety:
      zoneAttacks:
        middleGame: [3.94, -0.09, -1.21, -0.02]
        endGame: [-0.57, 4.19, 2.1, 7.43]
      safeChecks:
        middleGame: [35.6, 7.11, 41, 12.3]
        endGame: [7.27, 30, 15.3, 41.7]
      unsafeChecks:
        middleGame: [8.86, 6.05, 15.1, 4.62]
        endGame: [-0.39, 11.6, 2.51, 11.1]
      weakSquares: {middleGame: 5.47, endGame: -6.79}
      openLines: {middleGame: -0.65, endGame: 3.3}
      pressure:
        middleGame: [15.4, 10, 7.19, 6.88, 8.73, 19.4, 27.6, 43.4, 65.8, 87.2, 112.7, 134.5, 163.2, 193.2, 220.7, 252.8]
        endGame: [-22, -12.6, -0.16, 10.3, 20.8, 24, 23.6, 24.7, 30.4, 29.3, 32.5, 33.5, 38, 42.3, 43.5, 46.7]
    kingShelter:
      ownFile:
        middleGame: [-24.2, 9.04, 0.59, -7.81, -7.28, -13.3]
        endGame: [8.86, -6.37, -5.26, -0.38, -3, 2.14]
      nextFile:
        middleGame: [-11.5, 12, 3, -2.56, -7.55, -11.3]
        endGame: [9.42, -6.42, 0.08, 1.08, -0.93, -3.21]
      storm:
        middleGame: [-6.96, -3.05, -29.3, -7.89, -2.54, 3.22]
        endGame: [0.77, 4.89, 6.22, 4.04, 2.52, -3.72]
      blockedStorm:
        middleGame: [0, 0, -10.9, -0.08, 1.97, 2.02]
        endGame: [0, 0, -8.96, 1.88, 0.25, -5.22]
      pawnDistance: {middleGame: 6.89, endGame: -27}
    threats:
      byPawn:
        middleGame: [0, 41.9, 44.1, 54, 43.1]
        endGame: [0, 29.9, 49.8, 21.2, 14.1]
      byMinor:
        middleGame: [2.36, 10.9, 22.8, 34.7, 33.3]
        endGame: [20.4, 37.7, 36.2, 25.2, 15.4]
      byRook:
        middleGame: [6.99, 15, 24, -1.53, 49.1]
        endGame: [17.7, 31.8, 38.8, 5.51, 16.2]
      byKing: {middleGame: 13.1, endGame: 23.3}
      hanging: {middleGame: 8.63, endGame: 15.6}
      pawnPush: {middleGame: 13.6, endGame: 10.9}
      restricted: {middleGame: 2.87, endGame: 1.69}
      onMove: {middleGame: -33.2, endGame: -37.7}
    passedPawnRanks:
      rank:
        middleGame: [-2.48, -6.23, -9.55, 14.8, 44.2, 92.8]
        endGame: [14.4, 21.3, 47.1, 70.6, 103.6, 164.1]
      candidate:
        middleGame: [-1.18, -1.16, 4.22, 5.86, 21.8, 0]
        endGame: [-10.8, 0.13, 12.7, 27.2, 47.3, 0]
      ownKing:
        middleGame: [0.93, 2.66, 1.97, 0.56, -3.19, -4.24]
        endGame: [-0.7, -2.97, -10.8, -18.4, -24.3, -22.4]
      enemyKing:
        middleGame: [-2.47, -3.12, -2.73, -2.46, -1.89, 1.56]
        endGame: [-0.37, -0.03, 12, 23.8, 40.2, 48.7]
      blocked:
        middleGame: [5.2, 7.31, 1.15, -0.64, -4.77, -25.3]
        endGame: [10.3, 5.88, 5.68, 6.25, -4.79, -44.5]
      safeStep:
        middleGame: [8.7, 3.47, 3.19, 8.45, 29.9, 45.5]
        endGame: [6.7, 11, 16.8, 29.1, 53.6, 94.4]
      freePath:
        middleGame: [-12.6, -13.8, -12.7, -3.89, 6.23, 12.6]
        endGame: [12.2, 16.2, 26.3, 41, 77, 94.3]
      rookBehind: {middleGame: -1.14, endGame: 13.6}
      unstoppable: {middleGame: -22.7, endGame: 235.8}
    connectedPawns:
      phalanx:
        middleGame: [3.22, 4.93, 6.02, 17.2, 47.8, 88.4]
        endGame: [6.65, 3.65, 10.2, 27.2, 65.5, 110.5]
      supported:
        middleGame: [0, 11.1, 8.08, 12.4, 35.7, 68.7]
        endGame: [0, 14.7, 10.9, 15, 41.4, 59.4]
    weakPawns:
      backward: {middleGame: -1.7, endGame: -7.06}
      isolated: {middleGame: -3.73, endGame: -8.54}
      exposed: {middleGame: -3.95, endGame: -7.33}
      doubled: {middleGame: -10, endGame: -14.2}
    bishopPair:
      pair: {middleGame: 22.8, endGame: 47}
    minorPieces:
      bishopPawns: {middleGame: -1.13, endGame: -4.33}
      bishopBlockedPawns: {middleGame: -1.71, endGame: -5.98}
      longDiagonal: {middleGame: 12.8, endGame: 7.11}
      behindPawn: {middleGame: 0.92, endGame: 6.38}
      kingDistance: {middleGame: -1.37, endGame: -4.15}
      knightPawns: {middleGame: 6.93, endGame: 4.98}
    rookFiles:
      open: {middleGame: 25.6, endGame: 6.82}
      halfOpen: {middleGame: 10.1, endGame: 5.26}
      connected: {middleGame: 15.9, endGame: -11.3}
    outposts:
      knight: {middleGame: 19.4, endGame: 18.4}
      bishop: {middleGame: 8.68, endGame: 12}
      reachable: {middleGame: 13.8, endGame: 9.96}
    space:
      safeSquares: {middleGame: 2.08, endGame: 0.16}
    tempo:
      move: {middleGame: 13.9, endGame: 14.8}
    mating:
      edge: {middleGame: 20, endGame: 20}
      kings: {middleGame: -20, endGame: -20}
      corner: {middleGame: 120, endGame: 120}
      certain: {middleGame: 400, endGame: 400}
  endGameScaling:
    noPawns: 0.12
    oppositeBishops: 0.45
    oppositeBishopsWithPieces: 0.85
    onePawn: 0.68
    perPawn: 0.08
    rookPawn: 0.05
