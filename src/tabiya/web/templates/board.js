"use strict";

function svgElement(parent, name, attributes, text) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  if (text !== undefined) element.textContent = text;
  parent.append(element);
  return element;
}

// A character that no font has is drawn as the same box as one that Unicode leaves unassigned.
function hasGlyph(character) {
  const [drawn, missing] = [character, "\uFFFF"].map((text) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
    canvas.getContext("2d").fillText(text, 0, 12);
    return canvas.toDataURL();
  });
  return drawn !== missing;
}

// Draws a position of either game. `data` comes from board_data(); a board with a river has its men on the lines.
class Board {
  static CELL = 40;
  static MARGIN = 16;

  constructor(parent, data) {
    this.data = data;
    this.isLined = data.river !== null;
    this.isFlipped = false;
    this.hasFont = hasGlyph(data.figurines.k);
    const [width, height] = [data.files, data.ranks].map((count) => count * Board.CELL + Board.MARGIN);
    this.svg = svgElement(parent, "svg", { class: "board", viewBox: `0 0 ${width} ${height}`, role: "img" });
    this.show("");
  }

  // `fen` may be the placement field alone; `move`, in UCI form, is highlighted.
  show(fen, move = null) {
    [this.fen, this.move, this.arrows] = [fen, move, []];
    this.svg.replaceChildren();
    this.svg.setAttribute("aria-label", fen);
    if (this.isLined) this.#drawLines();
    else this.#drawSquares();
    for (const name of move ? [move.slice(0, 2), move.slice(2, 4)] : []) {
      const square = this.data.squares.indexOf(name);
      if (square >= 0) this.#fill(square, "moved");
    }
    this.#drawLabels();
    for (const [square, letter] of this.#men()) this.#drawMan(square, letter);
  }

  // An arrow for a move in UCI form, or a ring for one square, until the next position is shown.
  point(move, kind = "better") {
    const ends = [move.slice(0, 2), move.slice(2, 4) || move].map((name) => this.data.squares.indexOf(name));
    if (ends.includes(-1)) return;
    const [[x, y], [toX, toY]] = ends.map((square) => this.#centre(square));
    const [length, angle] = [Math.hypot(toX - x, toY - y), (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
    const ring = "M-20 0a20 20 0 1 0 40 0a20 20 0 1 0-40 0M-17 0a17 17 0 1 1 34 0a17 17 0 1 1-34 0";
    const d = length ? `M8 -3H${length - 16}v-7l16 10l-16 10v-7H8z` : ring;
    svgElement(this.svg, "path", { class: `arrow ${kind}`, d, transform: `translate(${x} ${y}) rotate(${angle})`, "data-move": move });
    this.arrows.push([move, kind]);
  }

  flip() {
    this.isFlipped = !this.isFlipped;
    const arrows = this.arrows;
    this.show(this.fen, this.move);
    for (const arrow of arrows) this.point(...arrow);
  }

  *#men() {
    const { files, ranks } = this.data;
    for (const [row, text] of this.fen.split(" ")[0].split("/").entries()) {
      for (const [file, letter] of [...text.replace(/\d/g, (count) => " ".repeat(count))].entries()) {
        if (letter !== " ") yield [(ranks - 1 - row) * files + file, letter];
      }
    }
  }

  #centre(square) {
    const { files, ranks } = this.data;
    const seen = this.isFlipped ? files * ranks - 1 - square : square;
    return [Board.MARGIN + ((seen % files) + 0.5) * Board.CELL, (ranks - 0.5 - Math.floor(seen / files)) * Board.CELL];
  }

  #fill(square, kind) {
    const [x, y] = this.#centre(square).map((middle) => middle - Board.CELL / 2);
    svgElement(this.svg, "rect", { class: kind, x, y, width: Board.CELL, height: Board.CELL });
  }

  #drawSquares() {
    for (const square of this.data.squares.keys()) {
      this.#fill(square, (square + Math.floor(square / this.data.files)) % 2 ? "light" : "dark");
    }
  }

  #drawLines() {
    const { files, ranks, river, palaces } = this.data;
    const size = { width: files * Board.CELL, height: ranks * Board.CELL };
    svgElement(this.svg, "rect", { class: "wood", x: Board.MARGIN, y: 0, ...size });
    const ends = palaces.flatMap(([low, high]) => [[low, high], [low + 2, high - 2]]);
    for (let rank = 0; rank < ranks; rank++) ends.push([rank * files, (rank + 1) * files - 1]);
    for (let file = 0; file < files; file++) {
      const at = (rank) => rank * files + file;
      const isEdge = file === 0 || file === files - 1;
      ends.push([at(0), at(isEdge ? river : river - 1)], [at(river), at(ranks - 1)]);
    }
    const d = ends.map(([from, to]) => `M${this.#centre(from)}L${this.#centre(to)}`).join("");
    svgElement(this.svg, "path", { class: "lines", d });
  }

  #drawLabels() {
    const { files, ranks, squares } = this.data;
    for (let file = 0; file < files; file++) {
      const place = { x: this.#centre(file)[0], y: ranks * Board.CELL + Board.MARGIN / 2 };
      svgElement(this.svg, "text", { class: "label", ...place }, squares[file][0]);
    }
    for (let square = 0; square < squares.length; square += files) {
      const place = { x: Board.MARGIN / 2, y: this.#centre(square)[1] };
      svgElement(this.svg, "text", { class: "label", ...place }, squares[square][1]);
    }
  }

  #drawMan(square, letter) {
    const { figurines, pieces, sides, squares } = this.data;
    const [x, y] = this.#centre(square);
    const isFirst = letter !== letter.toLowerCase();
    const kind = `man ${this.isLined ? "disc" : "figure"} ${isFirst ? "first" : "second"}`;
    const man = svgElement(this.svg, "g", { class: kind, "data-square": squares[square], "data-piece": letter });
    svgElement(man, "title", {}, `${sides[isFirst ? 0 : 1]} ${pieces[letter.toLowerCase()]} on ${squares[square]}`);
    if (this.isLined) svgElement(man, "circle", { cx: x, cy: y, r: Board.CELL * 0.44 });
    // Both sides use the solid figurines, coloured by the style sheet. U+FE0E keeps the pawn from becoming an emoji.
    const figurine = this.isLined ? figurines[letter] : `${figurines[letter.toLowerCase()]}\uFE0E`;
    svgElement(man, "text", { x, y }, this.hasFont ? figurine : letter.toUpperCase());
  }
}
