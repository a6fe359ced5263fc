// Lets the pointer and the keyboard reach the cells of a drawing. A cell is `{column, row}`, from
// the top left of the screen.

export const CELL = 100;

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// A pointer that moves less than this, in the drawing's units, has only clicked.
const DRAG_DISTANCE = 12;

const clamp = (value, count) => Math.max(0, Math.min(count - 1, value));

export class Grid {
  /**
   * `press(cell)` is a click or Enter, and `describe(cell)` its words for a screen reader. Where
   * `grab(cell)` is true, a drag from there goes to `drag(point)` and then `drop(cell or null)`.
   */
  constructor(element, { columns = 8, rows = 8, cellHeight = CELL, ...handlers }) {
    Object.assign(this, { element, columns, rows, cellHeight, handlers });
    this.focused = { column: (columns - 1) >> 1, row: rows >> 1 };
    this.cursor = svg("rect", { class: "key-cursor", width: CELL - 8, height: cellHeight - 8, rx: 8 });
    this.moveCursor(0, 0);
    const label = "Board. The arrow keys move, and Enter chooses.";
    fill(
      element,
      {
        tabindex: 0,
        role: "application",
        "aria-roledescription": label,
        keydown: (event) => this.pressKey(event),
        // After a click on the board, the arrows should still step through the game.
        mousedown: (event) => {
          event.preventDefault();
          element.closest(".screen").focus({ preventScroll: true });
        },
        pointerdown: (event) => this.pointerDown(event),
        pointermove: (event) => this.pointerMove(event),
        pointerup: (event) => this.pointerUp(event, this.cellAt(event)),
        pointercancel: (event) => this.pointerUp(event, null),
      },
      [this.cursor],
    );
  }

  pointAt({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM().inverse());
  }

  cellAt(event) {
    const { x, y } = this.pointAt(event);
    const [column, row] = [Math.floor(x / CELL), Math.floor(y / this.cellHeight)];
    return column === clamp(column, this.columns) && row === clamp(row, this.rows) ? { column, row } : null;
  }

  pointerDown(event) {
    const cell = this.cellAt(event);
    if (event.button !== 0 || !event.isPrimary || !cell) return;
    this.held = { cell, start: this.pointAt(event), canDrag: this.handlers.grab?.(cell), isDragging: false };
    this.element.setPointerCapture(event.pointerId);
  }

  pointerMove(event) {
    const { held } = this;
    if (!held?.canDrag || !event.isPrimary) return;
    const point = this.pointAt(event);
    held.isDragging ||= Math.hypot(point.x - held.start.x, point.y - held.start.y) > DRAG_DISTANCE;
    if (held.isDragging) this.handlers.drag(point);
  }

  pointerUp(event, cell) {
    const { held } = this;
    if (!held || !event.isPrimary) return;
    this.held = null;
    if (held.isDragging) this.handlers.drop(cell);
    else if (cell?.column === held.cell.column && cell.row === held.cell.row) this.handlers.press(cell);
  }

  moveCursor(right, down) {
    const { column, row } = this.focused;
    this.focused = { column: clamp(column + right, this.columns), row: clamp(row + down, this.rows) };
    this.cursor.setAttribute("x", this.focused.column * CELL + 4);
    this.cursor.setAttribute("y", this.focused.row * this.cellHeight + 4);
  }

  pressKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) this.moveCursor(...ARROWS[event.key]);
    else if (event.key === "Enter" || event.key === " ") this.handlers.press(this.focused);
    else if (event.key === "Escape") this.handlers.cancel?.();
    else return;
    event.preventDefault();
    byId("announcer").textContent = this.handlers.describe(this.focused);
  }
}
