site_name: seedbook
site_description: Go code collected for design reviews
copyright: >-
  The seeds are excerpts of <a href="https://github.com/kubernetes/kubernetes">Kubernetes</a>, © The Kubernetes Authors,
  under the <a href="https://www.apache.org/licenses/LICENSE-2.0">Apache-2.0</a> licence.

theme:
  name: material
  font: false
  features: [navigation.tabs]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: seedbook
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: seedbook
      toggle: {icon: material/weather-sunny, name: Switch to light}

markdown_extensions:
  - seedbook
  - pymdownx.superfences: {preserve_tabs: true}

validation:
  anchors: warn

plugins:
  - seedbook

# The plugin would add these itself. Zensical, which runs no plugin, reads them here.
not_in_nav: /book/
extra_css: [book/assets/seedbook.css]
extra_javascript: [book/assets/seedbook.js]

nav:
  - Home: index.md
  - Reviews: book/reviews/index.md
  - Seeds: book/index.md
  - Symbols: book/symbols/index.md
  - Packages: book/packages/index.md
  - Manual:
      - manual/start.md
      - manual/documents.md
      - manual/origins.md
      - manual/links.md
      - manual/upstream.md
      - manual/check.md
      - manual/search.md
      - manual/seeds.md
      - manual/splitting.md
      - manual/notes.md
      - manual/publishing.md
      - manual/reference.md
      - manual/architecture.md
      - manual/benchmarks.md
