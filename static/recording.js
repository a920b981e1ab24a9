// Reads a round that the server has recorded, in the format that docs/api.md gives.
// It applies the writes that are listed, and knows nothing of Redcode's rules.

const OPCODES = "MOV ADD SUB MUL DIV MOD JMZ JMN DJN CMP SLT SPL DAT JMP SEQ SNE NOP LDP STP".split(" ");
const MODIFIERS = "A B AB BA F X I".split(" ");
const MODES = "#$@<>*{}";

/** The word of `DAT.F $0, $0`, which fills a new core. */
const EMPTY_WORD =
  (OPCODES.indexOf("DAT") << 9) | (MODIFIERS.indexOf("F") << 6) | (MODES.indexOf("$") << 3) | MODES.indexOf("$");

// How many 16-bit numbers each thing takes.
/** The core size, and the length of each warrior. */
const HEADER_LENGTH = 3;
/** The address that was executed, and flags. The turn's writes come after those. */
const TURN_HEAD_LENGTH = 2;
/** The word, the A-field and the B-field. */
const CELL_LENGTH = 3;
/** An address, and the cell that it now holds. */
const WRITE_LENGTH = 1 + CELL_LENGTH;

// A cell's mark says what last happened to it. There is one for each warrior.
export const UNTOUCHED = 0;
export const WRITTEN_BY = [1, 2];
export const EXECUTED_BY = [3, 4];

/** @param {number} flags those of a turn */
function readFlags(flags) {
  return { warrior: flags & 1, processesQueued: (flags >> 1) & 3, writes: flags >> 3 };
}

export class Recording {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.data = new Uint16Array(buffer);
    this.coreSize = this.data[0];
    this.cells = new Uint16Array(CELL_LENGTH * this.coreSize);
    this.marks = new Uint8Array(this.coreSize);
    /** How many processes each warrior has. */
    this.processes = [1, 1];
    /** How many turns have been played. */
    this.turn = 0;
    /** Where in `data` the next turn starts. */
    this.offset = 0;
    this.rewind();
    this.turns = this.countTurnsLeft();
  }

  countTurnsLeft() {
    let turns = 0;
    let offset = this.offset;
    while (offset < this.data.length) {
      const { writes } = readFlags(this.data[offset + 1]);
      offset += TURN_HEAD_LENGTH + WRITE_LENGTH * writes;
      turns += 1;
    }
    return turns;
  }

  /** Goes back to a core in which the two warriors have just been loaded. */
  rewind() {
    this.cells.fill(0);
    for (let address = 0; address < this.coreSize; address++) {
      this.cells[CELL_LENGTH * address] = EMPTY_WORD;
    }
    this.marks.fill(UNTOUCHED);
    this.processes = [1, 1];
    this.turn = 0;
    this.offset = HEADER_LENGTH;
    this.applyWrites(0, this.data[1]);
    this.applyWrites(1, this.data[2]);
  }

  /**
   * @param {number} warrior
   * @param {number} count
   */
  applyWrites(warrior, count) {
    for (let write = 0; write < count; write++) {
      const address = this.data[this.offset];
      for (let field = 0; field < CELL_LENGTH; field++) {
        this.cells[CELL_LENGTH * address + field] = this.data[this.offset + 1 + field];
      }
      this.marks[address] = WRITTEN_BY[warrior];
      this.offset += WRITE_LENGTH;
    }
  }

  playTurn() {
    const address = this.data[this.offset];
    const { warrior, processesQueued, writes } = readFlags(this.data[this.offset + 1]);
    this.offset += TURN_HEAD_LENGTH;
    this.marks[address] = EXECUTED_BY[warrior];
    // The process that ran has left the queue.
    this.processes[warrior] += processesQueued - 1;
    this.applyWrites(warrior, writes);
    this.turn += 1;
  }

  /** @param {number} turn how many turns are to have been played */
  seek(turn) {
    if (turn < this.turn) this.rewind();
    while (this.turn < turn && !this.isOver) this.playTurn();
  }

  get isOver() {
    return this.turn >= this.turns;
  }

  /** The address of the next instruction, unless the round is over. */
  get nextAddress() {
    return this.isOver ? undefined : this.data[this.offset];
  }

  /**
   * A cell as text, such as `MOV.I  $     0, $    -1`.
   * @param {number} address
   */
  instruction(address) {
    const [word, a, b] = this.cells.subarray(CELL_LENGTH * address);
    const opcode = OPCODES[word >> 9];
    const modifier = MODIFIERS[(word >> 6) & 7];
    const operation = `${opcode}.${modifier}`.padEnd(6);
    return `${operation} ${this.operand((word >> 3) & 7, a)}, ${this.operand(word & 7, b)}`;
  }

  /**
   * @param {number} mode
   * @param {number} field
   */
  operand(mode, field) {
    const signed = field > this.coreSize / 2 ? field - this.coreSize : field;
    return MODES[mode] + String(signed).padStart(6);
  }
}
