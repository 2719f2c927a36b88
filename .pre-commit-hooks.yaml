- id: seedbook-check
  name: seedbook check
  description: Checks the new links to lines of code in the documents being committed, against HEAD.
  entry: seedbook check --repo . --uncommitted
  language: python
  types: [markdown]
  require_serial: true
