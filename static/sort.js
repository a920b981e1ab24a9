// Sorts a table by the column whose heading is pressed.

/** The order chosen for each table, by its title, which outlives a live update. @type {Map<string, [number, boolean]>} */
const chosen = new Map();
const words = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {HTMLTableElement} table
 * @param {number} column
 * @param {boolean} isFalling
 */
function sort(table, column, isFalling) {
  const text = (/** @type {HTMLTableRowElement} */ row) => row.cells[column].textContent ?? "";
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => (Number(text(a)) - Number(text(b)) || words.compare(text(a), text(b))) * (isFalling ? -1 : 1));
  table.tBodies[0].append(...rows);
  for (const heading of table.rows[0].cells) {
    heading.ariaSort = heading.cellIndex !== column ? null : isFalling ? "descending" : "ascending";
  }
}

/**
 * A table that has other pages is sorted by the server, which has all its rows.
 * @param {number} column
 * @param {boolean} isFalling
 */
function sortOnServer(column, isFalling) {
  const url = new URL(location.href);
  url.searchParams.set("sort", String(column));
  url.searchParams.set("falling", String(isFalling));
  url.searchParams.set("offset", "0");
  // The columns of a table of pairs follow the offset unless they have one of their own.
  const offset = new URLSearchParams(location.search).get("offset");
  if (offset && !url.searchParams.has("column_offset")) url.searchParams.set("column_offset", offset);
  location.assign(url);
}

/** @param {ParentNode} root */
export function makeSortable(root) {
  for (const table of root.querySelectorAll("table")) {
    const title = table.parentElement?.ariaLabel ?? "";
    for (const heading of table.rows[0].cells) {
      const button = document.createElement("button");
      button.type = "button";
      button.append(...heading.childNodes);
      heading.append(button);
      button.addEventListener("click", () => {
        const isFalling = heading.ariaSort ? heading.ariaSort === "ascending" : !heading.matches(".text");
        if ("paged" in table.dataset) return sortOnServer(heading.cellIndex, isFalling);
        chosen.set(title, [heading.cellIndex, isFalling]);
        sort(table, heading.cellIndex, isFalling);
      });
    }
    const order = chosen.get(title);
    if (order) sort(table, ...order);
  }
}
