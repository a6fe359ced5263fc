// The ways in which a game comes to be. Each resolves to its id.

import { ask } from "./api.js";
import { Game } from "./game.js";
import * as library from "./library.js";
import { boardOf, menu } from "./menu.js";
import { forget, recall, remember } from "./storage.js";

function withEngine(entry, engine, level) {
  const name = engine === null ? {} : { [["Black", "White"][engine]]: `Crownhead (${level})` };
  return { ...entry, tags: { ...entry.tags, ...name }, engine, level };
}

/** `choices` are the home screen's, perhaps with a `fen`, or with `isStudy` for analysis. */
export async function startGame(choices) {
  const { game, side, isStudy } = choices;
  const { goal, side: taskSide } = menu.games[game].starts[choices.start] ?? {};
  const engine = side === "both" || isStudy ? null : 1 - Number(side);
  const dealt = await ask("start", choices);
  if (isStudy && !menu.games[game].starts[choices.start]) dealt.tags.Event = "Analysis";
  // Against any less, a classic ending proves nothing.
  const entry = withEngine(dealt, engine, goal ? menu.fullStrength : choices.level);
  return library.draft({
    ...entry,
    isPlaying: !isStudy,
    choices: isStudy ? null : choices,
    givenPlies: dealt.steps.length - 1,
    task: goal && !isStudy ? { side: taskSide, goal } : null,
    flipped: boardOf(game).HAS_HOME_SIDES && side !== "1" && !isStudy,
  });
}

/** A game against the engine from the position on show. The game that it comes from stays as it is. */
export async function playOn(game, level) {
  const dealt = await ask("start", game.upTo());
  const engine = 1 - game.position.turn;
  const source = [game.names.some(Boolean) && game.names.map((name) => name || "?").join(" - "), game.title].filter(Boolean).join(", ");
  if (dealt.steps.length > 1) dealt.steps.at(-1).comment = `The moves up to here are from: ${source}.`;
  return library.draft({
    ...withEngine(dealt, engine, level),
    isPlaying: true,
    choices: { ...game.upTo(), level, side: String(1 - engine) },
    givenPlies: dealt.steps.length - 1,
    flipped: boardOf(game.game).HAS_HOME_SIDES && engine === 1,
  });
}

/** One game as the first release kept it: a line of `moves`, perhaps off a `mainLine` or a PDN `source`. */
async function adopt({ game: name = menu.usualGame, fen, moves, mainLine, source, engine = null, level = "medium", ...old }) {
  let id;
  if (source) {
    ({ id } = await ask(`import?game=${name}&partial=1`, new Blob([source])));
  } else {
    const entry = withEngine(await ask("start", { game: name, fen }), engine, level);
    if (old.title) entry.tags.Event = old.title;
    id = library.draft(entry);
  }
  const { choices = null, givenPlies = 0, flipped = false } = old;
  const isPlaying = engine !== null || !(source || old.analysing);
  const game = await Game.open(id);
  Object.assign(game, { engine, level, choices, givenPlies, flipped, isPlaying });
  for (const line of [mainLine?.moves, moves].filter(Boolean)) {
    game.goTo(game.root);
    await game.play(line);
  }
  while (game.current.ply > old.ply && old.ply !== null) game.goTo(game.current.parent);
  game.root.comment ||= old.comments?.[0];
  game.analysing = Boolean(old.analysing);
  await game.keep();
  return game.id;
}

/**
 * Moves into the list what the first release left in the browser, and in this tab if that differs.
 * Resolves to the id of the game that was on show, if any. Rejects, and leaves it, if it cannot.
 */
export async function adoptReleased() {
  let id, adopted;
  for (const where of ["browser", "tab"]) {
    const old = recall("game", where);
    if (old && JSON.stringify(old) !== adopted) [id, adopted] = [await adopt(old), JSON.stringify(old)];
    forget("game", where);
  }
  if (id) remember("latest", id);
  const wasOnShow = recall("screen") === "game";
  forget("screen");
  return wasOnShow && id;
}
