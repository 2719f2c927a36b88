// Material draws a document's diagrams, but stops all its other scripts if Mermaid fails to load. So it gets a stand-in
// that loads Mermaid for it. If that fails, the diagrams stay as their source.
import { element } from "../site.js";

/** @typedef {{ initialize(options: object): void, render(id: string, source: string): Promise<unknown> }} Mermaid */

const MERMAID = "https://unpkg.com/mermaid@11/dist/mermaid.min.js";

/** @type {Promise<Mermaid>} */
let loaded;

/** @type {Mermaid} */
const standIn = {
  initialize(options) {
    loaded = new Promise((resolve) => {
      const script = element("script", { src: MERMAID });
      script.onload = () => {
        const mermaid = Reflect.get(globalThis, "mermaid");
        mermaid.initialize({ ...options, suppressErrorRendering: true });
        resolve(mermaid);
      };
      document.head.append(script);
    });
  },
  render: async (id, source) => (await loaded).render(id, source),
};

if (document.querySelector(".sb-diagram") && !("mermaid" in globalThis)) Reflect.set(globalThis, "mermaid", standIn);
