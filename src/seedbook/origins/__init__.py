"""Ties excerpts to their repositories.

- `locate` runs `locating`, which finds text (`finding`, `index`, `history`), corrects cuts (`recut`, `footprints`) and
  says what the lock keeps (`pinning`).
- `drift` runs `tracing`, on `succession` and `linemap`. `sync` (`syncing`) adds the commits (`blaming`), the
  context and the names (`surroundings`).
- `add` picks code (`picking`), appends what is new (`adding`, `appending`, `patches`) and syncs it.
- A build needs only `applying`, which reads no repository.
"""
