// Sorts a table by the column whose heading is pressed.

/** @typedef {{ column: number, direction: "ascending" | "descending" }} Order */

/**
 * The order that was chosen for each table. It is kept by the table's title, so that it outlives a live update.
 * @type {Map<string, Order>}
 */
const chosenOrders = new Map();
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Compares two numbers by value, and anything else as words.
 * @param {string} a
 * @param {string} b
 */
function compare(a, b) {
  return Number(a) - Number(b) || collator.compare(a, b);
}

/**
 * @param {HTMLTableElement} table
 * @param {Order} order
 */
function sortInPlace(table, { column, direction }) {
  const text = (/** @type {HTMLTableRowElement} */ row) => row.cells[column].textContent ?? "";
  const sign = direction === "descending" ? -1 : 1;
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => sign * compare(text(a), text(b)));
  table.tBodies[0].append(...rows);
  for (const heading of table.rows[0].cells) {
    heading.ariaSort = heading.cellIndex === column ? direction : null;
  }
}

/**
 * A table that has other pages is sorted by the server, which has all its rows.
 * @param {Order} order
 */
function sortOnServer({ column, direction }) {
  const url = new URL(location.href);
  const oldOffset = url.searchParams.get("offset");
  url.searchParams.set("sort", String(column));
  url.searchParams.set("falling", String(direction === "descending"));
  url.searchParams.set("offset", "0");
  // The columns of a matrix follow `offset` unless they have their own, and they must stay where they are.
  if (oldOffset && !url.searchParams.has("column_offset")) url.searchParams.set("column_offset", oldOffset);
  location.assign(url);
}

/**
 * A first press puts words from A to Z, and the largest number first. Another press turns the order round.
 * @param {HTMLTableCellElement} heading
 * @returns {Order}
 */
function orderAfterPress(heading) {
  const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : !heading.matches(".text");
  return { column: heading.cellIndex, direction: isDescending ? "descending" : "ascending" };
}

/** @param {HTMLTableCellElement} heading */
function wrapInButton(heading) {
  const button = document.createElement("button");
  button.type = "button";
  button.append(...heading.childNodes);
  heading.append(button);
  return button;
}

/** @param {HTMLTableElement} table */
function makeTableSortable(table) {
  const title = table.parentElement?.ariaLabel ?? "";
  for (const heading of table.rows[0].cells) {
    const button = wrapInButton(heading);
    button.addEventListener("click", () => {
      const order = orderAfterPress(heading);
      if ("paged" in table.dataset) {
        sortOnServer(order);
      } else {
        chosenOrders.set(title, order);
        sortInPlace(table, order);
      }
    });
  }
  const chosen = chosenOrders.get(title);
  if (chosen) sortInPlace(table, chosen);
}

/** @param {ParentNode} root */
export function makeSortable(root) {
  for (const table of root.querySelectorAll("table")) makeTableSortable(table);
}
