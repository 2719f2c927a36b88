"""The earlier name of `syncing`."""

from seedbook.tasks.sync.syncing import SyncReport, sync_site

__all__ = ["SyncReport", "sync_site"]
