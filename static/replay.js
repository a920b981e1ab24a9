// Shows a recorded round on a canvas.

import { find } from "./dom.js";
import { EXECUTED_BY, Recording, UNTOUCHED, WRITTEN_BY } from "./recording.js";

const WARRIOR_COLOURS = ["#56b4e9", "#e69f00"];
/** How each mark is drawn. The inset is a share of the cell's side, so a write is a smaller square. */
const MARK_STYLES = [
  { mark: UNTOUCHED, colour: "#232a34", inset: 1 / 16 },
  { mark: WRITTEN_BY[0], colour: WARRIOR_COLOURS[0], inset: 1 / 4 },
  { mark: WRITTEN_BY[1], colour: WARRIOR_COLOURS[1], inset: 1 / 4 },
  { mark: EXECUTED_BY[0], colour: WARRIOR_COLOURS[0], inset: 1 / 16 },
  { mark: EXECUTED_BY[1], colour: WARRIOR_COLOURS[1], inset: 1 / 16 },
];
const CANVAS_WIDTH = 1000;
const MIN_CELL_SIDE = 4;
/** How many cells are listed before the one in focus, and how many after it. */
const NEIGHBOURS = 6;

const replay = find("#replay", HTMLElement);
const canvas = find("canvas", HTMLCanvasElement);
const slider = find("#turn", HTMLInputElement);
const addressInput = find("#address", HTMLInputElement);
const playButton = find("#play", HTMLButtonElement);
const status = find("#status", HTMLElement);

/** The core on the canvas, with a square for each cell. */
class CoreGrid {
  /** @param {number} coreSize */
  constructor(coreSize) {
    this.coreSize = coreSize;
    // The grid is about half as wide again as it is high, and its rows start at multiples of ten.
    this.columns = Math.ceil(Math.sqrt(coreSize * 1.5) / 10) * 10;
    this.side = Math.max(MIN_CELL_SIDE, Math.floor(CANVAS_WIDTH / this.columns));
    canvas.width = this.columns * this.side;
    canvas.height = Math.ceil(coreSize / this.columns) * this.side;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * @param {number} address
   * @param {number} inset a share of the cell's side
   * @returns {[x: number, y: number, width: number, height: number]}
   */
  square(address, inset) {
    const margin = inset * this.side;
    const x = (address % this.columns) * this.side + margin;
    const y = Math.floor(address / this.columns) * this.side + margin;
    const side = this.side - 2 * margin;
    return [x, y, side, side];
  }

  /**
   * @param {Uint8Array} marks
   * @param {number} focus the address of the cell that gets an outline
   */
  draw(marks, focus) {
    this.context.clearRect(0, 0, canvas.width, canvas.height);
    for (const { mark, colour, inset } of MARK_STYLES) {
      this.context.fillStyle = colour;
      for (let address = 0; address < marks.length; address++) {
        if (marks[address] === mark) this.context.fillRect(...this.square(address, inset));
      }
    }
    this.context.strokeStyle = "#fff";
    this.context.lineWidth = 2;
    this.context.strokeRect(...this.square(focus, 0));
  }

  /** @param {MouseEvent} click */
  addressAt(click) {
    // The canvas is scaled to fit the page, by the same factor in both directions.
    const column = Math.floor((click.offsetX / canvas.clientWidth) * this.columns);
    const row = Math.floor((click.offsetY / canvas.clientWidth) * this.columns);
    return Math.min(row * this.columns + column, this.coreSize - 1);
  }
}

/** Moves through a round, and keeps the page in step with it. */
class Player {
  /** The pending animation frame, or 0 while the player is paused. */
  frame = 0;

  /** @param {Recording} round */
  constructor(round) {
    this.round = round;
    this.grid = new CoreGrid(round.coreSize);
  }

  /** @param {number} turn */
  showTurn(turn) {
    this.round.seek(Math.max(0, Math.floor(turn)));
    slider.value = String(this.round.turn);
    const focus = addressInFocus(this.round);
    this.grid.draw(this.round.marks, focus);
    showStatus(this.round);
    listCellsAround(this.round, focus);
  }

  /** @param {number} turn */
  jumpTo(turn) {
    this.pause();
    this.showTurn(turn);
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    playButton.textContent = "Play";
  }

  playOrPause() {
    if (this.frame) {
      this.pause();
      return;
    }
    playButton.textContent = "Pause";
    const firstTurn = this.round.isOver ? 0 : this.round.turn;
    this.playFrom(firstTurn, performance.now());
  }

  /**
   * @param {number} turn with its fraction, since at a low speed one turn lasts many frames
   * @param {number} time when that turn was reached, in milliseconds
   */
  playFrom(turn, time) {
    this.frame = requestAnimationFrame((now) => {
      const seconds = Math.max(0, now - time) / 1000;
      const turnsPerSecond = Number(find("#speed", HTMLSelectElement).value);
      const reached = turn + seconds * turnsPerSecond;
      this.showTurn(reached);
      if (this.round.isOver) this.pause();
      else this.playFrom(reached, now);
    });
  }
}

/**
 * The address that the reader has picked, or else that of the next instruction.
 * @param {Recording} round
 */
function addressInFocus(round) {
  if (addressInput.value === "") return round.nextAddress ?? 0;
  return Math.abs(Math.floor(addressInput.valueAsNumber)) % round.coreSize;
}

/** @param {Recording} round at its last turn */
function ending(round) {
  if (round.processes.includes(0)) {
    const survivor = round.processes.findIndex((count) => count > 0);
    const name = find(`.side${survivor} dt`, HTMLElement).textContent;
    return `${name} wins`;
  }
  const turnsOfATie = 2 * Number(replay.dataset.cycles);
  return round.turns < turnsOfATie ? "the recording stops here, but the round went on" : "a tie";
}

/** @param {Recording} round */
function showStatus(round) {
  const progress = `Turn ${round.turn} of ${round.turns}`;
  status.textContent = round.isOver ? `${progress}: ${ending(round)}` : progress;
  for (const [warrior, count] of round.processes.entries()) {
    const noun = count === 1 ? "process" : "processes";
    find(`#processes${warrior}`, HTMLElement).textContent = `${count} ${noun}`;
  }
}

/**
 * @param {Recording} round
 * @param {number} focus
 */
function listCellsAround(round, focus) {
  const lines = [];
  for (let offset = -NEIGHBOURS; offset <= NEIGHBOURS; offset++) {
    // Whole cores are added because `%` keeps the sign of a negative number.
    const address = (focus + offset + NEIGHBOURS * round.coreSize) % round.coreSize;
    const pointer = address === round.nextAddress ? ">" : " ";
    lines.push(`${pointer}${String(address).padStart(5)}  ${round.instruction(address)}`);
  }
  find("#cells", HTMLElement).textContent = lines.join("\n");
}

/** @param {Recording} round */
function start(round) {
  const player = new Player(round);
  slider.max = String(round.turns);
  playButton.addEventListener("click", () => player.playOrPause());
  find("#step", HTMLButtonElement).addEventListener("click", () => player.jumpTo(round.turn + 1));
  find("#back", HTMLButtonElement).addEventListener("click", () => player.jumpTo(round.turn - 1));
  slider.addEventListener("input", () => player.jumpTo(slider.valueAsNumber));
  addressInput.addEventListener("input", () => player.showTurn(round.turn));
  canvas.addEventListener("click", (click) => {
    addressInput.value = String(player.grid.addressAt(click));
    player.showTurn(round.turn);
  });
  player.showTurn(0);
}

async function load() {
  const answer = await fetch(replay.dataset.recording ?? "");
  if (answer.ok) {
    start(new Recording(await answer.arrayBuffer()));
  } else {
    const { error } = await answer.json();
    status.textContent = `The replay could not be loaded. ${error}`;
  }
}

load().catch(() => {
  status.textContent = "The replay could not be loaded: the server cannot be reached. Reload to try again.";
});
