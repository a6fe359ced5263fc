// Starts the page, and leads from one screen to another.

import { ask } from "./api.js";
import { Editor } from "./editor.js";
import { Exchange } from "./exchange.js";
import { Game } from "./game.js";
import { GameScreen } from "./game-screen.js";
import { Home } from "./home.js";
import { boardOf } from "./menu.js";
import { confirmed, onClicks, showScreen } from "./page.js";
import { showRules } from "./rules.js";
import { recall, remember } from "./storage.js";

const home = new Home({ start: (choices) => startOrExplain(choices) });
const editor = new Editor();
const gameScreen = new GameScreen({
  // Against the engine, an analysis left on from the last game would give the moves away.
  playAgain: (game) => start(game.choices ?? sameStart(game), game.analysing && game.engine === null),
});
const exchange = new Exchange({ load: (record) => open({ ...record, ply: 0, analysing: true }) });

function goHome() {
  gameScreen.close();
  remember("screen", "home", { thisTabOnly: true });
  home.show({ canContinue: recall("game")?.moves?.length > 0 });
}

function show(game) {
  remember("screen", "game", { thisTabOnly: true });
  showScreen("game");
  gameScreen.open(game);
}

async function open(saved) {
  show(await Game.open(saved));
}

function sameStart({ game, fen, level, engine }) {
  return { game, fen, level, side: engine === null ? "both" : String(1 - engine) };
}

/** `choices` are the home screen's, with a `fen` once a position has been set up by hand. */
async function start(choices, analysing = false) {
  const { game, fen, level, side } = choices;
  if (choices.start === "by-hand" && !fen) {
    const edited = await editor.edit();
    return edited ? start({ ...choices, fen: edited }, analysing) : goHome();
  }
  const dealt = fen ? { game, fen, moves: [] } : await ask("start", choices);
  await open({
    ...dealt,
    choices,
    level,
    analysing,
    givenPlies: dealt.moves.length,
    engine: side === "both" ? null : 1 - Number(side),
    flipped: boardOf(game).HAS_HOME_SIDES && side !== "1" && !(analysing && side === "both"),
  });
}

function startOrExplain(choices, analysing) {
  return start(choices, analysing).catch((error) => home.explain(error));
}

async function resume() {
  try {
    await open(recall("game"));
  } catch (error) {
    goHome();
    home.explain(new Error(`The saved game cannot be opened. ${error.message}`));
  }
}

async function leave() {
  const text = "You can continue it from the home screen, until you start another.";
  if (!gameScreen.game.isUnderWay || (await confirmed("Leave this game?", text, "Leave"))) goHome();
}

async function editPosition() {
  const { game } = gameScreen;
  gameScreen.close();
  const fen = await editor.edit(game.position.fen);
  if (fen) await start({ ...sameStart(game), fen }, game.analysing);
  else show(game);
}

/** The engine takes the side that is not to move, or gives its side up. */
function changeOpponent() {
  const { game } = gameScreen;
  const isJoining = game.engine === null;
  const engine = isJoining ? 1 - game.position.turn : null;
  Object.assign(game, { engine, level: home.choices.level, choices: null });
  if (isJoining) Object.assign(game, { analysing: false, flipped: boardOf(game.game).HAS_HOME_SIDES && engine === 1 });
  gameScreen.open(game);
}

async function quit() {
  if (!(await confirmed("Quit Crownhead?", "This stops the engine, for every tab that is open.", "Quit"))) return;
  // No answer means that it has stopped already.
  await ask("quit").catch(() => {});
  showScreen("stopped");
}

onClicks({
  continue: resume,
  analyse: () => startOrExplain({ ...home.choices, side: "both" }, true),
  "how-to-play": () => showRules(home.choices.game),
  quit,
  leave,
  edit: editPosition,
  opponent: changeOpponent,
  "game-rules": () => showRules(gameScreen.game.game),
  "open-import": () => exchange.showImport(gameScreen.game),
  "open-export": () => exchange.showExport(gameScreen.game, gameScreen.playerNames()),
});

if (recall("screen") === "game") await resume();
else goHome();
