
// What viewer.js shows of a batch's game: each player's own scores.

function readPlies() {
  return game.plies.map(([uci, text, fen, score, mate, depth, nodes, book]) => (
    { uci, text, fen, score, mate, depth, nodes, book, kind: book ? "book" : "" }
  ));
}

function introduceGame() {
  for (const [side, key] of byId("legend").querySelectorAll("span").entries()) {
    key.textContent = `━ ${game.players[side]} (${data.board.sides[side]})`;
  }
  const firstSearched = plies.findIndex((ply) => ply.book !== "opening");
  show(firstSearched < 0 ? plies.length : firstSearched);
}

function drawCurves(graph) {
  for (const [side, name] of ["first", "second"].entries()) {
    const points = plies.flatMap((ply, index) => {
      return sideOf(index) === side && ply.score !== null ? [`${graphX(index + 1)} ${graphY(ply.score)}`] : [];
    });
    if (points.length) svgElement(graph, "path", { class: name, d: `M${points.join("L")}h0` });
  }
}

function step(way) {
  show(shown + way);
}

// This graph has no marks to pick.
function pick() {
  return false;
}

function explain(ply, index) {
  byId("ply").textContent = ply ? describe(ply, index) : "The start";
}

function describe(ply, index) {
  const facts = [`${moveNumber(index)} ${ply.text}`];
  if (ply.book) facts.push(ply.book === "opening" ? "from the opening" : `from the book (${ply.book})`);
  if (ply.score !== null) facts.push(scoreText(ply));
  if (ply.depth) facts.push(`depth ${ply.depth}`);
  if (ply.nodes) facts.push(`${ply.nodes.toLocaleString("en")} nodes`);
  return facts.join(" · ");
}
