// The score over a game, from Black's side. A click or a drag chooses a position.
"use strict";

class ScoreGraph {
  static MARGIN = 8;
  // The scale is near linear up to this score, and flattens towards a won game.
  static KNEE = 90;

  /** `onSelect` is called with the index of the point chosen. */
  constructor(parent, { onSelect = () => {}, sides = ["Black", "White"] } = {}) {
    this.points = [];
    this.current = 0;
    this.sides = sides;
    const choose = (event) => {
      if (event.buttons === 1 && this.points.length) onSelect(this.indexAt(event.clientX));
    };
    this.element = svg("svg", { class: "graph", role: "img", "aria-label": "Score graph", pointerdown: choose, pointermove: choose });
    parent.append(this.element);
    new ResizeObserver(() => this.draw()).observe(parent);
  }

  /** A score, in which a man is 100, as a lead from -1 to 1. */
  static squash(score) {
    return score / (Math.abs(score) + ScoreGraph.KNEE);
  }

  /** A point is `{lead, mark}`: Black's lead from -1 to 1, or null, and a verdict to mark. */
  show(points, current = this.current) {
    this.points = points;
    this.current = current;
    this.draw();
  }

  select(index) {
    this.current = index;
    for (const name of ["x1", "x2"]) this.cursor?.setAttribute(name, this.x(index));
  }

  x(index) {
    const { MARGIN } = ScoreGraph;
    return MARGIN + ((this.width - 2 * MARGIN) * index) / Math.max(1, this.points.length - 1);
  }

  y(lead) {
    return this.height / 2 - (this.height / 2 - ScoreGraph.MARGIN) * lead;
  }

  indexAt(clientX) {
    const offset = clientX - this.element.getBoundingClientRect().left - this.x(0);
    return Math.max(0, Math.min(this.points.length - 1, Math.round(offset / (this.x(1) - this.x(0)))));
  }

  draw() {
    ({ width: this.width, height: this.height } = this.element.getBoundingClientRect());
    if (!this.width) return;
    const { width, height } = this;
    const known = this.points
      .map((point, index) => ({ ...point, x: this.x(index), y: this.y(point.lead) }))
      .filter((point) => point.lead != null);
    const curve = known.map(({ x, y }) => `${x},${y}`).join(" ");
    const area = known.length ? `${known[0].x},${height / 2} ${curve} ${known.at(-1).x},${height / 2}` : "";
    // A nested svg clips the area to one side of the middle line.
    const half = (name, top) =>
      svg(
        "svg",
        { y: top, width, height: height / 2, viewBox: `0 ${top} ${width} ${height / 2}` },
        svg("polygon", { class: name, points: area }),
      );
    const rule = (lead) => svg("line", { class: lead ? "grid" : "grid level", x2: width, y1: this.y(lead), y2: this.y(lead) });
    this.cursor = svg("line", { class: "cursor", y2: height });
    this.element.replaceChildren(
      half("black-lead", 0),
      half("white-lead", height / 2),
      ...[0.5, 0, -0.5].map(rule),
      svg("text", { x: 14, y: 16 }, `${this.sides[0]} ahead`),
      svg("text", { x: 14, y: height - 8 }, `${this.sides[1]} ahead`),
      svg("polyline", { class: "curve", points: curve }),
      this.cursor,
      ...known.filter(({ mark }) => mark).map(({ x, y, mark }) => svg("circle", { class: `mark ${mark}`, cx: x, cy: y, r: 5 })),
    );
    this.select(this.current);
  }
}
