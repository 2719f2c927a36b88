site_name: Seedbook
# Set this once the site is published, so that citations point there.
site_url: https://example.com/lantern/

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

plugins:
  - seedbook:
      glossary: glossary.yml

# The plugin would add these itself. Zensical, which runs no plugin, reads them here.
not_in_nav: /book/
extra_css: [book/assets/seedbook.css]
extra_javascript: [book/assets/seedbook.js]

nav:
  - Home: index.md
  - Seeds: book/index.md
  - Symbols: book/symbols/index.md
  - Packages: book/packages/index.md
  - Oil: reviews/oil.md
