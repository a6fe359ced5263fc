// Starts the page, and shows the screen that the address names.

import { ask } from "./api.js";
import { confirmed } from "./confirm.js";
import { DatabasesScreen } from "./databases.js";
import { Editor } from "./editor.js";
import { Loader, Saver } from "./exchange.js";
import { Game } from "./game.js";
import { GameScreen } from "./game-screen.js";
import { Home } from "./home.js";
import * as library from "./library.js";
import { ListScreen } from "./list-screen.js";
import { adoptReleased, playOn, startGame } from "./new-games.js";
import { go, Latest, onClicks, showScreen } from "./page.js";
import { showRules } from "./rules.js";
import { recall, remember } from "./storage.js";

const home = new Home({ start: (choices) => start(choices).catch(explainAtHome) });
const editor = new Editor({ start });
const gameScreen = new GameScreen({ playAgain: (game) => start(game.choices ?? sameStart(game)) });
const listScreen = new ListScreen();
const databases = new DatabasesScreen();
const loader = new Loader();
const saver = new Saver(() => gameScreen.render());
const routing = new Latest((error) => {
  history.replaceState(null, "", location.pathname);
  home.show();
  explainAtHome(new Error(`That cannot be opened. ${error.message}`));
});

const SCREENS = {
  game: showGame,
  collection: showCollection,
  position: (id, signal) => editor.show(id, signal),
  games: () => listScreen.show(),
  databases: () => databases.show(),
};

function explainAtHome(error) {
  home.explain(error);
}

function route() {
  const [screen, id] = location.hash.slice(1).split("/");
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  gameScreen.close();
  databases.close();
  // Until the next is ready, the screen that is being left must take no input.
  document.body.inert = true;
  routing.run(async (signal) => {
    try {
      await (Object.hasOwn(SCREENS, screen) ? SCREENS[screen](id, signal) : home.show());
    } finally {
      document.body.inert = signal.aborted && document.body.inert;
      if (document.activeElement === document.body) document.querySelector(".screen:not([hidden])")?.focus({ preventScroll: true });
    }
  });
}

async function showGame(id, signal) {
  const game = await Game.open(id);
  signal.throwIfAborted();
  remember("latest", id);
  gameScreen.open(game);
}

/** A collection is searched from a board of its own. */
async function showCollection(id, signal) {
  const { game } = (await library.load(id)).entry;
  const study = await startGame({ game, side: "both", isStudy: true });
  signal.throwIfAborted();
  history.replaceState(history.state, "", `#game/${study}`);
  gameScreen.collection.filter({ id });
  await showGame(study, signal);
  gameScreen.tabs.choose("collection");
}

function sameStart({ game, fen, level, engine, isPlaying }) {
  return { game, fen, level: level ?? home.choices.level, side: engine === null ? "both" : String(1 - engine), isStudy: !isPlaying };
}

async function start(choices) {
  if (choices.start === "by-hand" && !choices.fen) edit(choices);
  else go("game", await startGame(choices));
}

function edit(choices) {
  go("position", library.draft({ kind: "position", game: choices.game, fen: choices.fen ?? "", choices }));
}

/** The game that this tab had last, if it has a move; otherwise the one that was changed last. */
async function resume() {
  const games = (await library.list()).filter(({ kind }) => kind === "game");
  const game = games.find(({ id }) => id === recall("latest")) ?? games[0];
  if (game) go("game", game.id);
  else home.note("There is no game to continue yet.");
}

/** The engine gives its side up, takes it back where it left off, or starts a new game from here. */
async function changeOpponent() {
  const { game } = gameScreen;
  const canResume = game.engine === 1 - game.position.turn && game.current === game.end && !game.end.result;
  if (game.opponent === null && !canResume) return go("game", await playOn(game, game.level ?? home.choices.level));
  game.isPlaying = game.opponent === null;
  if (game.isPlaying) game.analysing = false;
  game.keep();
  gameScreen.open(game);
}

async function quit() {
  if (!(await confirmed("Quit Crownhead?", "This stops the engine, for every tab that is open. Your games are kept.", "Quit"))) return;
  await library.flush();
  // No answer means that it has stopped already.
  await ask("quit").catch(() => {});
  showScreen("stopped");
}

const following = new Latest(() => {});
Object.assign(library.listener, {
  onChange(id) {
    const { game } = gameScreen;
    if (!byId("list").hidden) listScreen.show();
    if (game?.id !== id || document.querySelector("dialog[open]")) return;
    following.run(async (signal) => {
      const [revision, changed] = [game.revision, await Game.open(id)];
      if (!signal.aborted && game === gameScreen.game && game.revision === revision) gameScreen.open(changed, { mayReply: false });
    });
  },
  onNotice(text) {
    byId("notice").textContent = text ?? "";
  },
});

for (const button of document.querySelectorAll("[data-go]")) button.addEventListener("click", () => go(...[button.dataset.go].filter(Boolean)));
onClicks({
  continue: () => resume().catch(explainAtHome),
  analyse: () => start({ ...home.choices, side: "both", isStudy: true }).catch(explainAtHome),
  "home-import": () => loader.show(home.choices.game),
  "how-to-play": () => showRules(home.choices.game),
  quit,
  edit: () => edit({ ...sameStart(gameScreen.game), fen: gameScreen.game.position.fen }),
  opponent: () => changeOpponent().catch((error) => gameScreen.say(error.message)),
  "game-rules": () => showRules(gameScreen.game.game),
  "open-import": () => loader.show(gameScreen.game.game),
  "open-export": () => saver.show(gameScreen.game),
  notice: () => library.listener.onNotice(null),
});
addEventListener("popstate", route);

try {
  const id = await adoptReleased();
  if (id) history.replaceState(null, "", `#game/${id}`);
} catch (error) {
  library.listener.onNotice(`The game that an earlier Crownhead saved cannot be opened. ${error.message}`);
}
library.flush();
route();
