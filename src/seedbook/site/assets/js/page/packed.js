// Unpacks the HTML that a review carries compressed: its previews, and in a long history what each commit did.
import { onEveryPage } from "../site.js";

let unpacking = Promise.resolve();
let json = "{}";
/** @type {Record<string, string> | null} Parsed when the first piece is asked for. */
let pieces = null;

/** @param {string} packed base64 of zlib's format */
function unpack(packed) {
  const characters = atob(packed);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"))).text();
}

/** Settles once `pieceOf` knows this page's pieces, which is a few milliseconds after the page has opened. */
export function unpacked() {
  return unpacking;
}

/**
 * A piece of HTML, or nothing until that has been unpacked. A preview's key is the id of its link.
 * @param {string} key
 */
export function pieceOf(key) {
  pieces ??= JSON.parse(json);
  return pieces?.[key] ?? "";
}

onEveryPage(() => {
  const packed = document.getElementById("sb-packed")?.dataset.packed;
  if (!packed) return;
  unpacking = unpack(packed).then((text) => {
    json = text;
    pieces = null;
  });
});

document.addEventListener("toggle", async ({ target }) => {
  if (!(target instanceof HTMLDetailsElement && target.open)) return;
  await unpacking;
  for (const placeholder of target.querySelectorAll("[data-piece]")) {
    placeholder.outerHTML = pieceOf(placeholder.getAttribute("data-piece") ?? "");
  }
}, { capture: true });
