"""Django sites, as pytest-django sets them up, with REST framework."""

from ...doors.contract import Adapter
from . import routes, site, store

ADAPTER = Adapter(
    claims=routes.claims,
    doors=routes.doors,
    store=store.store,
    prepare=site.prepare,
    conventions=lambda project: project.once(store.conventions),
)
