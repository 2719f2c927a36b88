// Material lets a wide table scroll sideways, but gives the keyboard no way to reach it.
import { onEveryPage } from "../site.js";

onEveryPage(() => {
  for (const box of document.querySelectorAll(".md-typeset__scrollwrap")) {
    if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
  }
});
