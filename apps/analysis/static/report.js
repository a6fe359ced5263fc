// The analysis report. Step n shows the position after n moves, and the verdict on the last of them.
"use strict";

const VERDICT_NAMES = { forced: "Forced", ballot: "Ballot", only: "Only move", inaccuracy: "Inaccuracy", mistake: "Mistake", blunder: "Blunder" };
const ERRORS = ["inaccuracy", "mistake", "blunder"];
// Each with its heading on a phone.
const PLAYER_COLUMNS = [
  ["Player", "Player"], ["Games", "Games"], ["Moves", ""], ["Best moves", "Best"], ["Fine moves", "!"],
  ["Inaccuracies", "?!"], ["Mistakes", "?"], ["Blunders", "??"], ["Average cost", "Cost"],
];

const dataElements = (kind) => [...document.querySelectorAll(`script.${kind}`)];
const read = (element) => JSON.parse(element.textContent);
const percent = (share, places = 0) => `${(100 * share).toFixed(places)}%`;
const playedIn = (position) => position.candidates.find(({ move }) => move === position.played);
const moveName = (position) => `${position.number} ${position.played}${position.mark}`;

function playerTable(players, withGames) {
  const count = (value, verdict) => html("td", { class: value > 0 && verdict }, String(value));
  const heading = ([name, short]) => html("th", { scope: "col", title: name }, html("span", { class: "long" }, name), html("span", { class: "short" }, short));
  const rows = players.map((player) => {
    const choices = player.moves - player.forced - player.balloted;
    return html(
      "tr",
      {},
      html("td", { title: player.name }, player.name),
      withGames && count(player.games),
      html("td", {}, html("span", { class: "long" }, String(player.moves))),
      html("td", {}, choices ? percent(player.best / choices) : ""),
      count(player.finds, "only"),
      count(player.inaccuracies, "inaccuracy"),
      count(player.mistakes, "mistake"),
      count(player.blunders, "blunder"),
      html("td", {}, percent(player.average_cost, 1)),
    );
  });
  const header = html("tr", {}, PLAYER_COLUMNS.filter(([name]) => withGames || name !== "Games").map(heading));
  return html("table", {}, html("thead", {}, header), html("tbody", {}, rows));
}

/** The checkers position after a legal move, which names every square that it lands on. */
function fenAfter(fen, move) {
  const pieces = CheckersBoard.readFen(fen);
  const path = CheckersBoard.path(move);
  const { color, king } = pieces.get(path[0]);
  pieces.delete(path[0]);
  for (let hop = 1; move.includes("x") && hop < path.length; hop++) {
    const isShiftedRow = Math.floor((path[hop] - 1) / 4) % 2 === 0;
    pieces.delete((path[hop - 1] + path[hop] + (isShiftedRow ? 1 : -1)) / 2);
  }
  const end = path.at(-1);
  pieces.set(end, { color, king: king || (color === "black" ? end > 28 : end < 5) });
  return CheckersBoard.writeFen(color === "black" ? "W" : "B", pieces);
}

class Report {
  constructor(games) {
    this.games = games;
    this.board = new CheckersBoard(byId("board"));
    this.graph = new ScoreGraph(byId("graph"), { onSelect: (step) => this.goTo(step) });
    const actions = {
      first: () => this.goTo(0),
      back: () => this.stepBy(-1),
      forward: () => this.stepBy(1),
      last: () => this.stepBy(Infinity),
      resume: () => this.goTo(this.step),
      flip: () => this.flip(),
      "previous-game": () => this.open(this.index - 1),
      "next-game": () => this.open(this.index + 1),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", Escape: "resume", f: "flip", p: "previous-game", n: "next-game" };
    addEventListener("keydown", (event) => {
      if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.target === byId("games") && !event.key.startsWith("Arrow")) return;
      event.preventDefault();
      actions[keys[event.key]]();
    });
    byId("games").addEventListener("change", (event) => this.open(event.target.selectedIndex));
    addEventListener("hashchange", () => this.followAddress());
    this.followAddress();
  }

  /** The address ends in `#game.step`, and in `b` before that move, so that a reload or a link keeps its place. */
  followAddress() {
    const [game, step] = location.hash.slice(1).split(".").map((part) => parseInt(part, 10));
    const isBefore = location.hash.endsWith("b");
    this.open((game || 1) - 1, step || 0);
    if (isBefore) this.showChoice(this.step);
  }

  open(index, step = 0) {
    this.index = Math.max(0, Math.min(index, this.games.length - 1));
    const game = (this.game = read(this.games[this.index]));
    this.played = game.positions.filter((position) => position.played);
    document.title = `${game.title} · Crownhead analysis`;
    byId("games").selectedIndex = this.index;
    byId("previous-game").disabled = this.index === 0;
    byId("next-game").disabled = this.index === this.games.length - 1;
    byId("title").textContent = byId("title").title = game.title;
    byId("details").textContent = byId("details").title = game.details.join(" · ");
    byId("legend").textContent = game.legend;
    byId("build").textContent = game.build ?? "";
    for (const section of document.querySelectorAll(".with-moves")) section.hidden = !this.played.length;
    this.isPicture = "picture" in game.frames[0];
    this.board.element.toggleAttribute("hidden", this.isPicture);
    byId("picture").hidden = !this.isPicture;
    byId("flip").disabled = this.isPicture;
    byId("players").replaceChildren(playerTable(game.players, false));
    this.drawSeats();
    this.drawMoves();
    this.drawTurningPoints();
    this.drawGraph();
    this.step = NaN;
    this.goTo(step);
  }

  /** The position whose moves are listed: before the move just played, or at the start. */
  get place() {
    return Math.max(0, this.step - 1);
  }

  /** Along the line that is open, or else the game. A lone position has its best line for a game. */
  stepBy(plies) {
    if (this.line?.plies === 0) this.goTo(plies > 0 ? this.place + plies : this.place - 1);
    else if (this.line) this.follow(this.line.rank, this.line.plies + plies);
    else if (this.played.length) this.goTo(this.step + plies);
    else if (plies > 0) this.follow(0, plies);
  }

  /** Show the position so many plies into the line of a candidate. */
  follow(rank, wanted) {
    const moves = this.game.positions[this.place].candidates[rank]?.line;
    if (!moves || this.isPicture) return this.goTo(this.step);
    if (wanted < 1) return this.showChoice(this.step);
    const plies = Math.min(wanted, moves.length);
    const isNext = plies === (this.line?.rank === rank ? this.line.plies : 0) + 1 && (plies > 1 || this.step === 0 || this.line?.plies === 0);
    this.line = { rank, plies };
    const fen = moves.slice(0, plies).reduce(fenAfter, this.game.frames[this.place].fen);
    if (isNext) this.board.play(moves[plies - 1], fen);
    else this.board.show(fen, { lastMove: moves[plies - 1] });
    byId("fen").textContent = fen;
    this.drawControls(true, plies < moves.length);
  }

  /** The verdict on a move, with the board as it stood when the move was chosen. */
  showChoice(step) {
    this.goTo(step);
    if (!this.step) return;
    this.line = { rank: 0, plies: 0 };
    this.drawBoard(this.place, false);
    this.drawControls(this.place > 0, true);
    history.replaceState(null, "", `#${this.index + 1}.${this.step}b`);
  }

  drawControls(canGoBack, canGoOn) {
    byId("first").disabled = byId("back").disabled = !canGoBack;
    byId("last").disabled = byId("forward").disabled = !canGoOn;
    byId("resume").disabled = !this.line || !this.played.length;
    byId("verdict").querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (this.line?.plies) this.lineButtons[this.line.rank][this.line.plies - 1].setAttribute("aria-current", "step");
  }

  goTo(wanted) {
    const step = Math.max(0, Math.min(wanted, this.played.length));
    if (step === this.step && !this.line) return;
    const isNext = step === this.step + 1 && !this.line;
    this.step = step;
    this.line = null;
    this.drawBoard(step, isNext);
    this.drawVerdict();
    this.graph.select(step);
    this.drawControls(step > 0, this.played.length ? step < this.played.length : this.lineButtons.length > 0);
    const list = byId("moves");
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.moveButtons[step - 1];
    current?.setAttribute("aria-current", "step");
    list.scrollTop = current ? current.offsetTop - (list.clientHeight - current.offsetHeight) / 2 : 0;
    history.replaceState(null, "", `#${this.index + 1}.${step}`);
  }

  flip() {
    this.board.flip();
    this.drawSeats();
  }

  drawSeats() {
    ["top-seat", "bottom-seat"].forEach((id, place) => {
      const side = this.board.flipped ? 1 - place : place;
      const parts = [html("span", { class: `disc side-${side}` }), html("span", {}, this.game.names[side])];
      byId(id).replaceChildren(...(this.isPicture || !this.played.length ? [] : parts));
    });
  }

  /** Arrows are of moves yet to be made: an error that comes next, and what was better. */
  drawBoard(step, animate) {
    const { fen, caption, picture } = this.game.frames[step];
    byId("fen").textContent = caption;
    if (this.isPicture) {
      byId("picture").src = `data:image/svg+xml,${encodeURIComponent(picture)}`;
      return;
    }
    const [last, next] = [this.played[step - 1], this.played[step]];
    const best = (next ?? this.game.positions[0]).candidates[0];
    let arrows = best && !this.played.length ? [{ move: best.move }] : [];
    if (ERRORS.includes(next?.verdict) || step === this.game.decision?.place) arrows = [{ move: next.played, kind: next.verdict }, { move: best.move }];
    if (animate) this.board.play(last.played, fen, { arrows });
    else this.board.show(fen, { lastMove: last?.played, arrows });
  }

  drawVerdict() {
    const { game } = this;
    const last = this.played[this.step - 1];
    const position = last ?? game.positions[0];
    const side = game.sides[position.side];
    const comment = last ? last.comment : game.comment;
    const isBest = position.candidates[0]?.move === position.played;
    const verdict = VERDICT_NAMES[position.verdict] ?? (last && (isBest ? "Best" : "Good"));
    const opening = position.candidates.length ? `${side} to move` : "The game is over";
    const headline = html(
      "div",
      { class: "headline" },
      last ? moveName(last) : opening,
      (last || !this.played.length) && verdict && html("span", { class: `badge ${position.verdict}` }, verdict),
      html("small", {}, last?.cost >= 0.005 ? `${side} gives away ${percent(last.cost)}` : `Scores for ${side}`),
    );
    byId("verdict").replaceChildren(headline, this.candidateRows(position, Boolean(last)));
    byId("verdict").scrollTop = 0;
    if (comment) byId("verdict").append(html("p", { class: "comment" }, comment));
  }

  candidateRows({ candidates, played }, isPlayed) {
    const shown = isPlayed || !played ? candidates : candidates.slice(0, 1);
    const role = (move, rank) => (isPlayed && move === played ? "Played" : rank ? "" : "Best");
    const button = (move, ply, rank) =>
      this.isPicture ? html("span", {}, move) : html("button", { class: "step", tabindex: ply && -1, click: () => this.follow(rank, ply + 1) }, move);
    this.lineButtons = shown.map(({ line }, rank) => line.map((move, ply) => button(move, ply, rank)));
    const cells = shown.flatMap(({ move, value }, rank) => {
      const [first, ...rest] = this.lineButtons[rank];
      return [html("span", { class: "role" }, role(move, rank)), html("b", {}, first), html("span", { class: "value" }, value), html("span", { class: "line" }, rest.flatMap((step) => [step, " "]))];
    });
    return html("div", { class: "candidates" }, cells);
  }

  drawMoves() {
    this.moveButtons = this.played.map((position, place) =>
      html(
        "button",
        { class: `move side-${position.side} ${position.mark && position.verdict}`, tabindex: -1, click: () => this.goTo(place + 1) },
        position.played + position.mark,
        html("small", {}, playedIn(position).value),
      ),
    );
    const cells = this.played.flatMap(({ side, number }, place) => {
      const continuesRow = side === 1 && this.played[place - 1]?.side === 0;
      return [!continuesRow && html("span", { class: "count" }, `${parseInt(number, 10)}.`), this.moveButtons[place]];
    });
    byId("moves").replaceChildren(...cells.filter(Boolean));
  }

  drawTurningPoints() {
    const { turningPoints, decision } = this.game;
    const places = new Set([...(decision ? [decision.place] : []), ...turningPoints]);
    const rows = [...places].map((place) => {
      const position = this.played[place];
      const [best] = position.candidates;
      return html(
        "button",
        { class: `turning-point ${position.verdict}`, click: () => this.showChoice(place + 1) },
        html("b", {}, moveName(position)),
        place === decision?.place ? `Decided the game: ${decision.text}` : `${playedIn(position).value}, where ${best.move} gives ${best.value}`,
      );
    });
    byId("turning-points").replaceChildren(...(rows.length ? rows : [html("p", {}, "No single move turned this game.")]));
  }

  drawGraph() {
    const forBlack = ({ side }, chances) => (side ? -1 : 1) * (2 * chances - 1);
    const { positions, sides } = this.game;
    const points = this.played.map((position) => ({
      lead: forBlack(position, playedIn(position).chances),
      mark: ERRORS.includes(position.verdict) && position.verdict,
    }));
    this.graph.sides = sides;
    this.graph.show([{ lead: forBlack(positions[0], positions[0].chances) }, ...points], 0);
  }
}

function start() {
  const games = dataElements("game");
  const run = read(dataElements("run")[0]);
  byId("about").textContent = run.about;
  byId("chooser").hidden = games.length < 2;
  for (const label of dataElements("label")) byId("games").append(html("option", {}, read(label)));
  byId("all-games").hidden = games.length < 2 || !run.players.length;
  byId("all-players").append(playerTable(run.players, true));
  byId("skipped").hidden = !run.errors.length;
  for (const error of run.errors) byId("errors").append(html("li", {}, error));
  byId("game").hidden = !games.length;
  if (games.length) new Report(games);
}

start();
