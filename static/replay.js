// Shows a recorded round on a canvas.

import { find } from "./dom.js";
import { Recording } from "./recording.js";

const COLOURS = ["#56b4e9", "#e69f00"];
const replay = find("#replay", HTMLElement);
const canvas = find("canvas", HTMLCanvasElement);
const slider = find("#turn", HTMLInputElement);
const address = find("#address", HTMLInputElement);
const play = find("#play", HTMLButtonElement);
const status = find("#status", HTMLElement);

/** @param {Recording} round */
function show(round) {
  const columns = Math.ceil(Math.sqrt(round.size * 1.5) / 10) * 10;
  const side = Math.max(4, Math.floor(1000 / columns));
  canvas.width = columns * side;
  canvas.height = Math.ceil(round.size / columns) * side;
  slider.max = String(round.turns);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  let frame = 0;

  /**
   * @param {number} cell
   * @param {number} inset
   * @returns {[number, number, number, number]}
   */
  function square(cell, inset) {
    return [(cell % columns) * side + inset, Math.floor(cell / columns) * side + inset, side - 2 * inset, side - 2 * inset];
  }

  /** @param {number} turn */
  function go(turn) {
    round.seek(Math.max(0, Math.floor(turn)));
    slider.value = String(round.turn);
    pen.clearRect(0, 0, canvas.width, canvas.height);
    for (const mark of [0, 1, 2, 3, 4]) {
      pen.fillStyle = mark ? COLOURS[(mark - 1) % 2] : "#232a34";
      const inset = mark === 1 || mark === 2 ? side / 4 : side / 16;
      round.marks.forEach((found, cell) => found === mark && pen.fillRect(...square(cell, inset)));
    }
    const picked = address.value === "" ? undefined : Math.abs(Math.floor(address.valueAsNumber)) % round.size;
    const focus = picked ?? round.next ?? 0;
    pen.strokeStyle = "#fff";
    pen.lineWidth = 2;
    pen.strokeRect(...square(focus, 0));
    describe(round, focus);
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = 0;
    play.textContent = "Play";
  }

  play.addEventListener("click", () => {
    if (frame) return pause();
    play.textContent = "Pause";
    let [turn, then] = [round.next === undefined ? 0 : round.turn, performance.now()];
    frame = requestAnimationFrame(function advance(now) {
      turn += (Math.max(0, now - then) / 1000) * Number(find("#speed", HTMLSelectElement).value);
      then = now;
      go(turn);
      if (round.next === undefined) pause();
      else frame = requestAnimationFrame(advance);
    });
  });
  const jump = (/** @type {number} */ turn) => (pause(), go(turn));
  find("#step", HTMLButtonElement).addEventListener("click", () => jump(round.turn + 1));
  find("#back", HTMLButtonElement).addEventListener("click", () => jump(round.turn - 1));
  slider.addEventListener("input", () => jump(slider.valueAsNumber));
  address.addEventListener("input", () => go(round.turn));
  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    const [column, row] = [offsetX, offsetY].map((offset) => Math.floor((offset / canvas.clientWidth) * columns));
    address.value = String(Math.min(row * columns + column, round.size - 1));
    go(round.turn);
  });
  go(0);
}

/** @param {Recording} round at its last turn */
function ending(round) {
  if (round.processes.includes(0)) {
    const survivor = round.processes.findIndex((count) => count > 0);
    return `${find(`.side${survivor} dt`, HTMLElement).textContent} wins`;
  }
  const isCut = round.turns < 2 * Number(replay.dataset.cycles);
  return isCut ? "the recording stops here, but the round went on" : "a tie";
}

/**
 * @param {Recording} round
 * @param {number} focus the cell whose neighbours are listed
 */
function describe(round, focus) {
  status.textContent = `Turn ${round.turn} of ${round.turns}${round.next === undefined ? `: ${ending(round)}` : ""}`;
  round.processes.forEach((count, warrior) => {
    find(`#processes${warrior}`, HTMLElement).textContent = `${count} ${count === 1 ? "process" : "processes"}`;
  });
  const cells = Array.from({ length: 13 }, (_, row) => (focus + row - 6 + 6 * round.size) % round.size);
  const line = (/** @type {number} */ cell) => `${cell === round.next ? ">" : " "}${String(cell).padStart(5)}  ${round.instruction(cell)}`;
  find("#cells", HTMLElement).textContent = cells.map(line).join("\n");
}

async function load() {
  const answer = await fetch(replay.dataset.recording ?? "");
  if (answer.ok) return show(new Recording(await answer.arrayBuffer()));
  status.textContent = `The replay could not be loaded. ${(await answer.json()).error}`;
}

load().catch(() => (status.textContent = "The replay could not be loaded: the server cannot be reached. Reload to try again."));
