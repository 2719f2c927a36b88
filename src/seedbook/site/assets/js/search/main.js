// Puts the search box in the header of every page, in place of the theme's own.
import { onEveryPage } from "../site.js";
import { SearchBox } from "./box.js";

/** Material's box, or Zensical's button with the dialog that it keeps in a shadow tree. */
const THEME_SEARCH = '.md-search, .md-header [for="__search"], body > div[style*="z-index: 4;"]:empty';

const box = new SearchBox();

onEveryPage(() => {
  for (const part of document.querySelectorAll(THEME_SEARCH)) part.remove();
  const header = document.querySelector(".md-header__inner");
  // Another theme keeps its own search, for the site's pages. Ours is then on the book's.
  if (!header) (document.querySelector(".sb-page") ?? document.getElementById("sb-search-page"))?.before(box.element);
  else if (!header.contains(box.element)) header.insertBefore(box.element, header.querySelector(".md-header__source"));
  if (box.element.isConnected) box.followUrl();
});
