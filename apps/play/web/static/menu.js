// What the server offers: its games, levels and board sizes.

import { ask } from "./api.js";

export const menu = await ask("menu");
