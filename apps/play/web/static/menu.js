// What the server offers: its games, levels and board sizes.

import { ask } from "./api.js";
import { BOARDS } from "./boards/index.js";

export const menu = await ask("menu");

/** The class of the board that draws a game. */
export const boardOf = (game) => BOARDS[menu.games[game].board];
