// Sorts the table of reviews by the column whose heading is pressed.
import { element, onEveryPage } from "../site.js";

const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Sorts by a column: in its usual order, or in reverse if it has that already. Empty cells stay last.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
  const reversed = heading.ariaSort === "ascending" ? "descending" : "ascending";
  const order = heading.ariaSort ? reversed : heading.dataset.order ?? "";
  for (const other of table.querySelectorAll("th")) other.ariaSort = null;
  heading.ariaSort = order;

  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: cell.dataset.key ?? cell.textContent.trim() };
  });
  const direction = order === "ascending" ? 1 : -1;
  const filled = keyed.filter(({ key }) => key).sort((a, b) => direction * collator.compare(a.key, b.key));
  table.tBodies[0].prepend(...filled.map(({ row }) => row));
}

onEveryPage(() => {
  for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll("table.sb-reviews"))) {
    for (const heading of table.querySelectorAll("th")) {
      const button = element("button", { type: "button" }, heading.textContent);
      button.addEventListener("click", () => sortBy(table, heading));
      heading.replaceChildren(button);
    }
  }
});
