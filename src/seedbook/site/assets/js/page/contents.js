// Marks, in a seed's contents, the excerpt that is being read.

const READING_LINE = 1 / 3; // of the window's height

function markCurrent() {
  const contents = document.querySelector(".sb-contents");
  if (!contents) return;
  const headings = [...document.querySelectorAll(".sb-heading")];
  const reached = headings.findLastIndex((each) => each.getBoundingClientRect().top < innerHeight * READING_LINE);
  const link = contents.querySelectorAll("a")[reached];
  if (link?.ariaCurrent) return;
  contents.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!link) return;
  link.ariaCurrent = "location";
  contents.scrollTop = link.offsetTop - contents.clientHeight / 2;
}

addEventListener("scroll", markCurrent, { passive: true });
