"""Sphinx's settings for the manual. `make site` builds it."""

import re
from inspect import isclass

from sphinx.util.docutils import SphinxDirective

import halfspec

project = "halfspec"
html_title = "halfspec"
html_theme = "furo"
html_show_copyright = False
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_click"]
myst_heading_anchors = 4
default_role = "code"
autodoc_default_options = {"members": True, "undoc-members": True, "imported-members": True}
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
napoleon_use_ivar = True
add_module_names = False
python_use_unqualified_type_names = True
toc_object_entries = False


class Exports(SphinxDirective):
    """The public names of `halfspec` that some of its packages define, with the functions first."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self):
        packages = self.arguments[0].split()
        exports = {name: getattr(halfspec, name) for name in halfspec.__all__}
        names = [name for name in exports if exports[name].__module__.split(".")[1] in packages]
        entries = [f".. autofunction:: {name}" for name in names if not isclass(exports[name])]
        entries += [f".. autoclass:: {name}" for name in names if isclass(exports[name])]
        return self.parse_text_to_nodes("\n\n".join(entries))


def leave_out_module_docstrings(app, what, *event):
    """They are for those who read the source. The page introduces each module itself."""
    if what == "module":
        event[-1].clear()


def keep_mathematics_as_text(*event):
    """In a docstring, |x| is a size and * a product. To reStructuredText they are markup."""
    lines = event[-1]
    outside_code = re.compile(r"(`[^`]*`)|([|*])")
    lines[:] = [outside_code.sub(lambda m: m[1] or f"\\{m[2]}", line) for line in lines]


def skip_metadata_routing(app, what, name, *_):
    """scikit-learn adds these methods to every estimator, with links into its own manual."""
    return True if re.fullmatch(r"set_\w+_request", name) else None


def setup(app):
    app.add_directive("exports", Exports)
    app.connect("autodoc-process-docstring", leave_out_module_docstrings)
    app.connect("autodoc-skip-member", skip_metadata_routing)
    app.connect("autodoc-process-docstring", keep_mathematics_as_text)
    app.connect("sphinx-click-process-description", keep_mathematics_as_text)
    app.connect("sphinx-click-process-options", keep_mathematics_as_text)
