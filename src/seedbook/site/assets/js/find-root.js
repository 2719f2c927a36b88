// Runs first on the 404 page, which is served at any depth: points <base> at the folder that holds the site.

/** @param {string} root */
function holdsSite(root) {
  // Synchronous, because the page's own styles and scripts must wait for the answer.
  const request = new XMLHttpRequest();
  request.open("HEAD", `${location.origin}${root}book/assets/seedbook.css`, false);
  request.send();
  return request.status === 200;
}

if (location.protocol.startsWith("http")) {
  const folders = location.pathname.split("/").slice(0, -1);
  const roots = folders.map((_, depth) => `${folders.slice(0, depth + 1).join("/")}/`);
  document.querySelector("base")?.setAttribute("href", location.origin + (roots.findLast(holdsSite) ?? "/"));
}
