// Tables in a field. They are changed as a grid, in which a merged cell fills each of its places.
import { h } from "../lib/dom.js";
import { emptyParagraph } from "./caret.js";

const blank = (tag) => h(tag, {}, h("br"));

export function newTable(headings) {
  const top = headings.map((heading) => (heading ? h("th", {}, heading) : blank("th")));
  const row = () => h("tr", {}, headings.map(() => blank("td")));
  return h("table", {}, h("tbody", {}, h("tr", {}, top), row(), row()));
}

function gridOf(table) {
  const grid = [...table.rows].map(() => []);
  for (const [y, row] of [...table.rows].entries()) {
    let x = 0;
    for (const cell of row.cells) {
      while (grid[y][x]) x += 1;
      for (const line of grid.slice(y, y + cell.rowSpan)) {
        for (let across = 0; across < cell.colSpan; across += 1) line[x + across] = cell;
      }
    }
  }
  const width = Math.max(...grid.map((line) => line.length));
  return grid.map((line) => Array.from({ length: width }, (_, x) => line[x] ?? blank("td")));
}

function rowsOf(grid) {
  const placed = new Set();
  return grid.map((line) => h("tr", {}, line.filter((cell) => {
    if (placed.has(cell)) return false;
    placed.add(cell);
    cell.colSpan = line.filter((other) => other === cell).length;
    cell.rowSpan = grid.filter((other) => other.includes(cell)).length;
    return true;
  })));
}

/** Each changes the grid about a place in it, and gives the cell that the caret goes to. */
const CHANGES = {
  addRow(grid, y) {
    grid.splice(y + 1, 0, grid[y].map((cell, x) => (grid[y + 1]?.[x] === cell ? cell : blank("td"))));
    return grid[y + 1][0];
  },
  addColumn(grid, y, x) {
    for (const line of grid) line.splice(x + 1, 0, line[x + 1] === line[x] ? line[x] : blank(line[x].localName));
    return grid[y][x + 1];
  },
  removeRow(grid, y, x) {
    grid.splice(y, 1);
    return (grid[y] ?? grid.at(-1))?.[x];
  },
  removeColumn(grid, y, x) {
    for (const line of grid) line.splice(x, 1);
    return grid[y][x] ?? grid[y].at(-1);
  },
  toggleHeadings(grid, y, x) {
    const tag = grid[0].every((cell) => cell.matches("th")) ? "td" : "th";
    const changed = new Map([...new Set(grid[0])].map((cell) => [cell, h(tag, {}, [...cell.childNodes])]));
    for (const [at, line] of grid.entries()) grid[at] = line.map((cell) => changed.get(cell) ?? cell);
    return grid[y][x];
  },
  removeTable: () => null,
};

/** Gives the element that the caret goes to. */
export function changeTable(change, cell) {
  const table = cell.closest("table");
  const grid = gridOf(table);
  const y = grid.findLastIndex((line) => line.includes(cell));
  const next = CHANGES[change](grid, y, grid[y].lastIndexOf(cell));
  if (next) {
    table.replaceChildren(h("tbody", {}, rowsOf(grid)));
    return next;
  }
  const paragraph = emptyParagraph();
  table.replaceWith(paragraph);
  return paragraph;
}

export function neighbour(cell, step) {
  const cells = [...cell.closest("table").querySelectorAll("th, td")];
  return cells[cells.indexOf(cell) + step];
}
