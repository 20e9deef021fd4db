"""Sphinx's settings for the manual. `make site` builds it."""

import re

project = "halfspec"
html_title = "halfspec"
html_theme = "furo"
html_show_copyright = False
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx_click"]
myst_heading_anchors = 4
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints_format = "short"
add_module_names = False
toc_object_entries = False


def keep_mathematics_as_text(lines):
    """In a docstring, |x| is a size and * a product. To reStructuredText they are markup."""
    outside_code = re.compile(r"(`[^`]*`)|([|*])")
    lines[:] = [outside_code.sub(lambda m: m[1] or f"\\{m[2]}", line) for line in lines]


def setup(app):
    app.connect("autodoc-process-docstring", lambda *event: keep_mathematics_as_text(event[-1]))
    app.connect(
        "sphinx-click-process-description", lambda *event: keep_mathematics_as_text(event[-1])
    )
