"""Self-contained HTML pages. Each template extends `templates/base.html`."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, **values: Any) -> str:
    """Fill a template from `report/templates/`. Every value is escaped."""
    environment = Environment(
        loader=PackageLoader("granubench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(**values)
