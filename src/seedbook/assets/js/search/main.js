// Puts the search box in the header of every page, in place of the theme's own.
import { onEveryPage } from "../site.js";
import { SearchBox } from "./box.js";

const box = new SearchBox();

onEveryPage(() => {
  for (const themes of document.querySelectorAll('.md-search, .md-header [for="__search"]')) themes.remove();
  const header = document.querySelector(".md-header__inner");
  if (!header) document.body.prepend(box.element);
  else if (!header.contains(box.element)) header.insertBefore(box.element, header.querySelector(".md-header__source"));
  box.followUrl();
});
