site_url: https://example.com/kiln/
site_name: Seedbook
# Set this once the site is published, so that citations point there.
# site_url: https://example.com/seeds/

theme:
  name: material
  font: false
  features: [navigation.tabs, navigation.prune]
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
  - admonition
  - footnotes
  - pymdownx.superfences: {preserve_tabs: true}
  - pymdownx.tabbed: {alternate_style: true}
  - toc: {permalink: true}

plugins:
  - seedbook:
      reviews: ["../design"]

# The plugin would add these itself. Zensical, which runs no plugin, reads them here.
not_in_nav: |
  /book/
  /reviews/
extra_css: [book/assets/seedbook.css]
extra_javascript: [book/assets/seedbook.js]

nav:
  - Home: index.md
  - Reviews: book/reviews/index.md
  - Seeds: book/index.md
  - Symbols: book/symbols/index.md
  - Packages: book/packages/index.md
