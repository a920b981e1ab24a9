// Reads a round that the server has recorded. It applies the writes that are listed, and knows nothing of Redcode's rules.

const OPCODES = "MOV ADD SUB MUL DIV MOD JMZ JMN DJN CMP SLT SPL DAT JMP SEQ SNE NOP LDP STP".split(" ");
const MODIFIERS = "A B AB BA F X I".split(" ");
const MODES = "#$@<>*{}";
const EMPTY = (12 << 9) | (4 << 6) | (1 << 3) | 1;

export class Recording {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.data = new Uint16Array(buffer);
    this.size = this.data[0];
    /** Word, A and B of each cell. */
    this.cells = new Uint16Array(3 * this.size);
    /** Who last touched each cell: 0 for nobody, 1 or 2 for a write, 3 or 4 for a run. */
    this.marks = new Uint8Array(this.size);
    this.processes = [1, 1];
    this.turn = 0;
    this.offset = 0;
    this.rewind();
    this.turns = 0;
    for (let at = this.offset; at < this.data.length; at += 2 + 4 * (this.data[at + 1] >> 3)) this.turns++;
  }

  rewind() {
    this.cells.fill(0);
    for (let address = 0; address < this.size; address++) this.cells[3 * address] = EMPTY;
    this.marks.fill(0);
    this.processes = [1, 1];
    this.turn = 0;
    this.offset = 3;
    this.write(0, this.data[1]);
    this.write(1, this.data[2]);
  }

  /**
   * @param {number} warrior
   * @param {number} count
   */
  write(warrior, count) {
    for (; count > 0; count--, this.offset += 4) {
      const address = this.data[this.offset];
      for (let field = 0; field < 3; field++) this.cells[3 * address + field] = this.data[this.offset + 1 + field];
      this.marks[address] = 1 + warrior;
    }
  }

  /** @param {number} turn how many turns are to have been played */
  seek(turn) {
    if (turn < this.turn) this.rewind();
    for (; this.turn < Math.min(turn, this.turns); this.turn++) {
      const flags = this.data[this.offset + 1];
      this.marks[this.data[this.offset]] = 3 + (flags & 1);
      this.processes[flags & 1] += ((flags >> 1) & 3) - 1;
      this.offset += 2;
      this.write(flags & 1, flags >> 3);
    }
  }

  /** The address of the next instruction, unless the round is over. */
  get next() {
    return this.turn < this.turns ? this.data[this.offset] : undefined;
  }

  /** @param {number} address */
  instruction(address) {
    const [word, a, b] = this.cells.subarray(3 * address);
    const signed = (/** @type {number} */ number) => String(number > this.size / 2 ? number - this.size : number).padStart(6);
    const operation = `${OPCODES[word >> 9]}.${MODIFIERS[(word >> 6) & 7]}`.padEnd(6);
    return `${operation} ${MODES[(word >> 3) & 7]}${signed(a)}, ${MODES[word & 7]}${signed(b)}`;
  }
}
